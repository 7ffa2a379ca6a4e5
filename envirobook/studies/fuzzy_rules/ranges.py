"""A range round each forecast, from the errors made as far ahead in the back-test."""

from math import ceil

import numpy as np
import pandas as pd
from scipy.special import bdtr

LEVEL = 0.8  # four errors are enough to set a range that holds four times in five
RECENT = 3  # periods whose errors alone may widen a range
FEWEST_CHECKS = 3  # the latest periods are the fewest that hold this many checks
TOLERATED = 0.7  # a share that held, which is near enough to the level
UNLIKELY = 0.01  # three misses in a row have a chance just under this
KIND = ["target", "horizon"]


def with_ranges(rows: pd.DataFrame, tested: pd.DataFrame) -> pd.DataFrame:
    """Add `low` and `high`, from the `tested` rows before each row's `origin`.

    They are blank where too few of those looked as far ahead.
    Errors are measured in each series' own `scale`, so that units of any size and
    steadiness can share them. A series that never moved has none, and gets no range.
    """
    origins, bounds = np.unique(rows["origin"]), {}
    for kind, own in tested.groupby(KIND):
        errors = ((own["predicted"] - own["actual"]).abs() / own["scale"]).to_numpy()
        times = own["time"].to_numpy()
        for at in origins:
            bounds[at, *kind] = _reach(errors[times < at], times[times < at])
    reach = pd.Series(bounds, name="reach").rename_axis(["origin", *KIND])
    # Few errors set the furthest ranges, which luck must not make the narrowest.
    reach = reach.groupby(["origin", "target"]).cummax()
    half = (rows.join(reach, on=["origin", *KIND])["reach"] + 1e-9) * rows["scale"]
    low = np.maximum(rows["predicted"] - half, rows["floor"])
    return rows.assign(low=low, high=rows["predicted"] + half)


def record(tested: pd.DataFrame) -> pd.DataFrame:
    """Count, by target and horizon, how often a range set from earlier errors held.

    The ranges have `failed` if, over all periods or in the latest, they held less than
    the `TOLERATED` share, and that would be `UNLIKELY` if they were right.
    """
    rows = with_ranges(tested, tested)
    rows["held"] = rows["actual"].between(rows["low"], rows["high"])
    by_period = rows.groupby([*KIND, "time"]).agg(
        errors=("held", "size"), checked=("high", "count"), held=("held", "sum")
    )
    later = by_period["checked"][::-1].groupby(KIND).cumsum() - by_period["checked"]
    latest = by_period[later < FEWEST_CHECKS].groupby(KIND)[["checked", "held"]].sum()
    whole = by_period.groupby(KIND).sum()
    # If the nearest ranges have just failed, the further ones are in doubt too.
    failed = (_fall_short(whole) | _fall_short(latest)).groupby("target").cummax()
    return whole.join(latest.add_prefix("latest_")).assign(failed=failed)


def _fall_short(counts: pd.DataFrame) -> pd.Series:
    held, checked = counts["held"], counts["checked"]
    return (held < TOLERATED * checked) & (bdtr(held, checked, LEVEL) < UNLIKELY)


def _reach(errors: np.ndarray, times: np.ndarray) -> float:
    """Return the bound on all the errors, or that on the recent ones if it is wider."""
    recent = np.isin(times, np.unique(times)[-RECENT:])
    return np.fmax(_bound(errors), _bound(errors[recent]))


def _bound(errors: np.ndarray) -> float:
    """Return the size that one more error stays within, with a chance of `LEVEL`."""
    ordered = np.sort(errors[~np.isnan(errors)])
    rank = ceil(round(LEVEL * (len(ordered) + 1), 9))
    return ordered[rank - 1] if rank <= len(ordered) else np.nan
