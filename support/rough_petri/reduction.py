"""Reducts: the smallest sets of attributes that decide as much as all of them do.

A set of attributes is held as a bit mask, one bit an attribute.
"""

from collections.abc import Hashable, Iterable, Iterator
from itertools import compress

import numpy as np
import pandas as pd

from support.errors import InputError
from support.rough_petri import rough_sets
from support.rough_petri.rough_sets import BOUNDARY, Coded, number_sets, refine, settle

MOST_MATRIX_ROWS = 1000
MOST_ATTRIBUTES = 64  # the bits in a mask
MOST_TABULATED = 22  # up to here, a table of every subset is the quickest search
MOST_PAIRS_TABULATED, MOST_PAIRS_SORTED = 2 * 10**8, 5 * 10**6
MOST_STEPS = 2 * 10**8  # comparisons of masks: about a second
MOST_REDUCTS = 20_000
PAIRS_AT_ONCE = 2**17


class SearchTooLarge(InputError):
    """Listing every reduct would take too long."""


def _too_large(reason: str = "this table has too many") -> SearchTooLarge:
    remedy = "Use greedy_reduct to find one, or pass fewer columns."
    return SearchTooLarge(f"The reducts cannot all be listed: {reason}. {remedy}")


def discernibility_matrix(table: pd.DataFrame, decision: Hashable) -> pd.DataFrame:
    """Return, for each pair of rows, the attributes that differ (Definition 10).

    ``d(x, y) = {a : a(x) ≠ a(y)}``. A pair that need not be told apart gets the empty
    set: the two rows have the same class, or neither's class is certain.
    """
    if len(table) > MOST_MATRIX_ROWS:
        raise InputError(
            f"The matrix is written out for at most {MOST_MATRIX_ROWS:,} rows. "
            "discernibility_function and reducts do not need it."
        )
    coded = Coded(table, decision)
    cells = np.full((len(table), len(table)), frozenset(), dtype=object)
    for i, j in np.argwhere(coded.verdicts[:, None] > coded.verdicts):
        differ = coded.codes[:, i] != coded.codes[:, j]
        cells[i, j] = cells[j, i] = frozenset(compress(coded.names, differ))
    return pd.DataFrame(cells, table.index, table.index)


def discernibility_function(table: pd.DataFrame, decision: Hashable) -> list[frozenset]:
    """Return the brackets of Eq. 16 after absorption. A reduct meets every one.

    Read a sum as "or", a product as "and", and d as `discernibility_matrix`::

        Δ = Π over pairs (x, y) of  Σ over a in d(x, y) of  a

    Absorption drops a bracket that holds another: a (a + b) = a.
    """
    coded = Coded(table, decision)
    return _named(_absorb(_differences(coded), _Budget()), coded.names)


def core(table: pd.DataFrame, decision: Hashable) -> frozenset:
    """Return the attributes that belong to every reduct."""
    falls = rough_sets.significance(table, decision)["significance"]
    return frozenset(falls.index[falls > 0])


def reducts(
    table: pd.DataFrame, decision: Hashable, min_confidence: float = 1.0
) -> list[frozenset]:
    """Return every reduct (Definition 6), shortest first.

    A reduct Q of the attributes C keeps the positive region, ``POS(Q) = POS(C)``, and
    none of its attributes can be spared. The reducts are the terms that are left when
    `discernibility_function` is multiplied out.

    With `min_confidence` below 1, the region also takes in the elementary sets in
    which one class holds that share of the rows.

    Raises
    ------
    SearchTooLarge
        If the search would take more than a few seconds.

    References
    ----------
    Skowron and Rauszer (1992), The discernibility matrices and functions in information
    systems.

    Yan and others (2016), *Journal of Central South University* 23, 3204–3216,
    section 2.2.2.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.rough_petri import reducts
    >>> table = pd.DataFrame({"a": [0, 0, 1], "b": [0, 1, 1], "c": [5, 5, 6]})
    >>> table["state"] = ["low", "medium", "high"]
    >>> [sorted(reduct) for reduct in reducts(table, decision="state")]
    [['a', 'b'], ['b', 'c']]
    """
    coded = Coded(table, decision, None, min_confidence)
    masks, width = _differences(coded), len(coded.names)
    found = _tabulate(masks, width) if width <= MOST_TABULATED else _multiply_out(masks)
    if len(found) > MOST_REDUCTS:
        raise _too_large(f"there are {len(found):,}")
    return _named(found, coded.names)


def greedy_reduct(
    table: pd.DataFrame, decision: Hashable, min_confidence: float = 1.0
) -> frozenset:
    """Return one reduct, not always the shortest, in time linear in the rows.

    The most informative attribute is added until the positive region is whole. Then
    any attribute that has become needless is dropped.
    """
    coded, chosen = Coded(table, decision, None, min_confidence), list[int]()
    codes, verdicts = coded.codes, coded.verdicts - BOUNDARY
    rows, sets = np.arange(len(table)), np.zeros_like(verdicts)
    while (mixed := settle(sets, verdicts[rows]) == BOUNDARY).any():
        rows, sets = rows[mixed], sets[mixed]
        finer = (refine(sets, column[rows]) for column in codes)
        left = np.array([rough_sets.uncertainty(s, verdicts[rows]) for s in finer])
        left[chosen] = np.inf
        chosen.append(int(left.argmin()))
        sets = refine(sets, codes[chosen[-1], rows])
    for at in chosen[::-1]:
        others = [other for other in chosen if other != at]
        if BOUNDARY not in settle(number_sets(codes[others]), verdicts):
            chosen = others
    return frozenset(coded.names[at] for at in chosen)


class _Budget:
    """Counts steps rather than seconds, so that every machine gives up alike."""

    left = MOST_STEPS

    def spend(self, steps: int) -> None:
        self.left -= steps + 2000  # what any call to NumPy costs
        if self.left < 0:
            raise _too_large()


def _differences(coded: Coded) -> np.ndarray:
    """Return the distinct entries of the discernibility matrix, as masks."""
    if (width := len(coded.names)) > MOST_ATTRIBUTES:
        raise _too_large(f"there are more than {MOST_ATTRIBUTES} attributes")
    distinct = np.unique(coded.sets, return_index=True)[1]
    verdicts = coded.verdicts[distinct]
    sizes = np.unique(verdicts, return_counts=True)[1]
    pairs = (sizes.sum() ** 2 - sizes @ sizes) // 2
    narrow = width <= MOST_TABULATED
    if pairs > (MOST_PAIRS_TABULATED if narrow else MOST_PAIRS_SORTED):
        raise _too_large(f"there are {pairs:,} pairs of rows to compare")
    small = np.min_scalar_type(coded.codes.max(initial=0))
    rows = coded.codes[:, distinct[np.argsort(verdicts)]].astype(small, order="C")
    blocks = _pair_masks(rows, sizes)
    if not narrow:
        return np.unique(np.concatenate([np.empty(0, np.uint64), *blocks]))
    seen = np.zeros(2**width, dtype=bool)
    for block in blocks:
        seen[block.astype(np.intp)] = True
    return np.flatnonzero(seen).astype(np.uint64)


def _pair_masks(rows: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    """Compare each group of rows with all later groups, a block at a time."""
    mask_type = np.min_scalar_type(2 ** len(rows) - 1)
    for size, end in zip(sizes[:-1], sizes.cumsum(), strict=False):
        group, later = rows[:, end - size : end], rows[:, end:]
        step = max(1, PAIRS_AT_ONCE // later.shape[1])
        for start in range(0, size, step):
            some = group[:, start : start + step]
            masks = np.zeros((some.shape[1], later.shape[1]), dtype=mask_type)
            for ours, theirs in zip(some[::-1], later[::-1], strict=True):
                masks += masks
                masks += (ours[:, None] != theirs).view(np.uint8)
            yield masks.ravel()


def _tabulate(masks: np.ndarray, width: int) -> np.ndarray:
    """Find the minimal sets that meet every mask, by marking all 2^width subsets."""
    holds_a_mask = np.zeros(2**width, dtype=bool)
    holds_a_mask[masks] = True
    for bit in range(width):
        halves = holds_a_mask.reshape(-1, 2, 2**bit)
        halves[:, 1] |= halves[:, 0]
    # A set is enough if no mask fits inside its complement: the table, reversed.
    enough = ~holds_a_mask[::-1]
    minimal = enough.copy()
    for bit in range(width):
        minimal.reshape(-1, 2, 2**bit)[:, 1] &= ~enough.reshape(-1, 2, 2**bit)[:, 0]
    return np.flatnonzero(minimal)


def _absorb(masks: np.ndarray, budget: _Budget) -> Iterator[np.uint64]:
    """Yield the masks that contain no other, shortest first: a(a + b) = a."""
    masks = masks[np.argsort(np.bitwise_count(masks), kind="stable")]
    while len(masks):
        budget.spend(len(masks))
        yield masks[0]
        masks = masks[masks & masks[0] != masks[0]]


def _multiply_out(masks: np.ndarray) -> np.ndarray:
    """Find the same sets as `_tabulate`, one bracket of Eq. 16 at a time."""
    budget, terms = _Budget(), np.zeros(1, dtype=np.uint64)
    for bracket in _absorb(masks, budget):
        shared = terms & bracket
        products = [terms[shared != 0]]
        for bit in (1 << at for at in range(MOST_ATTRIBUTES) if bracket >> at & 1):
            longer, rivals = terms[shared == 0] | bit, terms[shared == bit]
            budget.spend(len(terms) + (len(longer) + 1000) * len(rivals) + 2000)
            for rival in rivals:
                longer = longer[longer & rival != rival]
            products.append(longer)
        terms = np.concatenate(products)
        if len(terms) > 10 * MOST_REDUCTS:
            raise _too_large()
    return terms


def _named(masks: Iterable[np.integer], names: list[Hashable]) -> list[frozenset]:
    width = len(names)
    members = [[at for at in range(width) if m >> at & 1] for m in map(int, masks)]
    members.sort(key=lambda places: (len(places), places))
    return [frozenset([names[at] for at in places]) for places in members]
