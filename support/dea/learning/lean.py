"""Five of scikit-learn's models, fitted without its checks at every step.

On a few hundred rows, checking the data and copying the settings take longer than
growing a tree, and a comparison grows over thirty thousand. Each function here takes
an unfitted regressor, of which it reads only the settings in our grids. It draws the
same random numbers and does the same sums, so its predictions are the library's.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState
from sklearn.neural_network import MLPRegressor
from sklearn.tree._criterion import MSE
from sklearn.tree._splitter import BestSplitter
from sklearn.tree._tree import DepthFirstTreeBuilder, Tree

LARGEST = np.iinfo(np.int32).max  # of seeds and depths
BLOCK = 5000  # rows predicted at once, so that their votes stay small in memory


class Ensemble(NamedTuple):
    """Trees, and the rule that turns their votes, shaped (trees, rows), into one."""

    trees: list[Tree]
    combine: Callable[[np.ndarray], Any]

    def stages(self, X: np.ndarray, sizes: list[int]) -> list[np.ndarray]:
        """Return the predictions of the first few trees, for each size."""
        X = X.astype(np.float32)
        votes = np.array([tree.predict(X).ravel() for tree in self.trees])
        return [self.combine(votes[:size]) for size in sizes]

    def predict(self, X: np.ndarray) -> np.ndarray:
        parts = np.split(X, range(BLOCK, len(X), BLOCK))
        return np.concatenate([self.stages(x, [len(self.trees)])[0] for x in parts])


def forest(model: Any, X: np.ndarray, y: np.ndarray) -> Ensemble:
    """Average trees that each learn from a resample: a random forest, or bagging."""
    X, trees, random = X.astype(np.float32), [], RandomState(model.random_state)
    bagging = not hasattr(model, "max_depth")
    depth = (model.estimator if bagging else model).max_depth
    for seed in random.randint(LARGEST, size=model.n_estimators):
        random.seed(seed)
        counts = np.bincount(random.randint(0, len(y), len(y)), minlength=len(y))
        random.seed(seed)
        if bagging:  # it draws a further seed for the tree
            random.seed(random.randint(LARGEST))
        trees.append(_grow(X, y, depth, random, counts.astype(float)))
    return Ensemble(trees, lambda votes: sum(votes) / len(votes))


def gbdt(model: Any, X: np.ndarray, y: np.ndarray) -> Ensemble:
    """Start from the mean, and fit each tree to what the others leave unexplained."""
    X, trees, random = X.astype(np.float32), [], RandomState(model.random_state)
    rate, fitted = model.learning_rate, np.full(len(y), y.mean())
    for _ in range(model.n_estimators):
        trees.append(_grow(X, y - fitted, model.max_depth, random))
        fitted += rate * trees[-1].predict(X).ravel()
    return Ensemble(trees, lambda votes: sum(rate * votes, y.mean()))


def adaboost(model: Any, X: np.ndarray, y: np.ndarray) -> Ensemble:
    """Resample the rows that the last tree missed, and take a weighted median."""
    X, random = X.astype(np.float32), RandomState(model.random_state)
    trees: list[Tree] = []
    says, shares, own = [], np.full(len(y), 1 / len(y)), RandomState()
    for _ in range(model.n_estimators):
        shares = shares.clip(np.finfo(float).eps)
        own.seed(random.randint(LARGEST))
        rows = random.choice(len(y), len(y), p=shares)
        tree = _grow(X[rows], y[rows], 3, own)
        misses = np.abs(tree.predict(X).ravel() - y)
        misses /= misses.max() or 1
        error = (shares * misses).sum()
        if error >= 0.5 and trees:  # no better than chance
            break
        trees.append(tree)
        if not 0 < error < 0.5:
            says.append(1.0)
            break
        odds = error / (1 - error)
        says.append(model.learning_rate * np.log(1 / odds))
        shares *= odds ** ((1 - misses) * model.learning_rate)
        shares /= shares.sum()

    def median(votes: np.ndarray) -> np.ndarray:
        totals = np.array(says)[votes.argsort(axis=0)].cumsum(axis=0)
        middle = (totals >= totals[-1] / 2).argmax(axis=0)
        return np.sort(votes, axis=0)[middle, np.arange(len(middle))]

    return Ensemble(trees, median)


def _grow(
    X: np.ndarray,
    y: np.ndarray,
    depth: int | None,
    random: RandomState,
    weights: np.ndarray | None = None,
) -> Tree:
    """Grow the tree of ``DecisionTreeRegressor(max_depth=depth)``."""
    tree = Tree(X.shape[1], np.ones(1, np.intp), 1)
    splitter = BestSplitter(MSE(1, len(y)), X.shape[1], 1, 0, random, None)
    builder = DepthFirstTreeBuilder(splitter, 2, 1, 0, depth or LARGEST, 0)
    builder.build(tree, X, y[:, None], weights)
    return tree


def network(model: Any, X: np.ndarray, y: np.ndarray) -> MLPRegressor:
    """Fit a network of rectified units, with the library's own optimisers."""
    return _Network(**model.get_params()).fit(X, y)


class _Network(MLPRegressor):
    def _backprop(self, X: np.ndarray, y: np.ndarray, *_: Any) -> tuple[Any, ...]:
        """Return the loss, and its gradients by the weights and by the intercepts."""
        layers, count = [X], len(X)
        for weights, bias in zip(self.coefs_[:-1], self.intercepts_, strict=False):
            layers.append(np.maximum(layers[-1] @ weights + bias, 0))
        errors = layers[-1] @ self.coefs_[-1] + self.intercepts_[-1] - y
        penalty = 0.5 * self.alpha * sum(np.vdot(each, each) for each in self.coefs_)
        loss = 0.5 * (errors**2).sum() / count + penalty / count
        by_weights, by_bias = [], []
        for layer, weights in zip(layers[::-1], self.coefs_[::-1], strict=True):
            by_weights.append((layer.T @ errors + self.alpha * weights) / count)
            by_bias.append(errors.sum(axis=0) / count)
            if layer is not X:
                errors = errors @ weights.T * (layer > 0)
        return loss, by_weights[::-1], by_bias[::-1]
