"""Which inputs the outcome clearly follows, and which move with each other."""

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.preprocessing import StandardScaler

from envirobook.studies.fuzzy_regression.setup import Setup
from support.fuzzy_regression import FuzzyLinearRegression

CHANCE = 0.025  # of calling any slope clear, when the outcome follows no input
TANGLED = 5  # how many times the other inputs may inflate a slope's variance
WANDERS = 0.3  # a series this correlated with its own last value can drift by chance


def relation(setup: Setup, model: FuzzyLinearRegression) -> pd.DataFrame:
    """Return each input's slope and a `verdict` on it, the weightiest first.

    It is "firm" if least squares finds a clear slope within a factor of two of it, and
    "direction" if the two share only their sign. Those alone have a `sign`. It is
    "trend" if the link may be two series drifting together, "tangled" if other inputs
    could stand in, and else "unclear". `step` is a round change that suits the input,
    and `usual` the slope of least squares, where that is clear.
    """
    X, y = setup.X.iloc[setup.distinct], setup.observed.center[setup.distinct]
    slopes, inflation = clear_slopes(X.to_numpy(), y, setup.cases)
    found = model.coefficients().iloc[1:]
    found["usual"] = slopes  # the band's centre follows the extreme rows
    ratio = slopes / found["center"]
    verdicts = {
        "trend": only_share_a_trend(setup, X, slopes),
        "firm": ratio.between(0.5, 2),
        "direction": ratio.between(0, np.inf, inclusive="neither"),
        "tangled": inflation > TANGLED,
    }
    found["verdict"] = np.select(list(verdicts.values()), list(verdicts), "unclear")
    found["sign"] = np.sign(slopes) * found["verdict"].isin(["firm", "direction"])
    sizes = X.loc[:, X.nunique() > 1].std()
    weights = (found["center"][sizes.index] * sizes).abs().sort_values(ascending=False)
    return found.assign(step=10 ** np.log10(sizes).round()).loc[weights.index]


def clear_slopes(X: np.ndarray, y: np.ndarray, sites: np.ndarray | None) -> tuple:
    """Return the slopes of least squares, or 0 where chance could explain one.

    Also returns how many times the other inputs inflate each slope's variance. That
    variance is the larger of the textbook's and HC3, which allows for uneven errors.
    With `sites`, it is at least the jackknife's, which leaves out each site in turn.
    A slope that rests on a few rows has few degrees of freedom.
    """
    scaler, y = StandardScaler().fit(X), y - y.mean()
    Z = scaler.transform(X)
    inputs, inverse = max(Z.any(axis=0).sum(), 1), _inverse_gram(Z)
    freedom, weights = max(len(y) - inputs - 1, 1e-3), Z @ inverse
    slopes = y @ weights
    misses = y - Z @ slopes
    left_out = misses / np.maximum(1 - 1 / len(y) - (weights * Z).sum(axis=1), 1e-6)
    textbook = inverse.diagonal() * (misses @ misses + 1e-12 * y @ y) / freedom
    error = np.sqrt(np.maximum(textbook, left_out**2 @ weights**2))
    rests_on = (weights**2).sum(axis=0) ** 2 / ((weights**4).sum(axis=0) + 1e-300)
    freedom = np.clip(rests_on, 1e-3, freedom)
    if sites is not None:
        terms = np.c_[Z, np.ones(len(y))]
        gram = terms.T @ terms + 1e-10 * len(y) * np.eye(terms.shape[1])
        moves = [  # how far the slopes move without each site
            np.linalg.solve(gram - terms[at].T @ terms[at], misses[at] @ terms[at])
            for at in pd.Series(y).groupby(sites).indices.values()
        ]
        error = np.maximum(error, np.linalg.norm(moves, axis=0)[:-1])
        # Inputs use up the sites' freedom, though not all of it if they vary within.
        freedom = np.minimum(freedom, max(len(moves) - inputs - 1, len(moves) / 2))
    # Each input is another chance of a fluke, so they share the risk (Bonferroni).
    clear = np.abs(slopes) > error * stats.t.isf(CHANCE / inputs / 2, freedom)
    return clear * slopes / scaler.scale_, inverse.diagonal() * len(y)


def only_share_a_trend(setup: Setup, X: pd.DataFrame, slopes: np.ndarray) -> np.ndarray:
    """Mark the slopes that fail once time is taken out. Time itself is spared.

    Sites are compared within each period. Otherwise, two series that wander often look
    linked, but their changes do not; a column by which the file is sorted is spared.
    """
    both = np.column_stack([X, setup.observed.center[setup.distinct]])
    doubted = (slopes != 0) & (X.columns != setup.period)
    if setup.shown_by and setup.dated and not setup.series:
        periods, sites = setup.order[setup.distinct], setup.cases
        rest = both - pd.DataFrame(both).groupby(periods).transform("mean").to_numpy()
    else:
        Z = StandardScaler().fit_transform(both)
        wanders = (Z[1:] * Z[:-1]).sum(axis=0) > WANDERS * len(Z)
        wanders &= setup.series | is_mixed(Z)
        doubted &= wanders[:-1] & wanders[-1]
        rest, sites = np.diff(both, axis=0), None
    if not doubted.any():
        return doubted
    timeless, _ = clear_slopes(rest[:, :-1], rest[:, -1], sites)
    return doubted & (timeless * slopes <= 0)


def odd_mix(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Mark the new rows that lie twice as far from the middle as any known row.

    Distance is Mahalanobis's, so a row is far if it parts inputs that always moved
    together, though each be within its range.
    """
    Z = StandardScaler().fit(known).transform(pd.concat([known, new[known.columns]]))
    squares = (Z @ _inverse_gram(Z[: len(known)]) * Z).sum(axis=1)
    return squares[len(known) :] > 2**2 * squares[: len(known)].max()


def _inverse_gram(Z: np.ndarray) -> np.ndarray:
    """Return the inverse of Z'Z, which is vast along blends in which Z never varies."""
    return np.linalg.inv(Z.T @ Z + 1e-10 * len(Z) * np.eye(Z.shape[1]))


def is_mixed(columns: np.ndarray) -> np.ndarray:
    """Say of each column whether it both rises and falls, so that it is not sorted."""
    changes = np.diff(columns, axis=0)
    return np.logical_and((changes > 0).any(axis=0), (changes < 0).any(axis=0))
