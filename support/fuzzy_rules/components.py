"""Principal components of the indicators' correlation matrix (Eq. 4-9)."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from support.fuzzy_rules.labels import varies

EIGEN_COLUMNS = ["eigenvalue", "contribution", "cumulative", "kept"]


class Components:
    """The leading components of `X`, of shape (n_rows, n_indicators).

    The tests compare them with those of scikit-learn's PCA. Any axes between the two
    hold a stack of tables. Each keeps its own `count`, and scores zero on the rest.

    References
    ----------
    The paper, Section 4.1: https://doi.org/10.3233/JIFS-182628
    """

    def __init__(self, X: np.ndarray, min_variance: float) -> None:
        self.min_variance = min_variance
        # Eq. 5. Dividing by infinity takes a constant column out of every score.
        moving = varies(X.min(axis=0), X.max(axis=0))
        self.mean, self.s = X.mean(axis=0), np.where(moving, X.std(axis=0), np.inf)
        self.eigenvalues, U = eigen(np.moveaxis((X - self.mean) / self.s, 0, -2))
        kept = needed(self.eigenvalues, min_variance)
        self.count = kept.sum(axis=-1)
        self.U = (U * kept[..., None, :])[..., : self.count.max()]

    def scores(self, X: np.ndarray) -> np.ndarray:
        """Return each row's score on each kept component j.

        Eq. 9:  z_j = Σ_k u_jk (x_k − mean_k) / s_k
        """
        centred = np.moveaxis(X - self.mean, 0, -2)
        return np.moveaxis(centred @ (self.U / self.s[..., None]), -2, 0)


def eigen(Z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues λ, largest first, and the eigenvectors u as columns.

    `Z` holds T rows of M standardised indicators.

    Eq. 4:  R = Zᵀ Z / T, the matrix of correlations
    Eq. 7:  R u_j = λ_j u_j
    """
    T, M = Z.shape[-2:]
    if T >= M:
        R = Z.mT @ Z / T
        U, eigenvalues, _ = np.linalg.svd(R, hermitian=True)
    else:  # The same result, without the large matrix R.
        U, roots, _ = np.linalg.svd(Z.mT, full_matrices=False)
        eigenvalues = roots**2 / T
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    largest = np.abs(U).round(9).argmax(axis=-2, keepdims=True)
    return eigenvalues, U * np.sign(np.take_along_axis(U, largest, axis=-2))


def needed(eigenvalues: np.ndarray, min_variance: float) -> np.ndarray:
    """Mark the fewest components whose ACR reaches `min_variance`.

    Eq. 8:  ACR = (λ_1 + ... + λ_M') / (λ_1 + ... + λ_M)
    """
    total = eigenvalues.sum(axis=-1, keepdims=True)
    # The margin stops a cut at 100% from keeping components of rounding noise.
    short = eigenvalues.cumsum(axis=-1) < (min_variance - 1e-12) * total
    return np.arange(eigenvalues.shape[-1]) <= short.sum(axis=-1, keepdims=True)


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
    >>> from support.fuzzy_rules import eigen_table
    >>> eigen_table([3.0, 0.8, 0.2]).reset_index()
      component  eigenvalue  contribution  cumulative   kept
    0       PC1         3.0          0.75        0.75   True
    1       PC2         0.8          0.20        0.95   True
    2       PC3         0.2          0.05        1.00  False
    """
    values = np.asarray(eigenvalues, float)
    names = pd.Index(component_names(len(values)), name="component")
    columns = eigen_columns(values, min_variance)
    return pd.DataFrame(dict(zip(EIGEN_COLUMNS, columns, strict=True)), names)


def eigen_columns(eigenvalues: np.ndarray, min_variance: float) -> list[np.ndarray]:
    """Return the values of the `EIGEN_COLUMNS`."""
    shares = eigenvalues / (eigenvalues.sum() or 1)
    return [eigenvalues, shares, shares.cumsum(), needed(eigenvalues, min_variance)]
