"""The paper's method on thousands of small tables at once, for the back-test.

`RuleModel` learns the rules of them all. A table has too few rules to need the search
of `RuleBase`, so here every rule votes. The tests compare the two ways.
"""

import numpy as np

from support.fuzzy_rules.model import RuleModel, Settings, beyond, label_counts
from support.fuzzy_rules.rules import TIE, Prediction


def predict(
    X: np.ndarray, Y: np.ndarray, new: np.ndarray, settings: Settings
) -> Prediction:
    """Learn rules for each table and each column of `Y`, and predict for `new`.

    Each array is shaped (n_rows, n_tables, n_columns).
    """
    X, new = X[:, :, None], new[:, :, None]  # the new axis spreads over the targets
    model = RuleModel(X, Y, settings)
    if model.components:  # a list of labels must suit the table that keeps fewest, too
        label_counts(settings.n_labels, model.components.count.min())
    inside, overshoot = model.labels.clipped(model.inputs(new))

    # Eq. 10, from how far each new row (axis 0) lies from each rule's peaks (axis 1).
    steps = np.abs(inside[:, None] - model.ifs)
    f = np.maximum(1 - steps, 0).prod(axis=-1) * model.kept

    # Where no rule fires, the nearest stand in.
    silent = ~f.any(axis=1)
    distances = np.where(model.kept, np.linalg.norm(steps, axis=-1), np.inf)
    nearest = distances <= distances.min(axis=1, keepdims=True) + TIE
    f = np.where(silent[:, None], nearest, f)
    flags = silent | (overshoot >= 1), (overshoot > TIE) | beyond(X, new)
    return Prediction((f * Y).sum(axis=1) / f.sum(axis=1), *flags)
