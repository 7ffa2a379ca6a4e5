"""Learning a rule base from rows (Eq. 1-3) and predicting with it (Eq. 10)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from support.fuzzy_rules.labels import Labels

PAIRS_AT_ONCE = 2**15  # of a row and a rule: few enough to stay in the CPU's cache
TIE = 1e-9  # steps between labels: any less is rounding error

Matches = tuple[np.ndarray, np.ndarray, np.ndarray]  # row, cell and strength


def best_labels(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each value's strongest label (Eq. 1), and its membership m_max in that.

    A value midway between two peaks takes the lower label.
    """
    labels = np.ceil(positions - 0.5)
    return labels.astype(np.int16), 1 - np.abs(positions - labels)


def heaviest(labels: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Of the rows that agree in all `labels`, mark the heaviest. The first wins a tie.

    Any further axes of `weights` hold a stack of tables, whose rows are kept apart.
    """
    groups = np.arange(weights[0].size).reshape(weights[0].shape)
    for column in labels:
        groups, _ = _split(groups, column, int(column.max()) + 1)
    top, kept = np.zeros(groups.max() + 1), np.zeros(weights.shape, bool)
    np.maximum.at(top, groups.ravel(), weights.ravel())
    tied = np.flatnonzero(weights >= top[groups] * (1 - 1e-10))
    _, first = np.unique(groups.flat[tied], return_index=True)
    kept.flat[tied[first]] = True
    return kept


def _split(groups: np.ndarray, labels: np.ndarray, width: int) -> list[np.ndarray]:
    """Split numbered groups by one more label, without sorting.

    Return the new groups, and a table from ``group * width + label`` to the new
    group, which holds -1 where there is none.
    """
    keys = groups * width + labels
    used = np.zeros((groups.max() + 1) * width, bool)
    used[keys] = True
    table = np.where(used, used.cumsum() - 1, -1)
    return [table[keys], table]


class Prediction(NamedTuple):
    """Predicted values, with two warnings for each."""

    predicted: np.ndarray
    no_rule_fired: np.ndarray = np.array(False)
    outside_range: np.ndarray = np.array(False)


class RuleBase:
    """Rules over labelled inputs, each of which proposes one value.

    Rules with the same IF part share a *cell*. A value has at most two labels, so
    prediction follows two branches for each input, and never visits the other rules.

    Parameters
    ----------
    labels : Labels
        The labels of the inputs.
    antecedents : array-like of shape (n_rules, n_inputs)
        The label that each rule asks of each input, counted from 0.
    values : array-like of shape (n_rules,)
        What each rule predicts.
    kept : array-like of bool, shaped like `values`
        The rules to use; by default all.

    Examples
    --------
    >>> from support.fuzzy_rules import Labels, RuleBase
    >>> base = RuleBase(Labels([0], [10], 2), antecedents=[[0], [1]], values=[5, 9])
    >>> result = base.predict([[2.5], [40]])
    >>> result.predicted, result.no_rule_fired
    (array([6., 9.]), array([False,  True]))
    """

    def __init__(
        self,
        labels: Labels,
        antecedents: ArrayLike,
        values: ArrayLike,
        kept: ArrayLike = True,
    ) -> None:
        values = np.asarray(values, float)
        kept = np.broadcast_to(kept, values.shape)
        self.labels = labels
        self.antecedents, self.values = np.asarray(antecedents)[kept], values[kept]
        self._cells = np.zeros(len(self.values), int)
        # The spare slot is the absent label above the last one.
        self._width, self._branches = int(labels.counts.max()) + 1, []
        for column in self.antecedents.T:
            self._cells, table = _split(self._cells, column, self._width)
            self._branches.append(table)
        self._sizes = np.bincount(self._cells)
        self._totals = np.bincount(self._cells, self.values)

    def predict(self, inputs: ArrayLike) -> Prediction:
        """Predict for `inputs`, of shape (n_rows, n_inputs).

        Rule l has the value y_l, and input x_i has the membership m_l(x_i) in its
        label. Eq. 10 is the mean of the values, weighted by the strengths f::

            f_l = Π_i m_l(x_i)        z = Σ_l f_l y_l / Σ_l f_l

        Where no rule fires, Eq. 10 is 0/0. The row is then moved to the nearest point
        of the labels' range, and if none fires there, takes the nearest rules' mean.
        """
        most_firing = min(2 ** len(self._branches), len(self._sizes))
        inputs, size = np.asarray(inputs), max(PAIRS_AT_ONCE // most_firing, 32)
        chunks = np.split(inputs, range(size, len(inputs), size))
        parts = zip(*map(self._predict, chunks), strict=True)
        return Prediction(*map(np.concatenate, parts))

    def shares(self, row: ArrayLike) -> np.ndarray:
        """Return each rule's part in one row's prediction. The parts sum to 1."""
        inside, _ = self.labels.clipped(np.reshape(row, (1, -1)))
        (_, cells, f), _ = self._match(inside)
        parts = np.bincount(cells, f, len(self._sizes))[self._cells]
        return parts / parts.sum()

    def _predict(self, inputs: np.ndarray) -> Prediction:
        inside, overshoot = self.labels.clipped(inputs)
        (rows, cells, f), silent = self._match(inside)
        # A cell's rules fire alike, so we need only their number and their total y.
        sum_fy = np.bincount(rows, f * self._totals[cells])
        sum_f = np.bincount(rows, f * self._sizes[cells])
        return Prediction(sum_fy / sum_f, silent | (overshoot >= 1), overshoot > TIE)

    def _match(self, positions: np.ndarray) -> tuple[Matches, np.ndarray]:
        """Return the cells that fire or stand in, and mark the rows that fire none."""
        rows, cells, f = self._fire(positions)
        silent = np.bincount(rows, minlength=len(positions)) == 0
        if silent.any():
            distances, _ = self._peaks.query(positions[silent])
            nearest = self._peaks.query_ball_point(positions[silent], distances + TIE)
            more = np.flatnonzero(silent).repeat([len(tied) for tied in nearest])
            rows, cells = np.r_[rows, more], np.concatenate([cells, *nearest])
            f = np.r_[f, np.ones(len(more))]
        return (rows, cells, f), silent

    def _fire(self, positions: np.ndarray) -> Matches:
        """Find each row's cells, by branching to each input's lower and upper label."""
        rows = np.arange(len(positions))
        cells, f = np.zeros_like(rows), np.ones(len(rows))
        for position, table in zip(positions.T, self._branches, strict=True):
            lower = position.astype(np.intp)
            keys = cells * self._width + lower[rows]
            f_upper = f * (position - lower)[rows]
            rows = np.concatenate([rows, rows])
            cells = np.concatenate([table[keys], table[keys + 1]])
            f = np.concatenate([f - f_upper, f_upper])
            alive = (cells >= 0) & (f > 0)
            if not alive.all():
                rows, cells, f = rows[alive], cells[alive], f[alive]
        return rows, cells, f

    @cached_property
    def _peaks(self) -> KDTree:
        _, first = np.unique(self._cells, return_index=True)
        return KDTree(self.antecedents[first])
