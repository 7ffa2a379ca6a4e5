"""SHAP values of a fitted ensemble (the paper's Eq. 1), under the levels' own names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import beta

from support.errors import InputError, listing, suggestion
from support.stacking.ensemble import RiskEnsemble

MOST_EXACT = 6  # with so few features, trying every subset costs no more than sampling
BATCH_CELLS = 2_000_000  # mixed rows are built and scored this many cells at a time
# From which features are known, (..., background rows, features), to probabilities.
Game = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Explanation:
    """Each feature's contribution to each level's probability, for some rows.

    Attributes
    ----------
    values : array of shape (rows, features, levels)
    baseline : Series of shape (levels,)
        The mean probability over the background rows. Adding a row's values to it
        gives that row's probabilities.
    rows : DataFrame of shape (rows, features)
    """

    values: np.ndarray
    baseline: pd.Series
    rows: pd.DataFrame

    def of(self, level: Any, groups: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Return the values for one level, by feature or summed over groups."""
        levels = self.baseline.index
        if level not in levels:
            raise InputError(
                f"There is no level {level!r}. {suggestion(level, levels)}"
            )
        values = self.values[:, :, levels.get_loc(level)]
        table = pd.DataFrame(values, self.rows.index, self.rows.columns)
        if groups is None:
            return table
        if missing := [name for name in table if name not in groups]:
            raise InputError(f"Give a group for {listing(missing)} too.")
        return table.T.groupby(dict(groups)).sum().T

    def importance(self, groups: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Return the mean absolute value for each level, largest total first."""
        sizes = {at: self.of(at, groups).abs().mean() for at in self.baseline.index}
        table = pd.DataFrame(sizes)
        return table.iloc[np.argsort(-table.sum(axis=1).to_numpy(), kind="stable")]

    def table(self) -> pd.DataFrame:
        """Return every value in one column, indexed by row, feature and level."""
        index = pd.MultiIndex.from_product(
            [self.rows.index, self.rows.columns, self.baseline.index],
            names=["row", "feature", "level"],
        )
        baseline = np.resize(self.baseline, len(index))
        return pd.DataFrame({"shap": self.values.ravel(), "baseline": baseline}, index)


def typical_rows(
    model: RiskEnsemble, table: pd.DataFrame, size: int = 50
) -> pd.DataFrame:
    """Return a background of `size` rows, spread evenly along the predicted risk.

    A random sample so small would often miss a rare level, and so skew the baseline.
    """
    some = table.sample(min(len(table), 5000), random_state=0)
    risk = model.probabilities(some).to_numpy() @ np.arange(len(model.levels_))
    slices = np.array_split(risk.argsort(kind="stable"), min(size, len(some)))
    return some.iloc[[rows[len(rows) // 2] for rows in slices]]


def explain(
    model: RiskEnsemble,
    rows: pd.DataFrame,
    background: pd.DataFrame,
    rounds: int = 6,
    random_state: int | None = 0,
) -> Explanation:
    """Explain the ensemble's probabilities in terms of its raw columns.

    An absent feature takes its value from a background row. With up to six features
    the values are exact. With more, we walk through random orders of the features,
    forwards and backwards. The shap library gives every background row the same orders;
    here each has its own, so their errors cancel and far fewer walks are needed.

    Parameters
    ----------
    model : fitted RiskEnsemble
    rows : DataFrame of shape (rows, features)
    background : DataFrame of shape (background rows, features)
        Training rows that stand for the typical case; see `typical_rows`.
    rounds : int
        Orders for each background row. Four times as many halve the error.

    Examples
    --------
    >>> table = pd.DataFrame({"lead": range(12), "depth": [1, 2, 3] * 4})
    >>> model = RiskEnsemble(["LDA"]).fit(table, ["low"] * 8 + ["high"] * 4)
    >>> explain(model, table.tail(2), table).importance().index[0]
    'lead'
    """
    if min(len(rows), len(background), rounds) < 1:
        raise InputError("SHAP needs at least one row, background row and round.")
    count, generator = rows.shape[1], np.random.default_rng(random_state)
    values = []
    for at in range(len(rows)):
        val = _game(model, pd.concat([background, rows.iloc[[at]]]))
        if count <= MOST_EXACT:
            values.append(_exact(val, count))
        else:
            shape = rounds, len(background), count
            values.append(_walked(val, generator.random(shape).argsort()))
    return Explanation(np.array(values), model.probabilities(background).mean(), rows)


def _exact(val: Game, count: int) -> np.ndarray:
    """Return Eq. 1, of shape (features, levels), from every subset of the features."""
    known = np.array(list(product([False, True], repeat=count)))
    worth = val(known[:, None]).mean(axis=1)
    # The subsets with a feature and those without it come in matching order.
    sizes = known[~known[:, 0]].sum(axis=1)
    shares = beta(sizes + 1, count - sizes)  # |S|! (p - |S| - 1)! / p!
    return np.array([shares @ (worth[has] - worth[~has]) for has in known.T])


def _walked(val: Game, turns: np.ndarray) -> np.ndarray:
    """Estimate Eq. 1 from `turns`, of shape (rounds, background rows, features)."""
    known = np.greater.outer(range(turns.shape[-1] + 1), turns)
    forwards, backwards = np.diff(val(np.array([known, ~known])), axis=1)
    gains = np.moveaxis(forwards - backwards, 0, 2) / 2
    return np.take_along_axis(gains, turns[..., None], axis=2).mean(axis=(0, 1))


def _game(model: RiskEnsemble, pool: pd.DataFrame) -> Game:
    """Return val(S) for the pool's last row, against each of the others."""
    # Equal cells point to one row of the pool, so a repeated mixture is scored once.
    sources = np.empty(pool.shape, dtype=np.min_scalar_type(len(pool)))
    for at, (_, cells) in enumerate(pool.items()):
        codes = pd.factorize(cells, use_na_sentinel=False)[0]
        sources[:, at] = np.unique(codes, return_index=True)[1][codes]

    def score(mixtures: np.ndarray) -> pd.DataFrame:
        columns = zip(pool.items(), mixtures.T, strict=True)
        mixed = {name: cells.array.take(rows) for (name, cells), rows in columns}
        return model.probabilities(pd.DataFrame(mixed))

    def val(known: np.ndarray) -> np.ndarray:
        mixtures = np.where(known, sources[-1], sources[:-1])
        flat = np.ascontiguousarray(mixtures).reshape(-1, pool.shape[1])
        as_bytes = flat.view(f"V{flat[0].nbytes}").ravel()
        _, first, back = np.unique(as_bytes, return_index=True, return_inverse=True)
        batches = np.array_split(first, 1 + flat[first].size // BATCH_CELLS)
        scored = np.vstack([score(flat[batch]) for batch in batches])
        return scored[back.reshape(mixtures.shape[:-1])]

    return val
