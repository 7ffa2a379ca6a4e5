"""Folds that keep related rows together, and leave every level to be learnt."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from support.errors import InputError, listing
from support.evaluation.copies import related_rows
from support.evaluation.folds import Fold, deal, dealt_folds, later_and_elsewhere


def level_folds(
    labels: pd.Series,
    groups: np.ndarray,
    count: int,
    random_state: int | None,
    periods: pd.Series | None = None,
) -> list[Fold]:
    """Return up to `count` folds, each with every level among its training rows.

    With `periods`, each tests periods after all that it learns from.
    """
    if periods is None or count < 2:
        folds = dealt_folds(labels, groups, count, random_state)
        return [_checked(labels, fold) for fold in folds]
    folds = later_and_elsewhere(periods, groups, count, random_state)
    folds = [fold for fold in folds if learnable(labels, groups, fold[0])]
    if not folds:
        raise too_few(labels, "two rows before the periods that are tested")
    return folds


def learnable(labels: pd.Series, groups: np.ndarray, train: np.ndarray) -> bool:
    """Say whether these rows hold each level twice, as an ensemble's own folds need."""
    cases = pd.Series(groups[train]).groupby(labels.to_numpy()[train]).nunique()
    return (cases > 1).sum() == labels.nunique()


def split(
    table: pd.DataFrame,
    labels: pd.Series,
    units: ArrayLike | None = None,
    random_state: int | None = 0,
) -> tuple[pd.Index, pd.Index]:
    """Return the index of the training and test rows of a stratified 7:3 split.

    >>> import pandas as pd
    >>> from support.stacking import split
    >>> labels = pd.Series(["low"] * 30 + ["high"] * 10)
    >>> train, test = split(pd.DataFrame({"x": range(40)}), labels)
    >>> labels[test].value_counts().to_dict()
    {'low': 9, 'high': 3}
    """
    turn = deal(labels, related_rows(table, units, labels), random_state)
    tested = np.isin(turn % 10, [0, 3, 6])
    train, test = _checked(labels, (np.flatnonzero(~tested), np.flatnonzero(tested)))
    return table.index[train], table.index[test]


def _checked(labels: pd.Series, fold: Fold) -> Fold:
    if labels.iloc[fold[0]].nunique() < labels.nunique():
        raise too_few(labels)
    return fold


def too_few(
    labels: pd.Series, needs: str = "three rows (four with two folds)"
) -> InputError:
    """Return the error for a rare level."""
    counts = labels.value_counts(sort=False)
    sizes = listing((f"{str(name)!r} has {n:,}" for name, n in counts.items()), 10)
    return InputError(
        f"There are too few rows to both learn and test each level: {sizes}. Each "
        f"needs {needs}, from different units and not copies. Add rows, or leave a "
        "rare level out with where. For a score, set other cuts."
    )
