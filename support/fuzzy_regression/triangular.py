"""Symmetric triangular fuzzy numbers, and ways to compare two of them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from support import checks
from support.errors import InputError

FILL = "Fill in a number, or leave the row out."


class Triangular:
    """One symmetric triangular fuzzy number, or an array of them.

    Membership is 1 at the centre and falls in a straight line to 0 at one spread
    from it: μ(x) = max(0, 1 − abs(x − center) / spread). This is the paper's Definition
    1, with straight sides and equal spreads. A spread of zero makes a crisp number.

    Parameters
    ----------
    center, spread : float or array
        In the same unit, and of shapes that broadcast. No spread may be negative.

    Examples
    --------
    >>> from support.fuzzy_regression import Triangular
    >>> low, high = Triangular(8, 2).cut(0.5)
    >>> float(low), float(high)
    (7.0, 9.0)
    """

    def __init__(self, center: ArrayLike, spread: ArrayLike = 0.0) -> None:
        both = np.broadcast_arrays(np.asarray(center, float), np.asarray(spread, float))
        self.center, self.spread = (part[()] for part in both)  # 0-d becomes a float
        refuse(~np.isfinite(self.center), center, "The centre is NaN or infinite")
        refuse(~np.isfinite(self.spread), spread, "The spread is NaN or infinite")
        remedy = "A spread is half the width of a range, so give zero or more."
        refuse(self.spread < 0, spread, "The spread is negative", remedy)

    @classmethod
    def from_range(cls, low: ArrayLike, high: ArrayLike) -> "Triangular":
        """Return the numbers that run from `low` to `high` and peak midway."""
        bottom, top = np.asarray(low, dtype=float), np.asarray(high, dtype=float)
        remedy = "Correct the values, or swap the two columns."
        refuse(bottom > top, low, "The low end is above the high end", remedy)
        return cls((bottom + top) / 2, (top - bottom) / 2)

    def __getitem__(self, rows: ArrayLike | slice) -> "Triangular":
        return Triangular(self.center[rows], self.spread[rows])  # type: ignore[index]

    def __repr__(self) -> str:
        return f"Triangular({self.center}, {self.spread})"

    def membership(self, value: ArrayLike) -> np.ndarray:
        """Return how possible `value` is, from 0 to 1."""
        return 1 - _share(np.abs(np.asarray(value) - self.center), self.spread)

    def cut(self, h: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of the h-cut: the values whose membership is h or more."""
        if not 0 <= h <= 1:
            raise InputError(f"h must be from 0 to 1, not {h!r}.")
        reach = (1 - h) * self.spread
        return self.center - reach, self.center + reach


def excess(observed: Triangular, band: Triangular) -> np.ndarray:
    """Return how far each range reaches beyond its band: abs(r) + e − s.

    It is negative for a range that lies inside.

    >>> from support.fuzzy_regression import Triangular, excess
    >>> float(excess(Triangular(11, 138), Triangular(0, 109)))
    40.0
    """
    return np.abs(observed.center - band.center) + observed.spread - band.spread


def possibility_equal(first: Triangular, second: Triangular) -> np.ndarray:
    """Return the possibility of equality: the largest h at which the h-cuts meet.

    This is sup min(μ₁, μ₂), the height at which the two triangles cross.

    >>> from support.fuzzy_regression import Triangular, possibility_equal
    >>> float(possibility_equal(Triangular(8, 2), Triangular(9, 2)))
    0.75
    """
    gap = np.abs(first.center - second.center)
    return 1 - _share(gap, first.spread + second.spread)


def possibility_unequal(first: Triangular, second: Triangular) -> np.ndarray:
    """Return the possibility that a value belongs to one number and not the other.

    This is the larger of sup min(μ₁, 1 − μ₂) and sup min(1 − μ₁, μ₂). It is 0.5 for
    two copies of a fuzzy number, since two vague readings may hide different values.
    It is our definition: the paper's own index is not in the part that we hold.

    >>> from support.fuzzy_regression import Triangular, possibility_unequal
    >>> float(possibility_unequal(Triangular(8, 2), Triangular(9, 2)))
    0.75
    """
    reach = np.abs(first.center - second.center)
    reach = reach + np.maximum(first.spread, second.spread)
    return _share(reach, first.spread + second.spread)


def kim_bishu_error(observed: Triangular, fitted: Triangular) -> np.ndarray:
    """Return ∫|μ̂ − μ| / ∫μ for each pair, integrated exactly.

    It is 0 for a perfect match, and NaN for a crisp observation, which has no area.

    References
    ----------
    Kim and Bishu (1998). Evaluation of fuzzy linear regression models by comparing
    membership functions. Fuzzy Sets and Systems 100, 343–352.

    Examples
    --------
    >>> from support.fuzzy_regression import Triangular, kim_bishu_error
    >>> float(kim_bishu_error(Triangular(0, 1), Triangular(5, 1)))
    2.0
    """
    gap = fitted.center - observed.center
    gap, e, s = np.broadcast_arrays(gap, observed.spread, fitted.spread)
    # Between the corners, and where the sides cross, |μ̂ − μ| is a straight line.
    crossings = [gap * e / np.where(width != 0, width, 1) for width in (e + s, e - s)]
    v = np.sort([-e, 0 * e, e, gap - s, gap, gap + s, *np.clip(crossings, -e, e)], 0)
    apart = (s > 0) * Triangular(gap, s).membership(v) - Triangular(0, e).membership(v)
    return np.trapezoid(np.abs(apart), v, axis=0) / np.where(e > 0, e, np.nan)


def refuse(wrong: np.ndarray, values: object, fault: str, remedy: str = FILL) -> None:
    """Raise an InputError that names the `wrong` rows, by label if `values` has any."""
    if wrong.any():
        cells = values if isinstance(values, pd.Series) else pd.Series(np.ravel(wrong))
        column = "" if cells.name is None else f" in column {cells.name!r},"
        checks.refuse(cells, [(np.ravel(wrong), fault + column, remedy)], called="data")


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Return part / whole, at most 1, taking 0 / 0 as 0."""
    return part / np.where(part > 0, np.maximum(part, whole), 1)
