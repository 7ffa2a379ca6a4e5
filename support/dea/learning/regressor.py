"""One of the eleven models as an estimator that scales, searches and fits."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.model_selection import GroupKFold, KFold
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from support.dea.learning.models import MODELS, Grid, Model, Settings
from support.dea.learning.search import search
from support.errors import InputError, one_of
from support.evaluation.folds import Fold, sample

FOLDS = 5
MOST_SEARCH_ROWS = 1000
MOST_COSTLY_ROWS = 4000
COSTLY = ["SVR", "Neural network", "Random forest", "GBDT", "AdaBoost", "Bagging"]


@dataclass(eq=False, repr=False)
class TunedRegressor(RegressorMixin, BaseEstimator):
    """A model whose settings come from a joint five-fold grid search (section 4.6).

    The search uses a random sample of 1,000 rows if there are more, and the final fit
    of a costly model uses 4,000.

    Parameters
    ----------
    model : str
        A name in `MODELS`.
    grid : {"quick", "book", "full"} or dict
        One of the model's grids, or a list of values for each setting.
    random_state : int or None
        Seeds the folds, the samples and the model.

    Attributes
    ----------
    settings_ : dict
        The winning settings.
    regressor_ : estimator
        The library's model, fitted on min-max scaled features.

    References
    ----------
    Zhang, Xiao and Niu (2022). DEA and machine learning for performance prediction.
    *Mathematics* 10(10), 1776, section 4.6 and Fig. 3.

    Examples
    --------
    >>> from support.dea.learning import TunedRegressor
    >>> X, y = [[x] for x in range(10)], [0.5 + 0.05 * x for x in range(10)]
    >>> line = TunedRegressor("Linear regression").fit(X, y)
    >>> line.settings_, line.predict([[4]]).round(2).tolist()
    ({'fit_intercept': True}, [0.7])
    """

    model: str = "XGBoost"
    grid: str | Grid = "book"
    random_state: int | None = 0

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Search and fit. Rows that share a value in `groups` stay in one fold."""
        features, scores = validate_data(
            self, X, y, dtype=float, y_numeric=True, ensure_min_samples=2
        )
        name = one_of("model", self.model, list(MODELS))
        model, seed = MODELS[name], self.random_state
        # MinMaxScaler takes a range below 1e-15 for a constant, and a ratio of large
        # amounts can be that small. Dividing by a power of two changes no digit.
        self.magnitudes_ = 2.0 ** np.frexp(np.abs(features).max(axis=0))[1]
        features = features / self.magnitudes_
        self.settings_ = self._tune(model, features, scores, groups)

        most = MOST_COSTLY_ROWS if name in COSTLY else None
        rows = sample(len(scores), most, seed)
        self.scaler_ = MinMaxScaler().fit(features[rows])
        scaled = self.scaler_.transform(features[rows])
        self.regressor_ = model.fit(self.settings_, scaled, scores[rows], seed)
        return self

    def _tune(
        self, model: Model, X: np.ndarray, y: np.ndarray, groups: ArrayLike | None
    ) -> Settings:
        grid = model.grid(self.grid) if isinstance(self.grid, str) else self.grid
        if all(len(values) == 1 for values in grid.values()):
            return {name: values[0] for name, values in grid.items()}
        rows = sample(len(y), MOST_SEARCH_ROWS, self.random_state)
        labels = None if groups is None else np.asarray(groups)[rows]
        folds = make_folds(len(rows), labels, self.random_state)
        return search(model, grid, X[rows], y[rows], folds, self.random_state)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return a prediction for each row of `X`, of shape (rows,)."""
        check_is_fitted(self)
        features = validate_data(self, X, dtype=float, reset=False) / self.magnitudes_
        # LightGBM's wrapper warns about column names that it made up itself.
        predictor = getattr(self.regressor_, "booster_", self.regressor_)
        return predictor.predict(self.scaler_.transform(features)).astype(float)

    def settled(self) -> Self:
        """Return an unfitted copy that keeps the winning settings, with no search."""
        check_is_fitted(self)
        grid = {name: [value] for name, value in self.settings_.items()}
        return clone(self).set_params(grid=grid)


def make_folds(
    count: int, groups: ArrayLike | None = None, random_state: int | None = 0
) -> list[Fold]:
    """Deal `count` rows into five folds at random, keeping each group whole.

    With fewer than five groups, each is a fold.

    >>> from support.dea.learning import make_folds
    >>> sorted(held.tolist() for _, held in make_folds(4, ["a", "b", "a", "b"]))
    [[0, 2], [1, 3]]
    """
    parts = count if groups is None else len(np.unique(groups))
    if parts < 2:
        raise InputError(
            "The folds need at least two groups of rows, and there is one. "
            "Add periods, or set folds to 'unit' or 'row'."
        )
    kind = KFold if groups is None else GroupKFold
    splitter = kind(min(FOLDS, parts), shuffle=True, random_state=random_state)
    return list(splitter.split(np.empty(count), groups=groups))
