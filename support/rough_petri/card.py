"""Choose a short list of rules, each for what it adds to the others.

A set of rows is held as the bits of an integer, so that "and" is one operation.
"""

from collections.abc import Iterable
from itertools import accumulate, combinations, product
from operator import or_
from typing import NamedTuple

import numpy as np
import pandas as pd

from support.rough_petri.facts import Fact
from support.rough_petri.rules import assurance, bits, rule_scores

MOST_A_CLASS = 150  # only the surest simpler forms of rules compete for a card
Rule = tuple[tuple[Fact, ...], int]  # its conditions, and the number of its class


class Card(NamedTuple):
    """Rules in order, each with the rows that it gets right and that it decides."""

    rules: dict[Rule, tuple[int, int]]
    default: int


class Rows:
    """A decision table, as the rows of each fact and of each of `kinds` classes."""

    def __init__(self, table: pd.DataFrame, classes: np.ndarray, kinds: int) -> None:
        self.count, self.all = len(table), (1 << len(table)) - 1
        self.members = [bits(classes == kind) for kind in range(kinds)]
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

    def follow(self, card: Card) -> tuple[int, int]:
        """Return the rows that a card covers, and those that it classes rightly."""
        left, right = self.all, 0
        for rule in card.rules:
            decided = self.meeting(rule) & left
            left, right = left ^ decided, right | decided & self.members[rule[1]]
        return self.all ^ left, right | left & self.members[card.default]

    def scores(self, card: Card) -> dict[str, float]:
        """Return a card's length, and its `rule_scores` on these rows."""
        covered, right = self.follow(card)
        counts = self.count, covered.bit_count(), (right & covered).bit_count()
        return {"rules": len(card.rules)} | rule_scores(*counts)

    def card(self, rules: Iterable[Rule], support: int, confidence: float) -> Card:
        """Keep the rules that are good enough on the rows that earlier ones leave."""
        left, kept = self.all, {}
        for rule in rules:
            decided = self.meeting(rule) & left
            right = (decided & self.members[rule[1]]).bit_count()
            if right >= support and right / decided.bit_count() >= confidence:
                kept[rule], left = (right, decided.bit_count()), left ^ decided
        sizes = [(rows & (left or self.all)).bit_count() for rows in self.members]
        return Card(kept, sizes.index(max(sizes)))

    def words(self, sets: Iterable[int]) -> np.ndarray:
        """Return sets of rows as columns of 64-bit words, to count many at once."""
        size = self.count // 64 + 1
        raw = b"".join(rows.to_bytes(8 * size, "little") for rows in sets)
        return np.frombuffer(raw, np.uint64).reshape(-1, size).T.copy()


class Chooser:
    """Ranks the minimal rules and their simpler forms, and makes cards of them.

    A simpler form keeps one or two conditions, and may open an interval at one end.
    The most confident rule stands first, so an exception precedes its broad rule.
    """

    def __init__(self, known: Rows, minimal: list[Rule], wider: dict) -> None:
        parts, opened, counts = [], [], {}
        for (tests, kind), size in product(minimal, (1, 2)):
            parts += [(part, kind) for part in combinations(tests, size)]
        for part, kind in dict.fromkeys(parts):
            forms = product(*(wider.get(fact, [fact]) for fact in part))
            opened += [(form, kind) for form in forms]
        for rule in dict.fromkeys([*opened, *parts, *minimal]):
            rows = known.meeting(rule)
            counts[rule] = (rows & known.members[rule[1]]).bit_count(), rows.bit_count()
        # Each class has its share of the places, so that a rare one is not crowded out.
        surest = sorted(counts, key=lambda rule: -assurance(*counts[rule]))
        kept = set(minimal) | {rule for rule in counts if len(rule[0]) == 1}
        for kind in range(len(known.members)):
            kept.update([rule for rule in surest if rule[1] == kind][:MOST_A_CLASS])
        self.known, self.ranked = known, [rule for rule in surest if rule in kept]
        self.ranked.sort(key=lambda r: (-counts[r][0] / counts[r][1], len(r[0])))
        self.columns = [columns_of([rule]) for rule in self.ranked]
        self.met = known.words(map(known.meeting, self.ranked))
        self.hits = self.met & known.words(known.members[k] for _, k in self.ranked)

    def cards(self, support: int, confidence: float, most: int) -> list[Card]:
        """Return ever longer cards, adding the rule that gains most rows.

        Where there is room, a last rule spells out where the default class holds.
        That class stays the default until `Rows.card` is given the finished list.
        """
        known, ranked, everyone = self.known, self.ranked, np.arange(len(self.ranked))
        card = known.card([], support, confidence)
        cards, chosen, tried = [card], list[int](), list[int]()
        while len(card.rules) < most:
            covered, right = known.follow(card)
            taken = accumulate(map(known.meeting, card.rules), or_, initial=0)
            # Each rule decides the rows that the chosen rules above it leave.
            free = ~known.words(taken).take(np.searchsorted(chosen, everyone), axis=1)
            won, decided = _count(self.hits & free), self.met & free
            gains = won - _count(decided & known.words([right]))
            won[chosen] = gains[tried] = 0
            gains[(won < support) | (won / _count(decided).clip(1) < confidence)] = 0
            # The last rule changes no verdict, so it is not worth another measurement.
            usual, rest = known.members[card.default] & ~covered, known.all ^ covered
            spare = _count(self.hits & known.words([usual]))
            sure = spare / _count(self.met & known.words([rest])).clip(1) >= confidence
            closing = np.flatnonzero(sure & (won >= support)).tolist()
            used = columns_of(card.rules)
            costs = [(len(self.columns[n] - used), -spare[n], n) for n in closing]
            last = [ranked[min(costs)[-1]]] if costs else []
            closed = known.card([*card.rules, *last], support, confidence)
            cards.append(closed._replace(default=card.default))
            if gains.max(initial=0) <= 0:
                return cards
            tried.append(int(gains.argmax()))
            places = sorted([tried[-1], *chosen])
            card = known.card([ranked[at] for at in places], support, confidence)
            chosen = [at for at in places if ranked[at] in card.rules]
        return [*cards, card]


def _count(words: np.ndarray) -> np.ndarray:
    return np.bitwise_count(words).sum(axis=0, dtype=np.int32)


def columns_of(rules: Iterable[Rule]) -> set[int]:
    """Return the places of the columns that these rules test."""
    return {fact.column for facts, _ in rules for fact in facts}


def longest(cards: list[Card], most: float) -> Card:
    """Return the last of the cards that hold at most `most` rules."""
    return next(card for card in cards[::-1] if len(card.rules) <= most)


def shortest_as_good(right: dict[int, int]) -> int:
    """Return the least length that is within half a standard error of the best.

    `right` gives each length's held-out rows that were classed rightly. Only the rows
    on which two cards differ count, so a sure rule for a rare class is worth its place.
    """
    best = max(right.values(), key=int.bit_count)
    lost = {n: best.bit_count() - rows.bit_count() for n, rows in right.items()}
    return min(n for n in right if lost[n] <= (best ^ right[n]).bit_count() ** 0.5 / 2)
