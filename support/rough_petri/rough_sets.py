"""Rough sets: what a table's attributes can and cannot tell apart (Eq. 6–13).

Every function takes a decision table of categories. A blank counts as one more value.
"""

from collections.abc import Hashable, Iterable
from itertools import accumulate

import numpy as np
import pandas as pd

from support.errors import InputError, suggestion

Attributes = Iterable[Hashable] | None
BOUNDARY = -1  # the verdict on rows whose look-alikes disagree about the class


class Coded:
    """A decision table in numbers, which is how the calculations take it.

    `codes` is `names` × rows. Each row has one of the `classes`, one of the elementary
    `sets`, and one of the `verdicts` that `settle` gives.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        decision: Hashable,
        attributes: Attributes = None,
        min_confidence: float = 1.0,
    ) -> None:
        wanted = table.columns if attributes is None else attributes
        self.names = [name for name in wanted if name != decision]
        codes = encode(table, [*self.names, decision])
        for row in table.index[table[decision].isna()]:
            raise InputError(
                f"Column {decision!r} is blank in row {row}. Fill it, or leave it out."
            )
        self.codes, self.classes = codes[:-1], codes[-1]
        self.sets = number_sets(self.codes)
        self.verdicts = settle(self.sets, self.classes, min_confidence)


def indiscernibility(table: pd.DataFrame, attributes: Attributes) -> pd.Series:
    """Number each row's elementary set: the rows equal in all `attributes` (Eq. 6).

    With B the attributes, the set of row x is ``[x] = {y : b(y) = b(x) for b in B}``.

    >>> import pandas as pd
    >>> from support.rough_petri import indiscernibility
    >>> table = pd.DataFrame({"water": ["clear", "green", "clear"]})
    >>> indiscernibility(table, ["water"]).tolist()
    [0, 1, 0]
    """
    codes = encode(table, list(table if attributes is None else attributes))
    return pd.Series(number_sets(codes), table.index, name="elementary set")


def approximations(
    table: pd.DataFrame, decision: Hashable, attributes: Attributes = None
) -> pd.DataFrame:
    """Return each class's ``lower`` and ``upper`` approximation, and their ratio.

    With X the rows of a class, and [x] the elementary set of row x::

        lower    = {x : [x] ⊆ X}            (Eq. 7)
        upper    = {x : [x] ∩ X ≠ ∅}        (Eq. 8)
        accuracy = |lower| / |upper|        (Eq. 13)

    The approximations are lists of row labels. `attributes` defaults to every column
    but the decision.

    References
    ----------
    Pawlak (1991), *Rough Sets: Theoretical Aspects of Reasoning about Data*, Kluwer.

    Yan and others (2016), *Journal of Central South University* 23, 3204–3216,
    section 2.2.1.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.rough_petri import approximations
    >>> table = pd.DataFrame({"water": list("ccg"), "bloom": ["no", "yes", "yes"]})
    >>> approximations(table, "bloom").loc["yes"].tolist()
    [[2], [0, 1, 2], np.float64(0.3333333333333333)]
    """
    coded, rows = Coded(table, decision, attributes), []
    for kind in range(coded.classes.max() + 1):
        X = coded.classes == kind
        lower = table.index[~np.isin(coded.sets, coded.sets[~X])].tolist()
        upper = table.index[np.isin(coded.sets, coded.sets[X])].tolist()
        rows.append((lower, upper, len(lower) / len(upper)))
    names = pd.Index(table[decision].unique(), name=decision)
    return pd.DataFrame(rows, names, ["lower", "upper", "accuracy"])


def dependency(
    table: pd.DataFrame, decision: Hashable, attributes: Attributes = None
) -> float:
    """Return γ (Eq. 9): the share of rows whose class the attributes make certain.

    ``γ = |POS| / |U|``, where U is all the rows, and the positive region POS joins the
    lower approximations of all the classes.
    """
    return float(np.mean(Coded(table, decision, attributes).verdicts != BOUNDARY))


def significance(table: pd.DataFrame, decision: Hashable) -> pd.DataFrame:
    """Return how far γ falls without each attribute, and its weight (Eq. 10–12).

    With C all the attributes, and c one of them::

        significance(c) = γ(C) − γ(C without c)
        weight(c)       = significance(c) / Σ significance

    The weights are blank when no single attribute is missed.
    """
    coded = Coded(table, decision)
    # Refining from both ends gives "all but one" without starting afresh each time.
    together = np.zeros_like(coded.classes)
    earlier = accumulate(coded.codes[:-1], refine, initial=together)
    later = list(accumulate(coded.codes[::-1], refine, initial=together))[-2::-1]
    without = (settle(sets, coded.classes) for sets in map(refine, earlier, later))
    gamma = np.mean(coded.verdicts != BOUNDARY)
    gammas = [np.mean(verdicts != BOUNDARY) for verdicts in without]
    falls = gamma - pd.Series(gammas, coded.names, float).rename_axis("attribute")
    return pd.DataFrame({"significance": falls, "weight": falls / falls.sum()})


def encode(table: pd.DataFrame, names: list[Hashable]) -> np.ndarray:
    """Number each column's values from 0, giving an array of columns × rows."""
    for twice in table.columns[table.columns.duplicated()]:
        raise InputError(f"Two columns are called {twice!r}. Rename one of them.")
    if not len(table):
        raise InputError("The table has no rows.")
    codes = np.empty((len(names), len(table)), dtype=np.int64)
    for at, name in enumerate(names):
        if name not in table.columns:
            raise InputError(f"There is no column {name!r}. {suggestion(name, table)}")
        codes[at] = table[name].array.factorize(use_na_sentinel=False)[0]
    return codes


def refine(sets: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Split numbered sets of rows by one more column of codes."""
    return pd.factorize(sets * (codes.max() + 1) + codes)[0]


def number_sets(codes: np.ndarray) -> np.ndarray:
    """Number the distinct rows, in order of first appearance."""
    sets = np.zeros(codes.shape[1], dtype=np.int64)
    for column in codes:
        if sets.max() >= 2**31:  # renumber before the digits can overflow
            sets = pd.factorize(sets)[0]
        sets = sets * (column.max() + 1) + column
    return pd.factorize(sets)[0]


def settle(
    sets: np.ndarray, classes: np.ndarray, min_confidence: float = 1.0
) -> np.ndarray:
    """Give each row the class that holds enough of its set, or else `BOUNDARY`.

    Enough is a share of at least `min_confidence`, and always more than half.
    """
    if not 0.5 <= min_confidence <= 1:
        raise InputError(
            f"min_confidence must lie between 0.5 and 1, not {min_confidence}."
        )
    cells = refine(sets, classes)
    shares = np.bincount(cells)[cells] / np.bincount(sets)[sets]
    wins = (shares >= min_confidence) & (shares > 0.5)
    verdicts = np.full(sets.max() + 1, BOUNDARY)
    verdicts[sets[wins]] = classes[wins]
    return verdicts[sets]


def uncertainty(sets: np.ndarray, classes: np.ndarray) -> float:
    """Return the entropy of the class that is left once a row's set is known."""
    sizes, cells = np.bincount(sets), np.bincount(refine(sets, classes))
    left = sizes @ np.log(np.maximum(sizes, 1)) - cells @ np.log(cells)
    return round(float(left) / len(sets), 12)  # so that equal entropies tie
