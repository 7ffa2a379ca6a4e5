"""A panel's periods, measured in its usual step, and the periods that follow them."""

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from support.errors import InputError
from support.timeline import timeline

MONTHS_IN = {"year": 12, "half-year": 6, "quarter": 3, "month": 1}


class Calendar:
    """Holds `times`: each period's distance from the first, in usual steps."""

    def __init__(self, periods: pd.Series) -> None:
        times, self.unit = timeline(periods)
        gaps = np.diff(times)
        self.step = np.quantile(gaps, 0.5, method="lower") if len(gaps) else 1
        self.times = (times / self.step).round(9)

    def extended(self, periods: pd.Series) -> pd.Series:
        """Return `times` together with those of some more periods, in order."""
        known, last = self.times.index, self.times.iloc[-1]
        both = list(dict.fromkeys([*known, *periods.sort_values()]))
        readings = [pd.Series(both)]
        # Where no calendar gives the order, the user has.
        if self.unit == "period" and isinstance(periods.dtype, pd.CategoricalDtype):
            readings.append(pd.Series(pd.Categorical(both, both, ordered=True)))
        for reading in readings:
            with suppress(InputError):
                times = timeline(reading).times
                times -= times[known[0]]
                times *= last / times[known[-1]] if last else 1
                if np.allclose(times[known], self.times):
                    return times.round(9)
        fault = f"{periods.name!r} holds {periods.iloc[0]} in the new data"
        remedy = "Write the periods in the same way in both."
        raise InputError(f"{fault}, but {known[-1]} in the data. {remedy}")

    def following(self) -> Hashable:
        """Name the period one step after the last, spelt like the others."""
        known, wanted = self.times.index, self.times.iloc[-1] + 1
        for guess in self._guesses():
            with suppress(InputError):
                times, unit = timeline(pd.Series([*known, guess]))
                if unit == self.unit and abs(times[guess] / self.step - wanted) < 1e-6:
                    return guess
        return f"the period after {known[-1]}".removesuffix(" 00:00:00")

    def _guesses(self) -> Iterator[Hashable]:
        known = self.times.index
        if isinstance(known, pd.DatetimeIndex):
            if months := round(self.step * MONTHS_IN.get(self.unit, 0)):
                ends = known.is_month_end.all()
                yield known[-1] + pd.DateOffset(months=months, day=31 if ends else None)
            else:
                yield known[-1] + pd.DateOffset(**{f"{self.unit}s": self.step})
        elif known.dtype.kind in "iuf":
            yield (known[-1] + known.dtype.type(self.step)).item()
        # Count on from the last period, or add a year to one of those before it.
        kind = {"i": int, "f": float}.get(known.dtype.kind, str)
        for label in map(str, known[:-13:-1]):
            yield kind(re.sub(r"\d{1,4}", _raised, label))
            for m in re.finditer(r"\d{1,4}", label):
                yield kind(label[: m.start()] + _raised(m) + label[m.end() :])


def _raised(number: re.Match[str]) -> str:
    return f"{int(number[0]) + 1:0{len(number[0])}}"
