"""What a fit can be trusted for: its width, and its future."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from envirobook.studies.fuzzy_regression.links import is_mixed
from envirobook.studies.fuzzy_regression.setup import Setup
from support.fuzzy_regression import FuzzyLinearRegression, excess, ordinary_interval

STRETCH = 0.2  # the share of the width that one row may account for
ALONE = 4  # even among wild errors, the worst is seldom this many times the next
STEADY = 0.7  # an input with this rank correlation with time has a trend
FEWEST_FOR_TREND = 8  # fewer rows often stand in order by chance
MOST_REFITS, FEWEST_REFITS, REFIT_CELLS = 30, 2, 500_000


def hinges(setup: Setup, model: FuzzyLinearRegression) -> pd.DataFrame:
    """Refit without each suspect row and its copies; return the narrowest band first.

    Rows whose constraints `bind` come first, and then those that least squares fits
    worst. `width` is the mean over the rows that remain, as a rerun would find it.
    """
    X, seen, copies = setup.X, setup.observed, setup.copies
    band, misfit = model.predict_fuzzy(X), np.abs(setup.misses).sum(axis=0)
    # Every method's constraints read |r| ≤ k|s − e| or |r| ≤ k(s + e).
    reach = (1 - model.h_) * np.abs([band.spread + seen.spread * s for s in (-1, 1)])
    slack = np.abs(np.abs(seen.center - band.center) - reach).min(axis=0)
    binds = slack <= 1e-6 * reach.max()
    order = np.lexsort([-misfit, ~binds & (misfit < misfit.max())])
    most = np.clip(REFIT_CELLS // X.size, FEWEST_REFITS, MOST_REFITS)
    rows = order[~pd.Series(copies[order]).duplicated()][: most if copies.any() else 0]
    widths = np.zeros(len(rows))
    for at, row in enumerate(rows):
        rest = copies != copies[row]
        widths[at] = 2 * setup.fit(model.method, rest).predict_spread(X[rest]).mean()
    found = pd.DataFrame({"width": widths, "binds": binds[rows]}, X.index[rows])
    found["copies"] = np.bincount(copies)[copies[rows]] - 1
    found["stretches"] = widths < (1 - STRETCH) * 2 * band.spread.mean()
    return found.rename_axis("row").sort_values("width", kind="stable")


def suspect(setup: Setup, hinges: pd.DataFrame) -> bool:
    """Say whether the first hinge stretches the band, and stands far apart.

    Errors may have longer tails than the normal curve, so the row must lie beyond both
    the ordinary interval and a multiple of the next worst, measured from the median.
    """
    X, seen = setup.X, setup.observed
    if not hinges["stretches"].any() or setup.copies.max() <= X.shape[1] + 1:
        return False
    rest = setup.copies != setup.copies[X.index.get_loc(hinges.index[0])]
    usual = ordinary_interval(X[rest], seen[rest], X, 1 - 0.025 / len(X))
    beyond = excess(seen, usual)
    middle, next_worst = np.quantile(beyond[rest], [0.5, 1])
    return bool(beyond[~rest].max() > max(0, middle + ALONE * (next_worst - middle)))


class ErrorTrend(NamedTuple):
    """Whether the errors `drift` to one side or `grow`, and the `inputs` that move."""

    drift: bool
    grow: bool
    inputs: list[str]


def trend(setup: Setup) -> ErrorTrend:
    """Look for change from period to period or, without periods, down the file."""
    rows = setup.distinct[~pd.Series(setup.groups[setup.distinct]).duplicated()]
    X, seen, order = setup.X.iloc[rows], setup.observed[rows], setup.order[rows]
    center, spread = setup.misses[:, rows]

    def slope(values: np.ndarray, scale: np.ndarray = seen.center) -> float:
        """Return a clear rank correlation with time, or else 0."""
        if np.ptp(values) <= 1e-9 * np.abs(scale).max() or len(X) < FEWEST_FOR_TREND:
            return 0
        found = stats.spearmanr(order, values)
        return found.statistic if found.pvalue < 0.01 else 0

    drift, growth = slope(center), slope(np.abs(center) + spread)
    if not setup.dated:
        # A file may run newest first, and one sorted by its output shows nothing.
        mixed = is_mixed(np.column_stack([seen.center, *seen.cut(0)])).all()
        drift, growth = mixed * drift, mixed * abs(growth)
    inputs = [name for name in X if abs(slope(X[name], X[name])) > STEADY]
    # Among very many rows, even a harmless slope is clear.
    return ErrorTrend(abs(drift) > 0.1, growth > 0.1, inputs)
