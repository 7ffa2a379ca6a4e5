"""The paper's method from end to end (Section 4.2), on arrays already checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from support.errors import InputError, one_of
from support.fuzzy_rules.components import Components
from support.fuzzy_rules.labels import Labels
from support.fuzzy_rules.rules import Prediction, RuleBase, best_labels, heaviest

MIN_HISTORY = 4  # with fewer periods, GM(1,1) fits any series exactly
MOST_LABELS = 100


@dataclass
class Settings:
    """How the models of a study are fitted.

    Parameters
    ----------
    n_labels, min_variance, merge
        As in `FRBSRegressor`.
    window : int
        A forecast learns from at most this many of a unit's latest periods.
    pooled_labels : int
        Labels for the pooled rules, which have many more rows to learn from.
    """

    n_labels: int | Sequence[int] = 2
    min_variance: float | None = 0.9
    merge: str = "paper"
    window: int = 10
    pooled_labels: int = 7

    def __post_init__(self) -> None:
        self.merge = one_of("merge", self.merge, ["paper", "wang_mendel"])
        for count in np.ravel(self.n_labels).tolist():
            _check_whole("n_labels", count, 2, MOST_LABELS)
        _check_whole("pooled_labels", self.pooled_labels, 2, MOST_LABELS)
        _check_whole("window", self.window, MIN_HISTORY, 1000)
        share = 1 if self.min_variance is None else self.min_variance
        if not (isinstance(share, Real) and 0 < float(share) <= 1):
            remedy = "Give a share above 0 and up to 1, such as 0.9, or None for no PCA"
            raise InputError(f"min_variance cannot be {share!r}. {remedy}.")


def _check_whole(setting: str, value: Any, least: int, most: int) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        remedy = f"Give a whole number from {least} to {most}."
        raise InputError(f"{setting} cannot be {value!r}. {remedy}")


def label_counts(n_labels: int | Sequence[int], n_inputs: int) -> np.ndarray:
    """Return the number of labels of each input, and last of the target."""
    if np.ndim(n_labels) and np.size(n_labels) != n_inputs + 1:
        remedy = f"Give {n_inputs + 1} numbers, the target's last, or one for all."
        raise InputError(f"n_labels does not fit {n_inputs} input(s). {remedy}")
    return np.full(n_inputs + 1, n_labels)


class RuleModel:
    """Components of `X` (n_rows, n_indicators), and rules from them to `y` (n_rows,).

    The steps are those of the paper's Section 3. `FRBSRegressor` has the references.
    They also serve for many tables at once, as `stacked.py` explains.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, settings: Settings) -> None:
        self.extremes, self.y = np.stack([X.min(axis=0), X.max(axis=0)]), y
        share = settings.min_variance
        self.components = None if share is None else Components(X, share)
        inputs = self.inputs(X)

        # Step 1: give each variable its labels.
        counts = label_counts(settings.n_labels, inputs.shape[-1])
        self.labels = Labels.spanning(inputs, counts[:-1])
        self.target_labels = Labels.spanning(y[:, None], counts[-1])

        # Step 2: each row proposes the rule of its strongest labels (Eq. 1).
        self.ifs, m_x = best_labels(self.labels.positions(inputs))
        self.thens, m_y = best_labels(self.target_labels.positions(y))

        # Step 3: weigh the rules (Eq. 2).  w = m_max(y) Π_i m_max(x_i)
        # The paper's m is the membership that the lesson calls μ.
        self.weights = m_y * m_x.prod(axis=-1)

        # Step 4: of like rules, keep the heaviest.
        thens = [self.thens] if settings.merge == "paper" else []
        self.kept = heaviest([*np.moveaxis(self.ifs, -1, 0), *thens], self.weights)

    @cached_property
    def base(self) -> RuleBase:
        """The kept rules."""
        return RuleBase(self.labels, self.ifs, self.y, self.kept)

    def inputs(self, X: np.ndarray) -> np.ndarray:
        """Return what the rules read: the scores, or without PCA the indicators."""
        return self.components.scores(X) if self.components else X

    def predict(self, X: np.ndarray) -> Prediction:
        """Return Eq. 10 for each row of `X`, with its two warnings."""
        values, unfired, outside = self.base.predict(self.inputs(X))
        # A strange indicator can hide in a component that was not kept.
        return Prediction(values, unfired, outside | beyond(self.extremes, X))

    def words(self, rows: np.ndarray | slice) -> np.ndarray:
        """Return the labels of some rows' rules: each input's, then the target's."""
        ifs = [np.take(self.labels.names(i), x) for i, x in enumerate(self.ifs[rows].T)]
        thens = np.take(self.target_labels.names(), self.thens[rows])
        return np.column_stack([*ifs, thens])

    def sentences(self, inputs: list[str], target: str) -> list[str]:
        """Write each kept rule as IF ... THEN ..."""
        sentences = []
        for *labels, conclusion in self.words(self.kept).tolist():
            terms = map("{} is {}".format, inputs, labels)
            sentences.append(f"IF {' AND '.join(terms)} THEN {target} is {conclusion}")
        return sentences


def beyond(known: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Mark the new rows with a value beyond those of the known rows."""
    return ((new < known.min(axis=0)) | (new > known.max(axis=0))).any(axis=-1)
