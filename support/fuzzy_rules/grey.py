"""The grey model GM(1,1), one of the paper's two rivals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import exprel

from support.errors import InputError
from support.fuzzy_rules.model import MIN_HISTORY


class GreyModel(NamedTuple):
    """A fitted GM(1,1): `a` is about minus the growth rate, and `b` sets the level."""

    a: float
    b: float
    first: float
    length: int

    def ahead(self, steps: ArrayLike) -> np.ndarray:
        """Return the values that lie `steps` periods after the series' last.

        The value k periods after the first is (b − a x(1)) (e^a − 1) / a · e^(−a k).
        """
        since_first = self.length - 1 + np.asarray(steps)
        # exprel(a) = (exp(a) - 1) / a stays exact for a flat series, where a is 0.
        level = (self.b - self.a * self.first) * exprel(self.a)
        return level * np.exp(-self.a * since_first)


def grey_model(series: ArrayLike) -> GreyModel:
    """Fit x(k) + a z(k) = b by least squares.

    Here z(k) is the mean of the series' running total at k - 1 and at k.

    Parameters
    ----------
    series : array-like of shape (n_periods,)
        At least four evenly spaced values, none of them negative.

    References
    ----------
    Deng (1982), *Systems & Control Letters* 1(5), 288–294, on grey systems.

    Examples
    --------
    >>> from support.fuzzy_rules import grey_model
    >>> grey_model([2.874, 3.278, 3.337, 3.390, 3.679]).ahead([1, 2]).round(3)
    array([3.751, 3.893])
    """
    x = np.asarray(series, float)
    if x.ndim != 1 or len(x) < MIN_HISTORY or not (np.isfinite(x) & (x >= 0)).all():
        wanted = f"at least {MIN_HISTORY} values, none of them blank or negative"
        raise InputError(f"GM(1,1) needs one series of {wanted}.")
    z = x.cumsum()[1:] - x[1:] / 2
    centred = z - z.mean()
    a = -(centred @ x[1:]) / (centred @ centred) if centred.any() else 0.0
    return GreyModel(float(a), float(x[1:].mean() + a * z.mean()), float(x[0]), len(x))
