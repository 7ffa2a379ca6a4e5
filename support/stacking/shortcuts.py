"""scikit-learn's own answers, several times sooner, for the slowest steps.

They use its private parts, as of the release that the project pins. The tests
hold each to the public call that it stands for.
"""

from copy import copy
from typing import TypeAlias

import numpy as np
from sklearn import clone, config_context
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import KNNImputer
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


def fill_blanks(imputer: KNNImputer, numbers: np.ndarray) -> np.ndarray:
    """Do as ``imputer.transform(numbers)``, which is called if donors tie."""
    donors, count, filled = imputer._fit_X, imputer.n_neighbors, numbers.copy()
    blank, has, theirs = np.isnan(numbers), ~np.isnan(donors), np.nan_to_num(donors)
    # Over the columns that two rows share, (x - y)² sums to one product of matrices.
    terms = np.hstack([has, -2 * theirs, theirs**2]).T
    gappy = np.flatnonzero(blank.any(axis=1))
    for rows in np.array_split(gappy, 1 + len(gappy) // BLOCK):
        ours, known = np.nan_to_num(numbers[rows]), 1.0 - blank[rows]
        distances = np.hstack([ours**2, ours, known]) @ terms
        with np.errstate(invalid="ignore"):  # rows that share no column get NaN
            distances /= known @ has.T
        for at in np.flatnonzero(blank[rows].any(axis=0) & (has.sum(axis=0) > count)):
            gaps = distances[blank[rows, at]].compress(has[:, at], axis=1)
            nearest = gaps.argpartition(count)[:, : count + 1]
            gaps = np.take_along_axis(gaps, nearest, axis=1)
            if (gaps[:, -1] > gaps[:, :-1].max(axis=1) + 1e-9).all():
                means = donors[has[:, at], at][nearest[:, :-1]].mean(axis=1)
                filled[rows[blank[rows, at]], at] = means
        if np.isnan(filled[rows]).any():
            with config_context(working_memory=16):  # megabytes of distances at a time
                return imputer.transform(numbers)
    return filled
