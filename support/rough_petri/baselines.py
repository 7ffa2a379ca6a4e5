"""The paper's five comparison methods, each in a short textbook form.

The paper gives only their settings, so these are reconstructions. All of them expect
columns scaled to lie between 0 and 1.
"""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.spatial.distance import cdist, pdist
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_random_state, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data


class _Scorer(ClassifierMixin, BaseEstimator):
    """Predicts the class to which `_scores` gives the most."""

    _learn: Callable  # from the rows, and their classes as columns of indicators
    _scores: Callable  # from rows, to rows × classes

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from `X` (rows × columns) and the classes `y`."""
        rows, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        self._learn(rows, np.eye(len(self.classes_))[classes])
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return a class for every row."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        scores = [self._scores(rows[some]) for some in gen_batches(len(rows), 256)]
        return self.classes_[np.vstack(scores).argmax(axis=1)]


class GRNN(_Scorer):
    """General regression neural network: a Gaussian-weighted mean of known classes."""

    width = 0.07  # the paper's

    def _learn(self, rows: np.ndarray, members: np.ndarray) -> None:
        self.patterns_, self.votes_ = rows, members

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        distances = cdist(rows, self.patterns_, "sqeuclidean")
        return softmax(distances / (-2 * self.width**2), axis=1) @ self.votes_


class PNN(GRNN):
    """Probabilistic neural network: the class with the highest kernel density wins."""

    width = 0.1  # the paper's

    def _learn(self, rows: np.ndarray, members: np.ndarray) -> None:
        super()._learn(rows, members / members.sum(axis=0))


class Elman(_Scorer):
    """A network whose hidden layer also reads its own last state.

    Lakes have no order, so each row is shown `steps` times, from an empty memory.
    Training stops after `rounds` rounds of L-BFGS, converged or not.
    """

    hidden, steps, rounds = 9, 2, 60  # the paper gives the first

    def _learn(self, rows: np.ndarray, members: np.ndarray) -> None:
        size = self.hidden * (rows.shape[1] + 1 + self.hidden + members.shape[1])
        start = check_random_state(self.random_state).normal(0, 0.3, size)
        search = {"method": "L-BFGS-B", "options": {"maxiter": self.rounds}}
        found = minimize(self._loss, start, (rows, members), jac=True, **search)
        self.weights_ = found.x

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        (_, _, output), _, states = self._run(self.weights_, rows)
        return states[-1] @ output.T

    def _layers(self, weights: np.ndarray) -> list[np.ndarray]:
        """Return the input, context and output weights."""
        ends = np.cumsum([self.n_features_in_ + 1, self.hidden])
        return np.split(weights.reshape(-1, self.hidden), ends)

    def _run(self, weights: np.ndarray, rows: np.ndarray) -> tuple:
        layers = self._layers(weights)
        signals = np.column_stack([2 * rows - 1, np.ones(len(rows))])
        states = [np.zeros((len(rows), self.hidden))]
        for _ in range(self.steps):
            states.append(np.tanh(signals @ layers[0] + states[-1] @ layers[1]))
        return layers, signals, states

    def _loss(
        self, weights: np.ndarray, rows: np.ndarray, members: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """Return penalised cross-entropy, and its gradient back through the steps."""
        (_, context, output), signals, states = self._run(weights, rows)
        log_chances = log_softmax(states[-1] @ output.T, axis=1)
        errors = np.exp(log_chances) - members
        gradient = weights.copy()
        of_input, of_context, of_output = self._layers(gradient)
        of_output += errors.T @ states[-1]
        blame = errors @ output
        for step in range(self.steps, 0, -1):
            blame = blame * (1 - states[step] ** 2)
            of_input += signals.T @ blame
            of_context += states[step - 1].T @ blame
            blame = blame @ context.T
        return weights @ weights / 2 - np.sum(members * log_chances), gradient


class ProjectionPursuit(_Scorer):
    """Projects rows on one line, and picks the class whose mean lies nearest on it.

    The line is the best that a short search finds for spread × local density, on at
    most `sample` rows. The classes play no part in choosing it.
    """

    sample = 300

    def _learn(self, rows: np.ndarray, members: np.ndarray) -> None:
        some = check_random_state(self.random_state).permutation(rows)[: self.sample]
        start = np.linalg.svd(some - some.mean(axis=0), full_matrices=False)[2][0]

        def loss(direction: np.ndarray) -> float:
            line = some @ direction / (np.linalg.norm(direction) or 1)
            spread = line.std()
            return -spread * np.maximum(0.1 * spread - pdist(line[:, None]), 0).sum()

        best = minimize(loss, start, method="Nelder-Mead", options={"maxfev": 300}).x
        self.direction_ = best / np.linalg.norm(best)
        self.centres_ = rows @ self.direction_ @ members / members.sum(axis=0)

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        return -np.abs((rows @ self.direction_)[:, None] - self.centres_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # one line cannot part all groups
        return tags


class CloudModel(_Scorer):
    """Gives each class and column a bell curve of uncertain width: a normal cloud.

    A row's score is its mean certainty over the columns and `drops` random widths.
    """

    drops = 20

    def _learn(self, rows: np.ndarray, members: np.ndarray) -> None:
        shares = members.T / members.sum(axis=0)[:, None]
        self.expectation_ = shares @ rows
        gaps = rows - members @ self.expectation_
        self.entropy_ = np.sqrt(np.pi / 2) * shares @ np.abs(gaps)
        self.hyper_entropy_ = np.sqrt(np.abs(shares @ gaps**2 - self.entropy_**2))
        noise = check_random_state(self.random_state).normal(size=(self.drops, 1, 1))
        self.widths_ = np.abs(self.entropy_ + noise * self.hyper_entropy_).clip(1e-6)

    def _scores(self, rows: np.ndarray) -> np.ndarray:
        squares = (rows[:, None] - self.expectation_) ** 2
        bells = (np.exp(squares / (-2 * width**2)) for width in self.widths_)
        return np.sum([bell.mean(axis=2) for bell in bells], axis=0)
