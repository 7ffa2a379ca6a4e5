"""A grid search that picks what `GridSearchCV` would, with far fewer fits."""

import numpy as np
from sklearn.model_selection import ParameterGrid
from sklearn.preprocessing import MinMaxScaler

from support.dea.learning.models import Grid, Model, Settings
from support.evaluation.folds import Fold


def search(
    model: Model,
    grid: Grid,
    X: np.ndarray,
    y: np.ndarray,
    folds: list[Fold],
    random_state: int | None = 0,
) -> Settings:
    """Return the settings with the least mean squared error over the folds.

    A candidate's total is the sum, over the folds, of mean((ŷ − y)²) on held-out rows.
    Min-max scaling is fitted inside each fold. Two short cuts save time, and neither
    can change the winner:

    - The first 50 trees of a 200-tree ensemble are the 50-tree ensemble, so one fit
      serves every size.
    - Errors only add up, so a candidate is dropped once its total over some folds
      passes the best total over all of them. The hardest folds go first.

    Parameters
    ----------
    model, grid
        An entry of `MODELS`, and the values to try for each setting.
    X, y
        Features, of shape (rows, features), and scores, of shape (rows,).
    folds
        Pairs of row positions: those to learn from, and those to predict.

    References
    ----------
    Zhang, Xiao and Niu (2022). DEA and machine learning for performance prediction.
    *Mathematics* 10(10), 1776, section 4.6 and Fig. 3.

    Examples
    --------
    >>> import numpy as np
    >>> from support.dea.learning import MODELS, search
    >>> x, rows = np.arange(8.0), np.arange(8)
    >>> halves = [(rows[::2], rows[1::2]), (rows[1::2], rows[::2])]
    >>> line = MODELS["Linear regression"]
    >>> search(line, line.book, x[:, None], 5 + x, halves)
    {'fit_intercept': True}
    """
    candidates = list(ParameterGrid(grid))
    stage = model.stage if "n_estimators" in grid else None
    families: dict[str, list[int]] = {}  # the candidates that one fit can serve
    for at, settings in enumerate(candidates):
        shared = settings | {"n_estimators": None} if stage else settings
        families.setdefault(repr(shared), []).append(at)
    scaled = [MinMaxScaler().fit(X[seen]).transform(X) for seen, _ in folds]
    errors = np.zeros((len(candidates), len(folds)))

    def score(family: list[int], fold: int) -> None:
        (seen, held), features = folds[fold], scaled[fold]
        sizes = [candidates[at].get("n_estimators", 0) for at in family]
        largest = candidates[family[np.argmax(sizes)]]
        fitted = model.fit(largest, features[seen], y[seen], random_state)
        if stage:
            predictions = [stage(fitted, features[held], size) for size in sizes]
        else:
            predictions = [fitted.predict(features[held])]
        errors[family, fold] = np.mean((np.array(predictions) - y[held]) ** 2, axis=1)

    for family in families.values():
        score(family, 0)
    totals = np.full(len(candidates), np.inf)
    # The most promising go first, to set a total that the rest soon pass.
    for family in sorted(families.values(), key=lambda each: errors[each, 0].min()):
        hardest_first = 1 + np.argsort(-errors[totals.argmin(), 1:])
        for fold in hardest_first:
            if errors[family].sum(axis=1).min() > totals.min():
                break
            score(family, fold)
        else:
            totals[family] = errors[family].sum(axis=1)
    # A tie goes to the earliest candidate, as in GridSearchCV.
    return candidates[totals.argmin()]
