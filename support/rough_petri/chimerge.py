"""ChiMerge: cut a measurement into intervals within which the classes mix alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heapify, heappop, heappush
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from support.errors import InputError

ABSENT = 0.2  # a class in neither interval: the paper expects 0.1 of it in each
STEPS = 1e9  # χ² is counted in whole billionths, so that equal values tie
THIN = 10**18  # taken off χ² where an interval has too few rows, so it merges first
CLEAR = 0.7  # χ² over the rows of two intervals, which is 1 if they share no class
WITH_BLANKS = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}


def chi_square(left: Sequence[int], right: Sequence[int]) -> float:
    """Return χ² (Eq. 1–5) for two intervals, given each one's count of every class.

    ::

        χ² = Σᵢ Σⱼ (Aᵢⱼ − Eᵢⱼ)² / Eᵢⱼ,    Eᵢⱼ = Rᵢ Cⱼ / N

    Aᵢⱼ counts the rows of class j in interval i. The two intervals hold N rows: Rᵢ in
    interval i, and Cⱼ of class j. For a class in neither, Eᵢⱼ is taken to be 0.1.
    `_Packer.score` does the sum, in a quicker form.

    >>> from support.rough_petri import chi_square
    >>> chi_square([2, 0], [0, 2]), chi_square([1, 1], [3, 3])
    (4.0, 0.0)
    """
    packer = _Packer(len(left), int(sum(left) + sum(right)), least=1)
    return packer.score(*packer.pack(np.array([left, right]))) / STEPS


class _Packer:
    """Holds an interval's counts as the digits of one integer, in a base above `rows`.

    Merging is then one addition, and the χ² of a pair met before is quick to look up.
    """

    def __init__(self, kinds: int, rows: int, least: int) -> None:
        self.least, width = least, (rows + 1).bit_length()
        self.digit, self.shifts = 2**width - 1, list(range(0, width * kinds, width))
        self.whole = np.int64 if width * kinds < 64 else object
        self.remembered = lru_cache(2**16)(self.score)

    def pack(self, table: np.ndarray) -> list[int]:
        """Turn each row of counts into one integer."""
        return (table @ np.array([1 << at for at in self.shifts], self.whole)).tolist()

    def score(self, left: int, right: int) -> int:
        """Return χ² times `STEPS`, less `THIN` if an interval has too few rows.

        With two intervals, each class's two terms of `chi_square` add up to one:

            χ² = Σⱼ (A₁ⱼ R₂ − A₂ⱼ R₁)² / (Cⱼ R₁ R₂)
        """
        digit, gaps, absent = self.digit, 0.0, 0.0
        R1, R2 = left % digit, right % digit  # the sums of their digits
        for shift in self.shifts:
            A1, A2 = left >> shift & digit, right >> shift & digit
            if C := A1 + A2:
                gap = A1 * R2 - A2 * R1
                gaps += gap * gap / C
            else:
                absent += ABSENT
        score = int((gaps / (R1 * R2) + absent) * STEPS + 0.5)
        return score - THIN if self.least > R1 or self.least > R2 else score


@dataclass(repr=False, eq=False)
class ChiMerge(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace each number by the number of its interval, counted from 0.

    Every distinct value starts as an interval. The neighbours with the lowest χ² are
    merged, the leftmost among equals, until all neighbours differ significantly. A
    column with only two values keeps both.

    A value on a cut belongs to the interval above it, the outer intervals have no
    end, and a blank becomes -1.

    Parameters
    ----------
    alpha : float
        The significance level. A lower one leaves fewer intervals.
    max_intervals : int or None
        Keep merging until a column has at most this many intervals.
    start_intervals : int or None
        Start a column with more distinct values than this from that many quantiles.
    min_rows : int
        An interval with fewer rows is merged first, whatever its χ².
    soft_cap : bool
        Pass `max_intervals` where neighbours hold almost wholly different classes.

    Attributes
    ----------
    cuts_ : list of arrays
        Each column's cuts: round numbers near the middle of the gaps between intervals.

    References
    ----------
    Kerber (1992), ChiMerge: discretization of numeric attributes, *Proceedings of the
    Tenth National Conference on Artificial Intelligence*, 123–128.

    Yan and others (2016), *Journal of Central South University* 23, 3204–3216,
    Eq. 1–5.

    Examples
    --------
    >>> from support.rough_petri import ChiMerge
    >>> model = ChiMerge().fit([[1], [2], [3], [7], [8], [9]], list("aaabbb"))
    >>> model.cuts_[0].tolist(), model.transform([[-40], [5], [99]]).ravel().tolist()
    ([5.0], [0, 1, 1])
    """

    alpha: float = 0.1
    max_intervals: int | None = None
    start_intervals: int | None = None
    min_rows: int = 1
    soft_cap: bool = False

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the cuts of `X` (rows × columns) from the classes `y`."""
        if not 0 < self.alpha < 1:
            raise InputError(f"alpha must lie between 0 and 1, not {self.alpha}.")
        for setting in ("max_intervals", "start_intervals"):
            check_count(setting, getattr(self, setting), least=2)
        values, y = validate_data(self, X, y, **WITH_BLANKS)
        check_classification_targets(y)
        names, classes = np.unique(y, return_inverse=True)
        self.threshold_ = chdtri(max(len(names) - 1, 1), self.alpha)
        packer = _Packer(len(names), len(values), self.min_rows)
        self.cuts_ = [self._cuts(column, classes, packer) for column in values.T]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the interval numbers, in the shape of `X`."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **WITH_BLANKS)
        numbers = np.array(list(map(np.digitize, values.T, self.cuts_))).T
        return np.where(np.isnan(values), -1, numbers)

    def _cuts(self, column: np.ndarray, y: np.ndarray, packer: _Packer) -> np.ndarray:
        known, kinds = ~np.isnan(column), len(packer.shifts)
        values, places = np.unique(column[known], return_inverse=True)
        starts = np.arange(len(values))
        if len(values) > 2:
            if self.start_intervals and len(values) > self.start_intervals:
                shares = np.arange(self.start_intervals) / self.start_intervals
                starts = np.unique(np.sort(places)[(shares * len(places)).astype(int)])
            cells = np.bincount(places * kinds + y[known], None, len(values) * kinds)
            table = np.add.reduceat(cells.reshape(-1, kinds), starts)
            starts = starts[self._merge(table, packer)]
        return np.array([_round_cut(values[at - 1], values[at]) for at in starts[1:]])

    def _merge(self, table: np.ndarray, packer: _Packer) -> np.ndarray:
        """Return the rows of `table` (intervals × classes) that still start one.

        A heap gives the pair with the lowest χ². `before` and `after` link each
        interval to its neighbours, so a merge rescores only the two pairs beside it.
        """
        most, threshold = self.max_intervals or len(table), self.threshold_
        starts = np.flatnonzero(np.diff(table.argmax(axis=1), prepend=-1))
        # If no interval is mixed, neighbours of one class have the lowest χ² of all.
        runs_merge = ABSENT * (table.shape[1] - 1) <= threshold or len(starts) >= most
        if not (runs_merge and np.count_nonzero(table) == len(table)):
            starts = np.arange(len(table))
        counts = packer.pack(np.add.reduceat(table, starts))
        score, end = packer.remembered, len(counts)
        before, after = list(range(-1, end)), list(range(1, end + 1))
        # A pair's key sorts by χ², and then by position.
        queue = [score(counts[at], counts[at + 1]) * end + at for at in range(end - 1)]
        keys, significant = [*queue, -1], (round(threshold * STEPS) + 1) * end
        heapify(queue)
        for remaining in range(end, 1, -1):
            while (key := heappop(queue)) != keys[left := key % end]:
                pass  # an earlier merge has changed this pair
            previous, right = before[left], after[left]
            merged = counts[left] + counts[right]
            if key >= significant:
                clear = key // end >= CLEAR * STEPS * (merged % packer.digit)
                if remaining <= most or self.soft_cap and clear:
                    break
            following = after[left] = after[right]
            counts[left], counts[right], before[following] = merged, 0, left
            keys[left] = keys[right] = -1
            if previous >= 0:
                key = keys[previous] = score(counts[previous], merged) * end + previous
                heappush(queue, key)
            if following < end:
                key = keys[left] = score(merged, counts[following]) * end + left
                heappush(queue, key)
        return starts[[at for at in range(end) if counts[at]]]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = []
        return tags


def check_count(setting: str, value: Any, least: int) -> None:
    """Refuse a setting that is neither None nor a whole number from `least` up."""
    if value is not None and not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(
            f"{setting} must be a whole number of at least {least}, not {value!r}."
        )


def _round_cut(low: float, high: float) -> float:
    """Return a short number in the middle half of a gap, so rules print exactly."""
    middle = low / 2 + high / 2
    for digits in range(1, 18):
        cut = float(f"{middle:.{digits}g}")
        if low < cut and abs(cut - middle) <= (high - low) / 4:
            return cut
    return high
