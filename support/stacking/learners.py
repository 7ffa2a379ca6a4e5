"""The base learners, the settings to try for each, and their scores."""

import warnings
from typing import Any

import numpy as np
from scipy.stats import loguniform, randint, uniform
from sklearn.base import BaseEstimator, clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import ParameterSampler
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils import gen_batches

FOREST = "balanced forest"
# The last is our guess at the paper's WETPR-SVM, which it does not define.
PAPER_LEARNERS = ["KNN", "CART", "LDA", "naive Bayes", "SVM", "tuned RBF SVM"]
ALL_LEARNERS = [*PAPER_LEARNERS, FOREST, "extra trees"]
TREES = 100
SAMPLE_ROWS = 3000  # KNN and the SVMs slow with the square of their rows
FOREST_ROWS = 20_000  # the forests learn from about this many
TREE_ROWS = 5000  # each tree of a forest draws at most this many
BLOCK = 512  # the distances from this many rows fit in the processor's cache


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
    """Return a fitted copy of a learner."""
    model = clone(model)
    if isinstance(model, SVC) and model.gamma == "scale":
        # `rbf_margins` needs the number that this word stands for.
        model.set_params(gamma=1 / (numbers.shape[1] * numbers.var() or 1))
    with warnings.catch_warnings():
        # A level with one row adds no spread to LDA's pooled covariance, rightly.
        warnings.filterwarnings("ignore", "Only one sample available")
        return model.fit(numbers, ranks)


def level_scores(model: BaseEstimator, numbers: np.ndarray) -> np.ndarray:
    """Return a score for each row and level: a probability, or an SVM's margin."""
    if isinstance(model, RandomForestClassifier | ExtraTreesClassifier):
        # The forest's own call costs more to hand out its trees than to ask them.
        rows, trees = numbers.astype(np.float32), model.estimators_
        total = sum(tree.predict_proba(rows, check_input=False) for tree in trees)
        return np.divide(total, len(trees))
    if hasattr(model, "predict_proba"):
        return model.predict_proba(numbers)
    rbf = model.kernel == "rbf"
    margins = rbf_margins(model, numbers) if rbf else model.decision_function(numbers)
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins


def rbf_margins(svm: SVC, numbers: np.ndarray) -> np.ndarray:
    """Do as ``svm.decision_function(numbers)``, several times sooner.

    Each pair of levels has a contest, among the support vectors x_i of those two::

        lead(x) = b + sum_i a_i exp(-gamma |x - x_i|^2)

    A level's margin is the contests that it wins, plus up to a third for its leads.
    """
    levels = len(svm.classes_)
    first, second = np.triu_indices(levels, 1)
    owner, dual = np.repeat(range(levels), svm.n_support_)[:, None], svm.dual_coef_.T
    a = dual[:, second - 1] * (owner == first) + dual[:, first] * (owner == second)
    sums = [
        rbf_kernel(numbers[rows], svm.support_vectors_, svm.gamma) @ a
        for rows in gen_batches(len(numbers), BLOCK)
    ]
    leads = svm.intercept_ + np.vstack(sums)
    if levels == 2:
        return leads.ravel()
    is_first, is_second = np.eye(levels)[first], np.eye(levels)[second]
    wins = (leads >= 0) @ is_first + (leads < 0) @ is_second
    total = leads @ (is_first - is_second)
    return wins + total / (3 * (np.abs(total) + 1))
