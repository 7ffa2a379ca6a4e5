"""The base learners, the settings to try for each, and their scores."""

import warnings
from typing import Any

import numpy as np
from scipy.stats import loguniform, randint, uniform
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.model_selection import ParameterSampler
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from support.stacking.shortcuts import Forest, forest_shares, grow_forest, rbf_margins

FOREST = "balanced forest"
PAPER_LEARNERS = ["KNN", "CART", "LDA", "naive Bayes", "SVM", "tuned RBF SVM"]
ALL_LEARNERS = [*PAPER_LEARNERS, FOREST, "extra trees"]
TREES = 100
SAMPLE_ROWS = 3000  # KNN and the SVMs slow with the square of their rows
FOREST_ROWS = 20_000  # the forests learn from about this many
TREE_ROWS = 5000  # each tree of a forest draws at most this many


def candidates(
    name: str, search: int, shape: tuple[int, int], random_state: int | None
) -> tuple[BaseEstimator, list[dict[str, Any]]]:
    """Return a learner and the settings to try: its usual ones, then random draws.

    `shape` is that of the smallest table that it will be trained on.
    """
    rows, features = shape
    forest = {"class_weight": "balanced", "random_state": random_state}
    models = {
        "KNN": KNeighborsClassifier(min(5, rows)),
        "CART": DecisionTreeClassifier(random_state=random_state),
        "LDA": LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.01),
        "naive Bayes": GaussianNB(),
        "SVM": SVC(),
        "tuned RBF SVM": SVC(),
        FOREST: RandomForestClassifier(TREES, **forest),
        "extra trees": ExtraTreesClassifier(
            TREES, min_samples_leaf=2, max_features=0.5, **forest
        ),
    }
    neighbours = randint(1, min(30, rows) + 1)
    gamma = loguniform(0.03 / features, 3 / features)
    spaces = {
        "KNN": {"n_neighbors": neighbours, "weights": ["uniform", "distance"]},
        "CART": {"max_depth": randint(2, 13), "min_samples_leaf": randint(1, 21)},
        "LDA": {"shrinkage": uniform(0, 1)},
        "naive Bayes": {"var_smoothing": loguniform(1e-4, 1)},
        "tuned RBF SVM": {"C": loguniform(0.3, 100), "gamma": gamma},
    }
    if name not in spaces:
        return models[name], [{}]
    draws = ParameterSampler(spaces[name], search - 1, random_state=random_state)
    return models[name], [{}, *draws]


def fit(model: BaseEstimator, numbers: np.ndarray, ranks: np.ndarray) -> BaseEstimator:
    """Return a fitted copy of one of the `candidates`."""
    grow = grow_forest if isinstance(model, Forest) else plain_fit
    return grow(model, numbers, ranks)


def plain_fit(
    model: BaseEstimator, numbers: np.ndarray, ranks: np.ndarray
) -> BaseEstimator:
    """Return a fitted copy of any learner."""
    with warnings.catch_warnings():
        # A level with one row adds no spread to LDA's pooled covariance, rightly.
        warnings.filterwarnings("ignore", "Only one sample available")
        return clone(model).fit(numbers, ranks)


def level_scores(model: BaseEstimator, numbers: np.ndarray) -> np.ndarray:
    """Return a score for each row and level: a probability, or an SVM's margin."""
    if isinstance(model, Forest):
        return forest_shares(model, numbers)
    if hasattr(model, "predict_proba"):
        return model.predict_proba(numbers)
    rbf = model.kernel == "rbf"
    margins = rbf_margins(model, numbers) if rbf else model.decision_function(numbers)
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
