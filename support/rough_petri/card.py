"""Choose a short list of rules, each for what it adds to the others.

This step is ours: the paper keeps every rule that survives pruning. With c(x) the cost
of missing the class of row x, a card is worth

    W = Σ c(x), over the rows x that it classes rightly,

and we keep adding the rule that raises W most. A set of rows is held as the bits of an
integer, so that "and" is one operation.
"""

from collections.abc import Iterable
from itertools import accumulate, chain, combinations, product
from operator import or_
from typing import NamedTuple

import numpy as np
import pandas as pd

from support.rough_petri.facts import Fact, FactFinder
from support.rough_petri.rules import assurance, bits

MOST_A_CLASS = 150  # only the surest simpler forms of rules compete for a card
Rule = tuple[tuple[Fact, ...], int]  # its conditions, and the number of its class


class Card(NamedTuple):
    """Rules in order, each with the rows that it gets right and that it decides."""

    rules: dict[Rule, tuple[int, int]]
    default: int


class Rows:
    """A decision table, as the rows of each fact, of each class and of each cost.

    `least` is the confidence that a rule needs on these rows.
    """

    def __init__(
        self, table: pd.DataFrame, classes: np.ndarray, costs: np.ndarray, least: float
    ) -> None:
        self.count, self.all, self.least = len(table), (1 << len(table)) - 1, least
        self.members = [bits(classes == kind) for kind in range(len(costs))]
        self.costs, self.row_costs = costs, costs[classes]
        self.at_cost = {c: bits(self.row_costs == c) for c in costs.tolist()}
        self.levels = [column.cat.codes.to_numpy() for _, column in table.items()]
        self.facts: dict[Fact, int] = {}

    def meeting(self, rule: Rule) -> int:
        """Return the rows that meet all of a rule's conditions."""
        rows = self.all
        for fact in rule[0]:
            if (met := self.facts.get(fact)) is None:
                met = self.facts[fact] = bits(fact.holds(self.levels[fact.column]))
            rows &= met
        return rows

    def worth(self, rows: int) -> float:
        """Return Σ c(x) over some rows."""
        return sum(c * (rows & some).bit_count() for c, some in self.at_cost.items())

    def confidence(self, rule: Rule, rows: int) -> float:
        """Return the share of these rows' worth that a rule gets right."""
        right = (rows & self.members[rule[1]]).bit_count()
        return right * self.costs[rule[1]] / self.worth(rows)

    def follow(self, card: Card) -> tuple[int, int]:
        """Return the rows that a card covers, and those that it classes rightly."""
        left, right = self.all, 0
        for rule in card.rules:
            decided = self.meeting(rule) & left
            left, right = left ^ decided, right | decided & self.members[rule[1]]
        return self.all ^ left, right | left & self.members[card.default]

    def winnings(self, card: Card) -> np.ndarray:
        """Return c(x) for each row that a card classes rightly, and 0 for the rest."""
        right = self.words([self.follow(card)[1]]).view(np.uint8)
        return np.unpackbits(right, bitorder="little")[: self.count] * self.row_costs

    def card(self, rules: Iterable[Rule], support: int) -> Card:
        """Keep the rules that are good enough on the rows that earlier ones leave."""
        left, kept = self.all, {}
        for rule in rules:
            decided = self.meeting(rule) & left
            right = (decided & self.members[rule[1]]).bit_count()
            if right >= support and self.confidence(rule, decided) >= self.least:
                kept[rule], left = (right, decided.bit_count()), left ^ decided
        stakes = [self.worth(rows & (left or self.all)) for rows in self.members]
        return Card(kept, stakes.index(max(stakes)))

    def words(self, sets: Iterable[int]) -> np.ndarray:
        """Return sets of rows as columns of 64-bit words, to count many at once."""
        size = self.count // 64 + 1
        raw = b"".join(rows.to_bytes(8 * size, "little") for rows in sets)
        return np.frombuffer(raw, np.uint64).reshape(-1, size).T.copy()


class Chooser:
    """Ranks the minimal rules and their simpler forms, and makes cards of them.

    The most confident rule stands first, so an exception precedes its broad rule.
    """

    def __init__(self, known: Rows, minimal: list[Rule], finder: FactFinder) -> None:
        rules = _simpler_forms(minimal, finder, known.costs) + minimal
        met = {rule: rows for rule in rules if (rows := known.meeting(rule))}
        hits = {rule: rows & known.members[rule[1]] for rule, rows in met.items()}
        sure = {r: assurance(hits[r].bit_count(), met[r].bit_count()) for r in met}
        surest = sorted(met, key=lambda rule: -sure[rule])
        # Each class has its share of the places, so that a rare one is not crowded out.
        kept = set(minimal) | {rule for rule in met if len(rule[0]) == 1}
        for kind in range(len(known.members)):
            kept.update([rule for rule in surest if rule[1] == kind][:MOST_A_CLASS])
        self.known, self.ranked = known, [rule for rule in surest if rule in kept]
        self.ranked.sort(key=lambda r: (-known.confidence(r, met[r]), len(r[0])))
        self.kinds = np.array([kind for _, kind in self.ranked], dtype=int)
        self.met = known.words(met[rule] for rule in self.ranked)
        self.hits = known.words(hits[rule] for rule in self.ranked)

    def cards(self, support: int, most: int, every: bool) -> list[Card]:
        """Return ever longer cards, adding the rule that raises W most.

        Unless `every` card is wanted, only the longest is finished, which is quicker.
        """
        known, ranked, everyone = self.known, self.ranked, np.arange(len(self.ranked))
        card = known.card([], support)
        cards, chosen, tried = [card], list[int](), list[int]()
        while len(card.rules) < most:
            covered, right = known.follow(card)
            taken = accumulate(map(known.meeting, card.rules), or_, initial=0)
            # Each rule decides the rows that the chosen rules above it leave.
            free = ~known.words(taken).take(np.searchsorted(chosen, everyone), axis=1)
            won, decided = _count(self.hits & free), self.met & free
            worth = won * known.costs[self.kinds]
            gains = worth - self._worth(decided, among=right)
            won[chosen] = gains[tried] = 0
            sure = worth / self._worth(decided, known.all).clip(1) >= known.least
            gains[(won < support) | ~sure] = 0
            done = gains.max(initial=0) <= 0
            if every or done:
                last = self._last_rule(card, covered, won >= support)
                closed = known.card([*card.rules, *last], support)
                # The default stays until `Rows.card` is given the finished list.
                cards.append(closed._replace(default=card.default))
            if done:
                return cards
            tried.append(int(gains.argmax()))
            places = sorted([tried[-1], *chosen])
            card = known.card([ranked[at] for at in places], support)
            chosen = [at for at in places if ranked[at] in card.rules]
        return [*cards, card]

    def _last_rule(self, card: Card, covered: int, allowed: np.ndarray) -> list[Rule]:
        """Return a rule, if any, that spells out where the default class holds."""
        known, at = self.known, np.flatnonzero(allowed & (self.kinds == card.default))
        met = self.met.take(at, axis=1) & ~known.words([covered])
        worth = self._worth(met, among=known.members[card.default])
        sure = worth / self._worth(met, known.all).clip(1) >= known.least
        # It changes no verdict, so it is not worth another measurement.
        used = columns_of(card.rules)
        extra = [len(columns_of([self.ranked[n]]) - used) for n in at[sure]]
        return [self.ranked[n] for n in at[sure][np.lexsort([-worth[sure], extra])[:1]]]

    def _worth(self, words: np.ndarray, among: int) -> np.ndarray:
        """Return `Rows.worth` for many sets of rows at once, counting those `among`."""
        worth = np.zeros(words.shape[1])
        for c, some in self.known.at_cost.items():
            if some & among:
                worth += c * _count(words & self.known.words([some & among]))
        return worth


def _simpler_forms(
    minimal: list[Rule], finder: FactFinder, costs: np.ndarray
) -> list[Rule]:
    """Return rules with one or two conditions left, and intervals opened at one end.

    A costly class may have no minimal rule, so every single fact may speak for it.
    """
    parts, opened = [], []
    for (tests, kind), size in product(minimal, (1, 2)):
        parts += [(part, kind) for part in combinations(tests, size)]
    for kind in np.flatnonzero(costs > 1).tolist():
        parts += [((fact,), kind) for fact in chain(*finder.facts.values())]
    for part, kind in dict.fromkeys(parts):
        forms = product(*(finder.wider.get(fact, [fact]) for fact in part))
        opened += [(form, kind) for form in forms]
    return list(dict.fromkeys(opened + parts))


def _count(words: np.ndarray) -> np.ndarray:
    return np.bitwise_count(words).sum(axis=0, dtype=np.int32)


def columns_of(rules: Iterable[Rule]) -> set[int]:
    """Return the places of the columns that these rules test."""
    return {fact.column for facts, _ in rules for fact in facts}


def longest(cards: list[Card], most: float) -> Card:
    """Return the last of the cards that hold at most `most` rules."""
    return next(card for card in cards[::-1] if len(card.rules) <= most)


def shortest_as_good(folds: list[tuple[list[Card], Rows]]) -> int:
    """Return the least length that is within half a standard error of the best.

    Each fold has its cards and its held-out rows. With d(x) what a length loses to the
    best on row x, it is as good if Σ d ≤ √(Σ d²) / 2. Only the rows on which two cards
    differ count, so a sure rule for a rare class is worth its place.
    """
    most = max(len(card.rules) for cards, _ in folds for card in cards)
    lengths = range(1, max(most, 1) + 1)
    won = np.hstack(
        [[rows.winnings(longest(cards, n)) for n in lengths] for cards, rows in folds]
    )
    d = won[won.sum(axis=1).argmax()] - won
    return lengths[np.argmax(d.sum(axis=1) <= np.linalg.norm(d, axis=1) / 2)]
