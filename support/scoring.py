"""Scores for predictions, and intervals for the gap between a model and a baseline."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from support.evaluation.gaps import gap


class Interval(NamedTuple):
    """A mean with the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def regression_scores(actual: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Return R², RMSE, MAE, MAPE (per cent) and the correlation R.

    A score that the data leaves undefined is NaN: R² and R for a constant series,
    and MAPE when an actual value is zero.

    >>> from support.scoring import regression_scores
    >>> regression_scores([1, 2, 4], [2, 2, 2])["mape"]
    50.0
    """
    actual = np.asarray(actual, dtype=float)
    predicted = np.asarray(predicted, dtype=float)
    errors = np.abs(predicted - actual)
    squared = np.mean(errors**2)
    varies = np.ptp(actual) > 0
    both_vary = varies and np.ptp(predicted) > 0
    scores = {
        "r2": 1 - squared / actual.var() if varies else np.nan,
        "rmse": np.sqrt(squared),
        "mae": errors.mean(),
        "mape": 100 * np.mean(errors / np.abs(actual)) if actual.all() else np.nan,
        "r": np.corrcoef(actual, predicted)[0, 1] if both_vary else np.nan,
    }
    return {name: float(score) for name, score in scores.items()}


def class_scores(actual: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Return accuracy, and macro precision, recall and F1.

    The means run over the classes that occur or are predicted; a class that is never
    predicted has a precision of zero.

    >>> from support.scoring import class_scores
    >>> class_scores(["low", "low", "high"], ["low", "low", "low"])["recall"]
    0.5
    """
    from sklearn.metrics import precision_recall_fscore_support

    actual, predicted = np.asarray(actual), np.asarray(predicted)
    precision, recall, f1, _ = precision_recall_fscore_support(
        actual, predicted, average="macro", zero_division=0
    )
    return {
        "accuracy": float(np.mean(actual == predicted)),
        "precision": float(precision),
        "recall": float(recall),
        "f1": float(f1),
    }


def mean_interval(
    differences: ArrayLike,
    groups: ArrayLike | None = None,
    random_state: int | None = 0,
    draws: int = 2000,
) -> Interval:
    """Return the mean of paired differences with a 95% bootstrap interval.

    Rows that share a value in `groups`, such as one country's years, are not
    independent, so they are drawn together. One group gives no interval.

    >>> from support.scoring import mean_interval
    >>> mean_interval([0.5, 0.5, 0.5])
    Interval(mean=0.5, low=0.5, high=0.5)
    """
    return Interval(*gap(differences, groups, random_state, draws)[:3])
