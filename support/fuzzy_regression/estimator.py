"""The scikit-learn estimator for every method."""

from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from support.errors import InputError, one_of
from support.fuzzy_regression._problem import Problem
from support.fuzzy_regression.methods import METHODS, optimal_k
from support.fuzzy_regression.triangular import Triangular, refuse

HIGHEST_H = 0.9999  # spreads grow as 1 / (1 - h), and past this they swamp the solver
# Blanks pass scikit-learn's check, so that our own message can name their rows.
AS_FLOATS = {"dtype": float, "order": "F", "ensure_all_finite": False}
UNSETTLED = "The data cannot settle h, as with crisp outputs, so it stays at {h:g}."
NOT_UNIQUE = "An input is constant or a blend of the others, so other fits are as good."


class FuzzyLinearRegression(RegressorMixin, BaseEstimator):
    """Linear regression whose coefficients are triangular fuzzy numbers.

    For inputs x, with a leading 1, the prediction has the centre ``centers_ @ x`` and
    the spread ``spreads_ @ abs(x)``. So rescaling an input changes no prediction, but
    moving its zero does.

    Tied optima go to the least Σr² + Σ(s − e)², where r is a row's residual, s its
    fitted spread and e its observed one. Before that, ``"shakouri_nadimi"`` prefers
    the least Σ|s − e| and then the largest h.

    Parameters
    ----------
    method : str, default "tanaka"
        ``"tanaka"`` (the Min problem), ``"tanaka_max"``, ``"conjunction"``,
        ``"diamond"``, ``"savic_pedrycz"``, ``"kim_bishu"``, ``"modarres"``, or
        ``"shakouri_nadimi"``, which is our reconstruction of the paper's method.
    h : float, default 0.0
        The level at which fitted and observed cuts are compared, from 0 to 0.9999.
        ``"shakouri_nadimi"`` finds its own, but for crisp outputs or an exact fit.

    Attributes
    ----------
    centers_ : array of shape (n_features + 1,)
        The coefficients' centres, intercept first.
    spreads_ : array of shape (n_features + 1,)
        Their spreads, none of which is negative.
    h_ : float
        The level of the fit.
    objective_ : float
        The method's objective at the fit: Σs, Z, or its sum of squares.
    notes_ : list of str
        What a reader of the fit should know, such as that h could not be found.

    References
    ----------
    Shakouri and Nadimi (2009). A novel fuzzy linear regression model based on a
    non-equality possibility index and optimum uncertainty. Applied Soft Computing 9(2),
    590–598. The file ``methods.py`` states each method's program above its code.

    Examples
    --------
    The paper's Example 1:

    >>> from support.fuzzy_regression import FuzzyLinearRegression
    >>> X = [[1], [2], [3], [4], [5]]
    >>> y, e = [8.0, 6.4, 9.5, 13.5, 13.0], [1.8, 2.2, 2.6, 2.6, 2.4]
    >>> model = FuzzyLinearRegression("shakouri_nadimi").fit(X, y, spread=e)
    >>> model.centers_.round(3), model.spreads_.round(3), round(model.h_, 4)
    (array([5.094, 1.581]), array([2.067, 0.067]), 0.5781)
    >>> model.predict_interval([[6]], h=0).round(2)
    array([[12.11, 17.05]])
    """

    centers_: np.ndarray
    spreads_: np.ndarray
    h_: float

    def __init__(self, method: str = "tanaka", h: float = 0.0) -> None:
        self.method, self.h = method, h

    def fit(self, X: ArrayLike, y: ArrayLike, spread: ArrayLike | None = None) -> Self:
        """Fit to inputs X (n_rows, n_features) and output centres y (n_rows,).

        `spread` is one number or one for each row, in the unit of y. Without it the
        outputs are crisp. An InputError explains a Max problem that has no solution.
        """
        name = one_of("method", self.method, list(METHODS))
        if not isinstance(self.h, Real) or not 0 <= float(self.h) <= HIGHEST_H:
            raise InputError(f"h must be from 0 to {HIGHEST_H}, not {self.h!r}.")
        if isinstance(y, pd.Series):
            refuse(y.isna().to_numpy(), y, "The centre is NaN")
        inputs, centers = validate_data(self, X, y, y_numeric=True, **AS_FLOATS)
        _refuse_blanks(inputs, X)
        if spread is not None and np.shape(spread) not in [(), centers.shape]:
            remedy = f"Give one number, or one for each of the {len(centers):,} rows."
            raise InputError(f"spread has the shape {np.shape(spread)}. {remedy}")
        observed = Triangular(centers, 0.0 if spread is None else spread)
        problem = Problem(inputs, observed.center, observed.spread)

        self.h_, self.notes_ = float(self.h), []
        k = 1 - self.h_
        if name == "shakouri_nadimi":
            if found := optimal_k(problem):
                k, self.h_ = found, 1 - found
            else:
                self.notes_.append(UNSETTLED.format(h=self.h_))
        if problem.rank <= inputs.shape[1]:
            self.notes_.append(NOT_UNIQUE)
        point = METHODS[name].solve(problem, k)
        self.centers_, self.spreads_ = problem.coefficients(point)
        r, s = problem.unit * (problem.r @ point), problem.unit * (problem.s @ point)
        self.objective_ = float(METHODS[name].objective(r, s, observed.spread, k).sum())
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the predicted centres, of shape (n_rows,)."""
        return self.predict_fuzzy(X).center

    def predict_spread(self, X: ArrayLike) -> np.ndarray:
        """Return the predicted spreads, of shape (n_rows,)."""
        return self.predict_fuzzy(X).spread

    def predict_interval(self, X: ArrayLike, h: float | None = None) -> np.ndarray:
        """Return the low and high ends of the h-cuts, of shape (n_rows, 2).

        The level is `h_` unless given. It is no probability: 0 gives the widest cut.
        """
        return np.column_stack(self.predict_fuzzy(X).cut(self.h_ if h is None else h))

    def predict_fuzzy(self, X: ArrayLike) -> Triangular:
        """Return the predictions as fuzzy numbers: Ŷ = (a·x, c·abs(x))."""
        check_is_fitted(self)
        inputs = validate_data(self, X, reset=False, **AS_FLOATS)
        _refuse_blanks(inputs, X)
        a, c = self.centers_, self.spreads_
        return Triangular(a[0] + inputs @ a[1:], c[0] + np.abs(inputs) @ c[1:])

    def coefficients(self) -> pd.DataFrame:
        """Return the `center` and `spread` of each term, intercept first."""
        check_is_fitted(self)
        numbered = [f"x{place}" for place in range(self.n_features_in_)]
        terms = ["intercept", *getattr(self, "feature_names_in_", numbered)]
        parts = {"center": self.centers_, "spread": self.spreads_}
        return pd.DataFrame(parts, pd.Index(terms, name="term"))


def _refuse_blanks(inputs: np.ndarray, given: ArrayLike) -> None:
    wrong = ~np.isfinite(inputs)
    if wrong.any():
        place = wrong.any(axis=0).argmax()
        table = given if isinstance(given, pd.DataFrame) else pd.DataFrame(inputs)
        refuse(wrong[:, place], table.iloc[:, place], "An input is NaN or infinite")
