"""Triangular fuzzy labels, evenly spaced over each variable's range (Section 3)."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

NAMES = {
    1: ["Constant"],
    2: ["Low", "High"],
    3: ["Low", "Middle", "High"],
    4: ["Very low", "Low", "High", "Very high"],
    5: ["Very low", "Low", "Middle", "High", "Very high"],
}


def varies(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Tell which ranges are wider than rounding error."""
    return high - low > 1e-12 * np.maximum(np.abs(low), np.abs(high))


class Labels:
    """Equal triangles for several variables, laid out as in the paper's Table 3.

    A variable's first label peaks at `low` and its last at `high`. Each triangle falls
    to zero one step from its peak. A variable that never varies has a single label.

    Parameters
    ----------
    low, high : array-like of shape (n_variables,)
    counts : int or array-like of shape (n_variables,)
        The number of labels of each variable.

    Examples
    --------
    >>> from support.fuzzy_rules import Labels
    >>> Labels(low=[0], high=[10], counts=3).memberships([4])
       Low  Middle  High
    0  0.2     0.8   0.0
    """

    def __init__(self, low: ArrayLike, high: ArrayLike, counts: ArrayLike) -> None:
        self.low, self.high = np.asarray(low, float), np.asarray(high, float)
        self.counts = np.where(varies(self.low, self.high), counts, 1)
        self.step = (self.high - self.low) / np.maximum(self.counts - 1, 1)
        self.step[self.counts == 1] = np.inf

    @classmethod
    def spanning(cls, values: np.ndarray, counts: ArrayLike) -> Self:
        """Spread labels from the least to the greatest value of each column."""
        return cls(values.min(axis=0), values.max(axis=0), counts)

    def positions(self, values: ArrayLike) -> np.ndarray:
        """Measure values in steps from the first peak, so that label k peaks at k."""
        steps = (np.asarray(values) - self.low) / self.step
        # Rounding keeps a value on a peak, or midway, there in any unit of measure.
        return steps.round(12, out=steps)

    def clipped(self, values: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Return positions held within the peaks, and each row's largest overshoot.

        Past the last peak only the last label applies, and its degree cancels out of
        Eq. 10. So clipping changes nothing wherever Eq. 10 is defined.
        """
        positions = self.positions(values)
        inside = np.minimum(np.maximum(positions, 0), self.counts - 1)
        return inside, np.abs(positions - inside).max(axis=-1)

    def names(self, variable: int = 0) -> list[str]:
        """Return one variable's labels in rising order."""
        count = int(self.counts[variable])
        return NAMES.get(count) or [f"Level {k + 1} of {count}" for k in range(count)]

    def memberships(self, values: ArrayLike, variable: int = 0) -> pd.DataFrame:
        """Return the degree to which values of one variable (rows) have each label.

        The membership in label k is ``max(1 − |position − k|, 0)``.
        """
        positions = self.positions(np.reshape(values, (-1, 1)))[:, [variable]]
        distances = np.abs(positions - np.arange(self.counts[variable]))
        return pd.DataFrame(np.maximum(1 - distances, 0), columns=self.names(variable))

    def triangles(self, variable: int = 0) -> pd.DataFrame:
        """Return the left foot, peak and right foot of each label of one variable."""
        peaks = np.linspace(self.low, self.high, self.counts[variable])[:, variable]
        step = self.step[variable]
        corners = {"left": peaks - step, "peak": peaks, "right": peaks + step}
        return pd.DataFrame(corners, index=pd.Index(self.names(variable), name="label"))
