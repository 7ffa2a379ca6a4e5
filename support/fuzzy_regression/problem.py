"""The data in coordinates that suit a solver, whatever its units and origin."""

import numpy as np

ROUNDING = 1e-13  # differences below this share of a column's size are not data
DEPENDENT = 1e-10  # an input this close to a blend of the others adds nothing
FLATTEST = 1e-4  # the least curvature that a sum of squares is given


class Problem:
    """One regression, in the variables (shift, c, 1).

    `shift` moves the centres away from least squares, along uncorrelated blends of
    the inputs. `c` holds the spreads, for inputs scaled to at most 1. Outputs are in
    multiples of `unit`, the largest residual or observed spread.

    Attributes
    ----------
    r, s : array of shape (n_rows, n_variables + 1)
        Each row's residual and fitted spread, as linear forms.
    e : array of shape (n_rows,)
        The observed spreads.
    floors : array
        The forms c, none of which may be negative.
    start, to_centers : array
        The least-squares weights of the blends, and the matrix that turns such
        weights into centres for the inputs themselves.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, spread: np.ndarray) -> None:
        residuals, blends = self._fit_least_squares(X, y)
        self.rank = blends.shape[1]
        self.unit = max(np.abs(residuals).max(), spread.max()) or 1.0
        self.e = spread / self.unit

        width = self.rank + X.shape[1] + 2
        self.shift, self.c = slice(self.rank), slice(self.rank, width - 1)
        self.r = np.zeros((len(y), width), order="F")
        self.s = np.zeros((len(y), width), order="F")
        self.r[:, self.shift], self.r[:, -1] = -blends, residuals / self.unit
        sizes = self.s[:, self.c]
        sizes[:, 0], sizes[:, 1:] = 1, np.abs(X)
        self._scales = sizes.max(axis=0)
        # An input of one size would only share out the intercept's spread.
        self._scales[1:][_constant(sizes[:, 1:])] = np.inf
        sizes /= self._scales
        self.floors = np.eye(width)[self.c]

    def _fit_least_squares(
        self, X: np.ndarray, y: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the residuals, and blends of the inputs with a mean square of 1."""
        X, root = np.asfortranarray(X), np.sqrt(len(y))
        means = X.mean(axis=0)
        ranges = np.where(_constant(X), np.inf, np.ptp(X, axis=0))
        scaled = (X - means) / ranges
        drift = scaled.mean(axis=0)  # what rounding left of a large mean
        scaled -= drift
        left, sizes, right = np.linalg.svd(scaled, full_matrices=False)
        kept = sizes > DEPENDENT * sizes[0]
        blends = np.vstack([np.ones(len(y)), root * left.T[kept]]).T
        weights = root * right[kept].T / sizes[kept]
        slopes = weights / ranges[:, None]
        intercepts = -means @ slopes - drift @ weights
        self.to_centers = np.block([[1, intercepts], [0 * means[:, None], slopes]])
        self.start = blends.T @ (y - y.mean()) / len(y)
        residuals = y - y.mean() - blends @ self.start
        self.start[0] += y.mean()
        if np.abs(residuals).max() <= ROUNDING * np.abs(y).max():
            residuals[:] = 0
        return residuals, blends

    def s_plus(self, sign: int) -> np.ndarray:
        """Return the forms s + e, or s − e if `sign` is -1."""
        return np.column_stack([self.s[:, :-1], sign * self.e])

    def squares(self, center_weight: float = 1.0) -> np.ndarray:
        """Return a few forms whose Σ(·)² rises as weight² × Σr² + Σ(s − e)² does."""
        width = self.s.shape[1]
        columns = np.column_stack([self.s[:, self.c], self.e]) / np.sqrt(len(self.e))
        # Rows of zeros keep the factor square when there are few observations.
        padded = np.pad(columns, [(0, columns.shape[1]), (0, 0)])
        reduced = np.asarray(np.linalg.qr(padded, mode="r"))
        left, sizes, right = np.linalg.svd(reduced[:, :-1], full_matrices=False)
        # Where the inputs cannot tell spreads apart, this prefers the smallest.
        curved = np.maximum(sizes, FLATTEST)
        forms = center_weight * np.eye(width - 1, width)
        forms[self.c, self.c] = curved[:, None] * right
        forms[self.c, -1] = -sizes / curved * (left.T @ reduced[:, -1])
        return forms

    def coefficients(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the centres and spreads at a point, in the data's own units."""
        centers = self.to_centers @ (self.start + self.unit * point[self.shift])
        spreads = np.where(point[self.c] > 10 * ROUNDING, point[self.c], 0)
        return centers, self.unit * spreads / self._scales


def _constant(columns: np.ndarray) -> np.ndarray:
    return np.ptp(columns, axis=0) <= ROUNDING * np.abs(columns).max(axis=0)
