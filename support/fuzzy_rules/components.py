"""Principal components of the indicators' correlation matrix (Eq. 4-9)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from support.fuzzy_rules.labels import varies


class Components:
    """The leading components of `X`, of shape (n_rows, ..., n_indicators).

    Any axes in the middle hold separate tables, as a back-test fits thousands of small
    ones. A table that keeps fewer components than another has scores of zero for the
    rest. The tests compare this with scikit-learn's PCA, which takes a single table.
    """

    def __init__(self, X: np.ndarray, min_variance: float) -> None:
        self.mean, self.min_variance = X.mean(axis=0), min_variance
        # Dividing by infinity takes a constant column out of every score.
        moving = varies(X.min(axis=0), X.max(axis=0))
        self.scale = np.where(moving, X.std(axis=0), np.inf)
        standard = np.moveaxis((X - self.mean) / self.scale, 0, -2)
        if len(X) >= X.shape[-1]:
            _, values, vectors = np.linalg.svd(standard.mT @ standard, hermitian=True)
        else:  # The same eigenvectors, without the large correlation matrix.
            _, roots, vectors = np.linalg.svd(standard, full_matrices=False)
            values = roots**2
        self.columns = _eigen_columns(values / len(X), min_variance)
        self.n_kept = self.columns["kept"].sum(axis=-1)
        vectors = vectors * self.columns["kept"][..., None]
        vectors = vectors[..., : self.n_kept.max(), :]
        # An eigenvector's sign is arbitrary: make its largest entry positive.
        largest = np.abs(vectors).round(9).argmax(axis=-1, keepdims=True)
        self.vectors = (vectors * np.sign(np.take_along_axis(vectors, largest, -1))).mT

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Return Eq. 9's scores, of shape (n_rows, ..., n_kept)."""
        weights = self.vectors / self.scale[..., None]
        return np.moveaxis(np.moveaxis(X - self.mean, 0, -2) @ weights, -2, 0)


def component_names(count: int) -> list[str]:
    """Return PC1, PC2 and so on."""
    return [f"PC{number + 1}" for number in range(count)]


def eigen_table(eigenvalues: ArrayLike, min_variance: float = 0.9) -> pd.DataFrame:
    """Lay eigenvalues out as the paper's Table 2, with the cut of Eq. 8.

    Parameters
    ----------
    eigenvalues : array-like of shape (n_components,)
        In falling order.
    min_variance : float
        Components are kept until their cumulative contribution reaches this share.

    Examples
    --------
    >>> eigen_table([3.0, 0.8, 0.2]).reset_index()
      component  eigenvalue  contribution  cumulative   kept
    0       PC1         3.0          0.75        0.75   True
    1       PC2         0.8          0.20        0.95   True
    2       PC3         0.2          0.05        1.00  False
    """
    table = pd.DataFrame(_eigen_columns(np.asarray(eigenvalues, float), min_variance))
    return table.set_axis(pd.Index(component_names(len(table)), name="component"))


def _eigen_columns(values: np.ndarray, min_variance: float) -> dict[str, np.ndarray]:
    total = values.sum(axis=-1, keepdims=True)
    shares = values / np.where(total, total, 1)
    # The margin stops a cut at 100% from keeping components of rounding noise.
    short = (shares.cumsum(axis=-1) < min_variance - 1e-12) & (total > 0)
    return {
        "eigenvalue": values,
        "contribution": shares,
        "cumulative": shares.cumsum(axis=-1),
        "kept": np.arange(values.shape[-1]) <= short.sum(axis=-1, keepdims=True),
    }
