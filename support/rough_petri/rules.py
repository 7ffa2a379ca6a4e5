"""Decision rules: value reduction, support and coverage, pruning and look-up."""

from collections.abc import Hashable
from functools import cache, reduce
from itertools import accumulate, starmap
from math import sqrt
from operator import and_

import numpy as np
import pandas as pd

from support.rough_petri.rough_sets import Attributes, Coded

COLUMNS = ["conditions", "decision", "support", "strength", "confidence", "coverage"]
Z = 1.96  # of a 95% interval


def minimal_rules(
    table: pd.DataFrame,
    decision: Hashable,
    attributes: Attributes = None,
    min_confidence: float = 1.0,
) -> pd.DataFrame:
    """Shorten the rows of a decision table to rules with no needless condition.

    A row of the positive region that no rule explains yet starts as a rule with one
    condition an attribute. Conditions are dropped, one at a time, while the rule keeps
    `min_confidence` and its `assurance` does not fall. At a confidence of 1 this is
    the paper's value reduction. A blank is never a condition, and meets none.

    With U all the rows, M those that match a rule, and X those of its class::

        support    = |M ∩ X|
        strength   = |M ∩ X| / |U|      (Eq. 14, which the paper calls support)
        confidence = |M ∩ X| / |M|
        coverage   = |M ∩ X| / |X|      (Eq. 15)

    Returns
    -------
    DataFrame
        One row a rule, numbered from 1, the most confident first: ``conditions`` (a
        dict), ``decision``, and those four measures.

    References
    ----------
    Yan and others (2016), *Journal of Central South University* 23, 3204–3216,
    Definitions 7–9.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.rough_petri import minimal_rules
    >>> table = pd.DataFrame({"a": [0, 0, 1], "b": [0, 1, 1], "state": list("xxy")})
    >>> rules = minimal_rules(table, "state")
    >>> rules[["conditions", "decision", "support"]].to_numpy().tolist()
    [[{'a': 0}, 'x', 2], [{'a': 1}, 'y', 1]]
    """
    coded = Coded(table, decision, attributes, min_confidence)
    names, codes, classes = coded.names, coded.codes, coded.classes
    values = [table[name].unique().tolist() for name in [*names, decision]]
    # Sets of rows are bits of an integer, so that "and" is one operation.
    *meeting, members = (
        [0 if pd.isna(value) else bits(column == at) for at, value in enumerate(kinds)]
        for column, kinds in zip([*codes, classes], values, strict=True)
    )
    unexplained, found = members.copy(), []
    sure = np.flatnonzero(coded.verdicts == classes)
    _, first, sizes = np.unique(coded.sets[sure], return_index=True, return_counts=True)
    for row in sure[first[np.argsort(-sizes, kind="stable")]].tolist():
        kind, seed = classes[row], codes[:, row].tolist()
        if not unexplained[kind] >> row & 1:
            continue
        tests = {at: met for at, code in enumerate(seed) if (met := meeting[at][code])}
        if not tests:
            continue
        kept = _shorten(tests, members[kind], min_confidence)
        M, X = reduce(and_, (tests[at] for at in kept)), members[kind]
        right, n = (M & X).bit_count(), M.bit_count()
        if right / n >= min_confidence:
            unexplained[kind] &= ~M
            conditions = {names[at]: values[at][seed[at]] for at in kept}
            shares = right / len(table), right / n, right / X.bit_count()
            found.append((conditions, values[-1][kind], right, *shares))
    rules = pd.DataFrame(found, columns=COLUMNS)
    return _numbered(rules.sort_values(["confidence", "support"], ascending=False))


def assurance(right: int, matched: int) -> float:
    """Return the lower end of Wilson's 95% interval for a rule's confidence.

    >>> round(assurance(2, 2), 2), round(assurance(90, 100), 2)
    (0.34, 0.83)
    """
    margin = Z * sqrt(right * (matched - right) / matched + Z**2 / 4)
    return (right + Z**2 / 2 - margin) / (matched + Z**2)


def prune(
    rules: pd.DataFrame, min_support: int, max_rules: int | None = None
) -> pd.DataFrame:
    """Drop the rules that get fewer than `min_support` rows right, and renumber.

    Of the rest, at most the `max_rules` best supported stay, in their old order.
    """
    strongest = rules["support"].rank(method="first", ascending=False)
    wanted = (rules["support"] >= min_support) & (strongest <= (max_rules or np.inf))
    return _numbered(rules[wanted])


def first_match(rules: pd.DataFrame, table: pd.DataFrame) -> pd.Series:
    """Look up the first rule that each row meets, without a net; 0 means none."""
    numbers = np.zeros(len(table), dtype=int)
    meets = cache(lambda name, value: table[name].isin([value]).to_numpy())
    for number, conditions in rules["conditions"][::-1].items():
        numbers[reduce(and_, starmap(meets, conditions.items()))] = number
    return pd.Series(numbers, table.index, name="rule")


def rule_scores(rows: int, covered: int, right: int) -> dict[str, float]:
    """Score rules by how many rows they cover, and how many of those they get right.

    ``coverage`` is the share of rows that meet a rule, ``accuracy`` the share of those
    classed rightly, and ``atca`` the mean of the two: 0 if no row is covered.

    >>> rule_scores(2, covered=1, right=1)
    {'coverage': 0.5, 'accuracy': 1.0, 'atca': 0.75}
    """
    share, accuracy = covered / rows, right / covered if covered else np.nan
    atca = (share + accuracy) / 2 if covered else 0.0
    return {"coverage": share, "accuracy": accuracy, "atca": atca}


def _shorten(tests: dict[int, int], members: int, min_confidence: float) -> list[int]:
    """Drop the condition whose loss helps most, until every loss would do harm."""

    def merit(matched: int) -> tuple[bool, float]:
        right, n = (matched & members).bit_count(), matched.bit_count()
        return right / n >= min_confidence, assurance(right, n)

    kept, best = list(tests), merit(reduce(and_, tests.values()))
    while len(kept) > 1:
        rows = [tests[at] for at in kept]
        earlier = accumulate(rows[:-1], and_, initial=-1)
        later = list(accumulate(rows[:0:-1], and_, initial=-1))[::-1]
        merits = list(map(merit, map(and_, earlier, later)))
        if max(merits) < best:
            break
        best = max(merits)
        del kept[merits.index(best)]
    return kept


def bits(rows: np.ndarray) -> int:
    """Return the marked rows as the bits of an integer."""
    return int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")


def _numbered(rules: pd.DataFrame) -> pd.DataFrame:
    return rules.set_axis(pd.RangeIndex(1, len(rules) + 1, name="rule"))
