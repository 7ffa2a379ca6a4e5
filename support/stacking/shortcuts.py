"""scikit-learn's own answers, several times sooner, for the slowest steps.

They use its private parts, as of the release that the project pins. The tests
hold each to the public call that it stands for.
"""

from copy import copy
from typing import TypeAlias

import numpy as np
from sklearn import clone
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC
from sklearn.tree._classes import DENSE_SPLITTERS
from sklearn.tree._criterion import Gini
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.multiclass import _ovr_decision_function

Forest: TypeAlias = RandomForestClassifier | ExtraTreesClassifier
LARGEST = np.iinfo(np.int32).max
BLOCK = 512  # the distances from this many rows fit in the processor's cache


def grow_forest(model: Forest, numbers: np.ndarray, ranks: np.ndarray) -> Forest:
    """Do as ``clone(model).fit(numbers, ranks)``, for the two forests of the ensemble.

    Checking a small tree's input costs more than growing it, so only the first tree is
    fitted in the usual way. The others are copies of it with branches of their own.
    """
    forest = clone(model).set_params(n_estimators=1).fit(numbers, ranks)
    forest.n_estimators, first = model.n_estimators, forest.estimators_[0]
    numbers, targets = numbers.astype(np.float32), ranks[:, None].astype(float)
    levels, leaf = np.array([forest.n_classes_], np.intp), forest.min_samples_leaf
    weights, state = forest._sample_weight, np.random.RandomState()
    chances, splitter = weights / weights.sum(), DENSE_SPLITTERS[first.splitter]
    seeds = check_random_state(model.random_state)
    for seed in seeds.randint(LARGEST, size=model.n_estimators)[1:].tolist():
        if forest.bootstrap:
            state.seed(seed)
            drawn = state.choice(len(ranks), forest._n_samples_bootstrap, p=chances)
            weights = np.bincount(drawn, minlength=len(ranks)).astype(float)
        state.seed(seed)
        splits = splitter(Gini(1, levels), first.max_features_, leaf, 0, state, None)
        builder = DepthFirstTreeBuilder(splits, 2 * leaf, leaf, 0, LARGEST, 0)
        tree = copy(first)
        tree.random_state, tree.tree_ = seed, Tree(numbers.shape[1], levels, 1)
        builder.build(tree.tree_, numbers, targets, weights)
        forest.estimators_.append(tree)
    return forest


def forest_shares(forest: Forest, numbers: np.ndarray) -> np.ndarray:
    """Do as ``forest.predict_proba(numbers)``."""
    numbers = np.ascontiguousarray(numbers, np.float32)
    return np.divide(sum(tree.tree_.predict(numbers) for tree in forest), len(forest))


def rbf_margins(svm: SVC, numbers: np.ndarray) -> np.ndarray:
    """Do as ``svm.decision_function(numbers)``, by matrix products."""
    # Each pair of levels has a contest, in which only their support vectors count.
    levels = len(svm.classes_)
    first, second = np.triu_indices(levels, 1)
    owner, dual = np.repeat(range(levels), svm.n_support_)[:, None], svm.dual_coef_.T
    says = dual[:, second - 1] * (owner == first) + dual[:, first] * (owner == second)
    blocks = [
        rbf_kernel(numbers[rows], svm.support_vectors_, svm._gamma) @ says
        for rows in gen_batches(len(numbers), BLOCK)
    ]
    leads = np.vstack(blocks) + svm.intercept_
    if levels == 2:
        return leads.ravel()
    return _ovr_decision_function(leads < 0, -leads, levels)
