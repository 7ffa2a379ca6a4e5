"""Sets the methods beside each other, and beside ordinary least squares."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import t as student

from support.errors import InputError
from support.fuzzy_regression._problem import Problem
from support.fuzzy_regression.covering import check_share
from support.fuzzy_regression.estimator import FuzzyLinearRegression
from support.fuzzy_regression.triangular import Triangular, kim_bishu_error


def band_scores(observed: Triangular, fitted: Triangular) -> dict[str, float]:
    """Score a band at its full width, which is its cut at h = 0.

    Returns
    -------
    dict
        `centers_inside` and `ranges_inside`, as shares of the rows; the mean `width`;
        `mae`, the centres' mean absolute error; and `error`, Kim and Bishu's, summed
        over the rows, which is NaN if any observation is crisp.

    Examples
    --------
    >>> from support.fuzzy_regression import Triangular, band_scores
    >>> band_scores(Triangular([1, 5], 1), Triangular([1, 2], 2))["centers_inside"]
    0.5
    """
    miss = np.abs(observed.center - fitted.center)
    # An optimal band touches some rows, and rounding must not count them as outside.
    reach = (1 + 1e-7) * fitted.spread + 1e-13 * np.abs(observed.center).max()
    return {
        "centers_inside": float(np.mean(miss <= reach)),
        "ranges_inside": float(np.mean(miss + observed.spread <= reach)),
        "width": float(2 * fitted.spread.mean()),
        "mae": float(miss.mean()),
        "error": float(kim_bishu_error(observed, fitted).sum()),
    }


def compare(
    models: Mapping[str, FuzzyLinearRegression], X: ArrayLike, observed: Triangular
) -> pd.DataFrame:
    """Return a row for each fitted model, with its `h` and its `band_scores` on X."""
    rows = {
        name: {"h": model.h_} | band_scores(observed, model.predict_fuzzy(X))
        for name, model in models.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")


def ordinary_interval(
    X: ArrayLike, observed: Triangular, new_X: ArrayLike, level: float = 0.95
) -> Triangular:
    """Return the prediction intervals of least squares, as a middle and a half-width.

    For crisp outputs this is the textbook interval, from Student's t. For ranges we
    fit each end apart, and go from the bottom of the low end's interval to the top of
    the high end's. Each end then has a chance of (1 − level) / 2 of falling outside,
    if its errors are independent and normal with one variance.

    Parameters
    ----------
    X, new_X : array of shape (n_rows, n_features)
        The inputs to fit on, and those to predict for.
    observed : Triangular
        The outputs of X's rows.

    Examples
    --------
    >>> from support.fuzzy_regression import Triangular, ordinary_interval
    >>> ordinary_interval([[0], [1], [2], [3]], Triangular([0, 2, 1, 3]), [[4]]).center
    array([3.5])
    """
    check_share("level", level)
    X, new_X = np.asarray(X, dtype=float), np.asarray(new_X, dtype=float)
    new_rows, ends = np.column_stack([np.ones(len(new_X)), new_X]), []
    for side, end in zip([-1, 1], observed.cut(0), strict=True):
        problem = Problem(X, end, np.zeros(len(end)))
        freedom = len(X) - problem.rank
        if freedom < 1:
            fault = f"A prediction interval needs more than {problem.rank} rows here."
            raise InputError(f"{fault} Add rows, or use fewer inputs.")
        blends = new_rows @ problem.to_centers
        leverage = (blends**2).sum(axis=1) / len(X)
        sigma = problem.unit * np.linalg.norm(problem.r[:, -1]) / np.sqrt(freedom)
        margin = student.ppf((1 + level) / 2, freedom) * sigma * np.sqrt(1 + leverage)
        ends.append(blends @ problem.start + side * margin)
    # Far from the data the two ends' lines can cross.
    return Triangular.from_range(np.minimum(*ends), np.maximum(*ends))
