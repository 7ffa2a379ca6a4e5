"""A table of units and periods, held as one history for each unit."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from support.checks import as_numbers, refuse
from support.errors import InputError, listing, suggestion
from support.fuzzy_rules.model import MIN_HISTORY
from support.fuzzy_rules.periods import Calendar

ONLY_UNIT = "the series"
FURTHEST = 1000  # periods ahead; much further on, compound growth overflows


@dataclass(frozen=True)
class History:
    """One unit's rows in order of time. `times` is in periods, so a gap shows in it.

    In a stack of histories, the second axis of each array tells them apart.
    """

    times: np.ndarray
    indicators: np.ndarray
    targets: np.ndarray

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, rows: slice | np.ndarray) -> "History":
        return History(self.times[rows], self.indicators[rows], self.targets[rows])

    @staticmethod
    def stack(histories: Sequence["History"]) -> "History":
        """Set histories of one length side by side."""
        parts = zip(*(vars(history).values() for history in histories), strict=True)
        return History(*(np.stack(part, axis=1) for part in parts))


class Panel:
    """Indicators and targets of units over time.

    Units may start and end at different times, and skip periods. Periods are placed by
    the time between them. Those that follow no calendar need an ordered Categorical.

    Parameters
    ----------
    table : DataFrame
        One row for each unit and period, in any order.
    unit : str or None
        The column that names the unit; None for a single series.
    period : str
    indicators, targets : sequence of str
        Without indicators, only the `BASELINES` can forecast.

    Attributes
    ----------
    histories : dict
        Each unit's rows.
    times : Series
        Each period's distance from the first, in usual steps between periods.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.fuzzy_rules import Panel
    >>> table = pd.DataFrame({"year": [2000, 2005, 2010, 2020], "x": 1.0, "y": 2.0})
    >>> Panel(table, period="year", indicators=["x"], targets=["y"]).times.tolist()
    [0.0, 1.0, 2.0, 4.0]
    """

    def __init__(
        self,
        table: pd.DataFrame,
        *,
        unit: str | None = None,
        period: str,
        indicators: Sequence[str] = (),
        targets: Sequence[str],
    ) -> None:
        self.unit, self.period = unit, period
        self.indicators, self.targets = list(indicators), list(targets)
        if not (self.targets and len(table)):
            raise InputError("Give at least one row and one target.")
        if shared := [name for name in targets if name in self.indicators]:
            fault = f"{listing(shared)} cannot be both an indicator and a target"
            raise InputError(f"{fault}, which gives the answer away. Choose one role.")
        self.keys = [unit, period] if unit else [period]
        values = as_numbers(table, self.indicators + self.targets, keys=self.keys)
        self.calendar = Calendar(table[period])
        self.times = self.calendar.times
        self.histories = self._split(table, self.times, values)

    def units_of(self, table: pd.DataFrame) -> pd.Series:
        """Return the unit of each row of a table."""
        return table[self.unit] if self.unit else pd.Series(ONLY_UNIT, table.index)

    def periods_at(self, times: np.ndarray) -> pd.Index:
        """Name the periods at some of the panel's times."""
        return self.times.index[self.times.searchsorted(times)].astype(str)

    def pasts(self, time: float, window: int) -> dict[Hashable, History]:
        """Return the latest rows before `time` of each unit that has enough."""
        ends = {unit: h.times.searchsorted(time) for unit, h in self.histories.items()}
        return {
            unit: self.histories[unit][max(end - window, 0) : end]
            for unit, end in ends.items()
            if end >= MIN_HISTORY
        }

    def later(self, new: pd.DataFrame) -> tuple[dict[Hashable, History], pd.Series]:
        """Check rows to be forecast, and return their histories and times."""
        values = as_numbers(new, self.indicators, keys=self.keys, called="new data")
        units = self.units_of(new)
        for row, name in units[~units.isin(list(self.histories))].head(1).items():
            raise InputError(
                f"Row {row} of the new data is for {name!r}, which has no history to "
                f"learn from. {suggestion(name, self.histories)}"
            )
        times = self.calendar.extended(new[self.period])
        last = np.array([self.histories[name].times[-1] for name in units])
        ahead = times.reindex(new[self.period].tolist()).to_numpy() - last
        fault = f"{self.period!r} must lie after the unit's last known period"
        remedy = f"Give one that is at most {FURTHEST:,} periods later."
        wrong = ~((ahead > 0) & (ahead <= FURTHEST))
        refuse(new, [(wrong, fault, remedy)], called="new data")
        return self._split(new, times, values), times

    def _split(
        self, table: pd.DataFrame, times: pd.Series, values: np.ndarray
    ) -> dict[Hashable, History]:
        when = times.reindex(table[self.period].tolist()).to_numpy()
        whole = History(when, *np.hsplit(values, [len(self.indicators)]))
        groups = table.groupby(self.units_of(table).to_numpy(), sort=False).indices
        return {name: whole[at[when[at].argsort()]] for name, at in groups.items()}
