"""Learning a rule base from rows (Eq. 1-3) and predicting with it (Eq. 10)."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from support.fuzzy_rules.labels import Labels

PAIRS_AT_ONCE = 2**15  # of a row and a rule: few enough to stay in the CPU's cache
APART = 1e6  # steps between the bases of a stack, so that no rule is near another's

Matches = tuple[np.ndarray, np.ndarray, np.ndarray]  # row, cell and strength


def best_labels(positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each value's strongest label (Eq. 1) and each row's weight (Eq. 2).

    A value midway between two peaks takes the lower label.
    """
    labels = np.ceil(positions - 0.5)
    return labels.astype(np.int16), (1 - np.abs(positions - labels)).prod(axis=-1)


def heaviest(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Of a table's rows with the same labels, mark the heaviest; the first wins a tie.

    `weights` is shaped (n_rows, ...), and `labels` has one more axis.
    """
    groups, flat = np.arange(weights.size) % weights[0].size, weights.ravel()
    for column in labels.reshape(len(flat), -1).T:
        groups, _ = _split(groups, column, int(column.max()) + 1)
    top, kept = np.zeros(groups.max() + 1), np.zeros(weights.shape, bool)
    np.maximum.at(top, groups, flat)
    tied = np.flatnonzero(flat >= top[groups] * (1 - 1e-10))
    kept.flat[tied[np.unique(groups[tied], return_index=True)[1]]] = True
    return kept


def _split(
    groups: np.ndarray, labels: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Split numbered groups by one more label, without sorting.

    Return the new groups, and a table from ``group * width + label`` to the new
    group, which holds -1 where there is none.
    """
    keys = groups * width + labels
    used = np.zeros((groups.max() + 1) * width, bool)
    used[keys] = True
    table = np.where(used, used.cumsum() - 1, -1)
    return table[keys], table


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
        What each rule predicts. Further axes stack separate bases, and `antecedents`
        and the inputs then have those before their last.
    kept : array-like of bool, shaped like `values`
        The rules to use; by default all.

    Examples
    --------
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
        self._stack = np.arange(values[0].size).reshape(values.shape[1:])
        self._bases = self._cells = np.flatnonzero(kept) % self._stack.size
        # The spare slot is the absent label above the last one.
        self._width, self._branches = int(labels.counts.max()) + 1, []
        for column in self.antecedents.T:
            self._cells, table = _split(self._cells, column, self._width)
            self._branches.append(table)
        self._sizes = np.bincount(self._cells)
        self._totals = np.bincount(self._cells, self.values)

    def predict(self, inputs: ArrayLike) -> Prediction:
        """Apply Eq. 10 to `inputs`, of shape (n_rows, n_inputs).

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
        inside, _ = self._clip(np.reshape(row, (1, -1)))
        (_, cells, strengths), _ = self._match(inside, self._bases[:1])
        parts = np.bincount(cells, strengths, len(self._sizes))[self._cells]
        return parts / parts.sum()

    def _clip(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return positions held within the peaks, and each row's largest overshoot.

        Past the last peak only the last label applies, and its degree cancels out of
        Eq. 10. So clipping changes nothing wherever Eq. 10 is defined.
        """
        positions = self.labels.positions(inputs)
        inside = np.minimum(np.maximum(positions, 0), self.labels.counts - 1)
        return inside, np.abs(positions - inside).max(axis=-1)

    def _predict(self, inputs: np.ndarray) -> Prediction:
        inside, overshoot = self._clip(inputs)
        bases, overshoot = np.broadcast_arrays(self._stack, overshoot)
        inside = np.broadcast_to(inside, (*bases.shape, len(self._branches)))
        (rows, cells, strengths), empty = self._match(
            inside.reshape(bases.size, -1), bases.ravel()
        )
        above, below = (
            np.bincount(rows, strengths * amounts[cells]).reshape(bases.shape)
            for amounts in (self._totals, self._sizes)
        )
        unfired = empty.reshape(bases.shape) | (overshoot >= 1)
        return Prediction(above / below, unfired, overshoot > 1e-9)

    def _match(
        self, positions: np.ndarray, bases: np.ndarray
    ) -> tuple[Matches, np.ndarray]:
        """Return the cells that fire or stand in, and mark the rows that fire none."""
        rows, cells, strengths = np.arange(len(bases)), bases, np.ones(len(bases))
        for position, table in zip(positions.T, self._branches, strict=True):
            lower = position.astype(np.intp)
            keys = cells * self._width + lower[rows]
            upper = strengths * (position - lower)[rows]
            rows = np.concatenate([rows, rows])
            cells = np.concatenate([table[keys], table[keys + 1]])
            strengths = np.concatenate([strengths - upper, upper])
            alive = (cells >= 0) & (strengths > 0)
            if not alive.all():
                rows, cells, strengths = rows[alive], cells[alive], strengths[alive]
        empty = np.bincount(rows, minlength=len(bases)) == 0
        if empty.any():
            points = np.c_[APART * bases[empty], positions[empty]]
            distances, _ = self._peaks.query(points)
            tied = self._peaks.query_ball_point(points, distances + 1e-9)
            more = np.flatnonzero(empty).repeat([len(near) for near in tied])
            rows, cells = np.r_[rows, more], np.concatenate([cells, *tied])
            strengths = np.r_[strengths, np.ones(len(more))]
        return (rows, cells, strengths), empty

    @cached_property
    def _peaks(self) -> KDTree:
        first = np.unique(self._cells, return_index=True)[1]
        return KDTree(np.c_[APART * self._bases[first], self.antecedents[first]])
