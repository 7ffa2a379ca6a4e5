"""SHAP values of a fitted ensemble (the paper's Eq. 1), under the levels' own names."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from support.errors import InputError, listing, suggestion
from support.stacking.ensemble import RiskEnsemble

FEWEST_SUBSETS = 64  # six features have this many, so their values are exact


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

    Among p features, the value of feature j is a mean over the subsets S of the others
    (the paper's Eq. 1)::

        phi_j = sum_S |S|! (p - |S| - 1)! / p! * [val(S + j) - val(S)]

    Here val(S) is the mean probability when the features in S are the row's own, and
    the rest come from each background row in turn. ``shap.KernelExplainer`` computes
    the values: exactly for up to six features, and from a sample of subsets for more.

    Parameters
    ----------
    model : fitted RiskEnsemble
    rows : DataFrame of shape (rows, features)
    background : DataFrame of shape (background rows, features)
        Training rows that stand for the typical case; see `typical_rows`.
    rounds : int
        More give a smaller error: p (rounds + 2) subsets are tried, and at least 64.

    References
    ----------
    Lundberg and Lee (2017), A unified approach to interpreting model predictions.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.stacking import RiskEnsemble
    >>> from support.stacking.explanation import explain
    >>> table = pd.DataFrame({"lead": range(12), "depth": [1, 2, 3] * 4})
    >>> model = RiskEnsemble(["LDA"]).fit(table, ["low"] * 8 + ["high"] * 4)
    >>> explain(model, table.tail(2), table).importance().index[0]
    'lead'
    """
    if min(len(rows), len(background), rounds) < 1:
        raise InputError("SHAP needs at least one row, background row and round.")
    # shap mixes numbers, so each cell goes in as its place among its column's values.
    pool = pd.concat([background, rows])[rows.columns]
    coded = {name: pd.factorize(pool[name], use_na_sentinel=False) for name in pool}
    codes = np.column_stack([places for places, _ in coded.values()])

    def predict(mixtures: np.ndarray) -> np.ndarray:
        mixed = pd.DataFrame(mixtures, columns=pool.columns, dtype=int)
        keys = pd.util.hash_pandas_object(mixed, index=False)
        # Many mixtures are alike, and each is scored once.
        _, first, back = np.unique(keys, return_index=True, return_inverse=True)
        cells = {name: coded[name][1].take(at) for name, at in mixed.loc[first].items()}
        return model.probabilities(pd.DataFrame(cells)).to_numpy()[back]

    others, own = np.split(codes, [len(background)])
    baseline = pd.Series(predict(others).mean(axis=0), model.levels_)
    with seeded_shap(random_state) as shap:
        values = [_phi(shap, predict, row, others, rounds) for row in own]
    return Explanation(np.array(values), baseline, rows)


def _phi(
    shap: Any, predict: Callable, row: np.ndarray, others: np.ndarray, rounds: int
) -> np.ndarray:
    """Return one row's values, of shape (features, levels), against the `others`.

    shap would try the same subsets against every background row. Here each background
    row puts the features in seats of its own, so their sampling errors mostly cancel.
    """
    # A feature that is the same in the whole background can add nothing.
    players = np.flatnonzero((others != row).any(axis=0))
    p = len(players)
    tries = max(FEWEST_SUBSETS, p * (rounds + 2))
    count = len(others) if tries < 2**p else 1  # exact values need only one seating
    seats = np.random.random((count, p)).argsort()

    def val(subsets: np.ndarray) -> np.ndarray:
        known = np.zeros((len(subsets), *others.shape), dtype=bool)
        known[:, :, players] = subsets[:, seats]
        chances = predict(np.where(known, row, others).reshape(-1, len(row)))
        return chances.reshape(len(subsets), len(others) // count, -1).mean(axis=1)

    explainer = shap.KernelExplainer(val, np.zeros((1, p)))
    # shap spells out its arrays for a log that nobody reads, so we keep them short.
    with np.printoptions(threshold=0, edgeitems=1, formatter={"all": str}):
        # Without l1_reg=False, shap gives all but ten features a value of zero.
        found = explainer.shap_values(np.ones(p), nsamples=tries, l1_reg=False)
    by_seat = np.array(np.hsplit(found, count))  # (seatings, seats, levels)
    phi = np.zeros((len(row), by_seat.shape[2]))
    phi[players] = by_seat[np.arange(count)[:, None], seats].mean(axis=0)
    return phi


@contextmanager
def seeded_shap(random_state: int | None) -> Iterator[Any]:
    """Load shap, which is slow, and seed NumPy's global generator while it draws."""
    with warnings.catch_warnings(action="ignore"):  # of a progress bar that we hide
        import shap
    state = np.random.get_state()
    np.random.seed(random_state)
    try:
        yield shap
    finally:
        np.random.set_state(state)
