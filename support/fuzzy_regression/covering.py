"""Rows that a fit has not seen, and a band that holds a stated share of them."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import check_is_fitted

from support.errors import InputError
from support.evaluation.copies import related_rows
from support.evaluation.folds import dealt_folds, later_folds, stages
from support.fuzzy_regression.estimator import FuzzyLinearRegression
from support.fuzzy_regression.triangular import Triangular, excess

FOLDS = 10
ENOUGH_ERRORS = 5000  # more would hardly move the margin, and each fold costs a fit


class CoveringBand(BaseEstimator):
    """A model's band, with both ends moved until it holds `coverage` of new rows.

    This is conformal prediction. A row's error is its `excess` over a band fitted
    without it. Of n such errors, the margin is the ⌈(n + 1) × coverage⌉-th smallest.
    It is negative if the model's own band holds more than was asked.

    Parameters
    ----------
    model : FuzzyLinearRegression
        The method and its level. It is copied, and need not be fitted.
    coverage : float, default 0.9
        The share of new rows whose whole range the band should hold.
    random_state : int, default 0
        Deals the rows into ten folds, when there are no periods.

    Attributes
    ----------
    model_ : FuzzyLinearRegression
        The model, fitted on all the rows.
    errors_ : array
        The held-out errors, in rising order. Copies of a row give one.
    most_coverage_ : float
        The most that n errors can promise: n / (n + 1).
    margin_ : float
        What is added to each side. It is infinite past `most_coverage_`.

    References
    ----------
    Barber, Candès, Ramdas and Tibshirani (2021). Predictive inference with the
    jackknife+. Annals of Statistics 49(1), 486–507. Ours is the plain cross-validated
    form, which has no exact guarantee.

    Examples
    --------
    Forty simulated ranges, and then the fitted and covering bands at x = 20:

    >>> import numpy as np
    >>> from support.fuzzy_regression import CoveringBand, FuzzyLinearRegression
    >>> X = np.arange(40.0)[:, None]
    >>> y = 2 * X[:, 0] + np.random.default_rng(0).normal(size=40)
    >>> band = CoveringBand(FuzzyLinearRegression("diamond")).fit(X, y, spread=3)
    >>> band.model_.predict_interval([[20]]).round(1)
    array([[36.9, 42.9]])
    >>> band.predict_interval([[20]]).round(1)
    array([[35.4, 44.4]])
    """

    def __init__(
        self, model: FuzzyLinearRegression, coverage: float = 0.9, random_state: int = 0
    ) -> None:
        self.model, self.coverage, self.random_state = model, coverage, random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        spread: ArrayLike | None = None,
        periods: ArrayLike | None = None,
        copies: np.ndarray | None = None,
    ) -> "CoveringBand":
        """Fit as the model does, and find the margin.

        With `periods`, one for each row, the errors are those of the later half of
        the rows, each predicted from earlier periods alone. `copies` gives one number
        to the copies of a row, or to the rows of one site. Such rows share a fold, and
        one of them, drawn at random, gives their error.
        """
        check_share("coverage", self.coverage)
        self.model_ = clone(self.model).fit(X, y, spread)
        X, seen = np.asarray(X, float), Triangular(y, 0 if spread is None else spread)
        times = pd.Series(np.zeros(len(X)) if periods is None else periods)
        if len(times) != len(X) or times.isna().any():
            raise InputError(f"Give a period for each of the {len(X):,} rows.")
        if copies is None:
            rows = np.c_[X, seen.center, seen.spread, times.factorize()[0]]
            copies = related_rows(pd.DataFrame(rows))
        errors: dict[int, float] = {}
        if times.nunique() > 1:
            folds = later_folds(times, FOLDS)[::-1]
        else:
            folds = dealt_folds(np.zeros(len(X)), copies, FOLDS, self.random_state)
        for learnt, held in folds:
            if len(learnt) > X.shape[1] + 1 and len(errors) < ENOUGH_ERRORS:
                held = np.random.default_rng(self.random_state).permutation(held)
                known = X[learnt], seen.center[learnt], seen.spread[learnt]
                band = clone(self.model).fit(*known).predict_fuzzy(X[held])
                errors |= dict(zip(copies[held], excess(seen[held], band), strict=True))
        self.errors_ = np.sort(list(errors.values()))
        self.most_coverage_ = len(errors) / (len(errors) + 1)
        self.margin_ = self._margin(self.coverage)
        return self

    def predict_interval(
        self, X: ArrayLike, coverage: float | None = None
    ) -> np.ndarray:
        """Return the low and high ends, of shape (n_rows, 2), for any `coverage`.

        They are infinite if the rows were too few to promise so much.
        """
        check_is_fitted(self)
        band = self.model_.predict_fuzzy(X)
        margin = self.margin_ if coverage is None else self._margin(coverage)
        reach = np.maximum(band.spread + margin, 0)
        return np.column_stack([band.center - reach, band.center + reach])

    def _margin(self, coverage: float) -> float:
        check_share("coverage", coverage)
        # The position is ⌈(n + 1) p⌉, and rounding must not turn exactly 9 into 10.
        rank = int(np.ceil((len(self.errors_) + 1) * coverage * (1 - 1e-12)))
        return float(np.append(self.errors_, np.inf)[rank - 1])


def hold_out(
    table: pd.DataFrame,
    period: str | None = None,
    share: float = 0.25,
    random_state: int | None = 0,
    copies: np.ndarray | None = None,
) -> np.ndarray:
    """Mark the rows to test on: the last `share` of the periods, and at least one.

    Without several periods, that share of the distinct rows is drawn at random. Copies
    of a row stay together, so that no test row has been fitted. `copies` numbers
    them alike, from 0, and may do so for the rows of one site.

    >>> import pandas as pd
    >>> from support.fuzzy_regression import hold_out
    >>> hold_out(pd.DataFrame({"year": [2003, 2001, 2002, 2003]}), "year")
    array([ True, False, False,  True])
    """
    check_share("holdout", share)
    if period and table[period].nunique() > 1:
        order = stages(table[period])
    else:
        copies = related_rows(table) if copies is None else copies
        shuffled = np.random.default_rng(random_state).permutation(copies.max() + 1)
        order = shuffled[copies]
    count = order.max() + 1
    return order >= count - max(1, round(share * count))


def check_share(name: str, share: float) -> None:
    """Refuse a setting that is not strictly between 0 and 1."""
    if not 0 < share < 1:
        raise InputError(f"{name} must lie between 0 and 1, not {share!r}.")
