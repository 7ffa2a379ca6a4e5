"""Turn a user's columns into facts that rules can test, such as "depth < 2.5"."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from support.checks import as_numbers
from support.errors import InputError, listing
from support.rough_petri.chimerge import ChiMerge

MOST_CATEGORIES = 50


@dataclass(frozen=True, order=True)
class Fact:
    """A category, or the intervals from `level` to `last`. It prints as its words."""

    column: int
    level: int
    last: int
    words: str = field(compare=False)

    def holds(self, levels: np.ndarray) -> np.ndarray:
        """Say in which rows it is true, given their levels in its column."""
        return (levels >= self.level) & (levels <= self.last)

    def __repr__(self) -> str:
        return self.words


def numbers_and_text(table: pd.DataFrame) -> pd.DataFrame:
    """Give every column one of two types, float or text, keeping its blanks."""
    table = table.infer_objects()
    numbers = set(table.select_dtypes("number"))
    return table.astype({name: float if name in numbers else "str" for name in table})


class FactFinder:
    """Learns ChiMerge's cuts for the columns of numbers, and the others' categories."""

    def __init__(
        self, table: pd.DataFrame, classes: np.ndarray, merger: ChiMerge
    ) -> None:
        table = numbers_and_text(table)
        self.numbers = list(table.select_dtypes("number"))
        self.categories = {n: _sorted(table[n]) for n in table if n not in self.numbers}
        self.merger, self.cuts = merger, {}
        if self.numbers:
            merger.fit(as_numbers(table, self.numbers, blanks=True), classes)
            self.cuts = dict(zip(self.numbers, merger.cuts_, strict=True))
        self.facts: dict[str, list[Fact]] = {}
        self.wider: dict[Fact, list[Fact]] = {}  # inner intervals, opened at each end
        for at, name in enumerate(table):
            if name in self.categories:
                kinds = enumerate(self.categories[name])
                self.facts[name] = [Fact(at, n, n, f"{name} is {k}") for n, k in kinds]
                continue
            ends = [str(cut).removesuffix(".0") for cut in self.cuts[name]]
            top, span = len(ends), partial(_span, at, name, ends)
            self.facts[name] = [span(n, n) for n in range(top + 1)]
            for n in range(1, top):
                self.wider[span(n, n)] = [span(0, n), span(n, top)]

    def decision_table(self, table: pd.DataFrame) -> pd.DataFrame:
        """Replace each cell by the fact that holds in it. A new category is blank."""
        levels = {
            name: known.get_indexer(table[name].astype("str"))
            for name, known in self.categories.items()
        }
        if self.numbers:
            found = self.merger.transform(as_numbers(table, self.numbers, blanks=True))
            levels |= zip(self.numbers, found.T, strict=True)
        columns = {
            name: pd.Categorical.from_codes(levels[name], pd.Index(facts))
            for name, facts in self.facts.items()
        }
        return pd.DataFrame(columns, table.index)


def _span(column: int, name: str, ends: list[str], first: int, last: int) -> Fact:
    """Return the fact that a number lies in the intervals from `first` to `last`."""
    if last < len(ends):
        words = (f"{ends[first - 1]} ≤ " if first else "") + f"{name} < {ends[last]}"
    else:
        words = f"{name} ≥ {ends[first - 1]}" if first else f"{name} is measured"
    return Fact(column, first, last, words)


def _sorted(column: pd.Series) -> pd.Index:
    found = pd.Index(column.dropna().unique()).sort_values()
    if len(found) > MOST_CATEGORIES:
        raise InputError(
            f"Column {column.name!r} holds {len(found):,} different texts "
            f"({listing(map(repr, found), most=3)}), and rules can use at most "
            f"{MOST_CATEGORIES}. Leave it out, group its values, or make them numbers."
        )
    return found
