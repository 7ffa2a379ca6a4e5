"""What the units behind the frontier could gain, and whom they could copy."""

import re

import pandas as pd

from envirobook.studies.dea_sbm.scored import Scored
from envirobook.studies.dea_sbm.setup import Setup
from support.dea import Efficiency

MOST_LISTED = 8
# A target outside these multiples of today's amount speaks of the data, not of waste.
LEAST_TARGET, MOST_TARGET = 0.01, 10
# A label that speaks of a rate. An amount a year is still a total.
RATE = r"%|(/|(\b|_)per(\b|_))(?! ?(y|a\b|annum|month|day))|a.head|capita\b"


def changes(setup: Setup, result: Efficiency) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each latest unit's change to its target, and the absurd ones as shares.

    A unit beyond the frontier keeps its amounts, and so does one with an absurd target.
    """
    now = setup.of_latest(setup.table)[setup.changeable]
    targets = setup.of_latest(result.targets)[setup.changeable]
    targets = targets.mask(setup.of_latest(result.beyond), now, axis=0)
    multiples = (targets / now).where((targets > 0) & (now > 0))
    absurd = multiples[(multiples < LEAST_TARGET) | (multiples > MOST_TARGET)]
    absurd = absurd.dropna(how="all") - 1
    targets.loc[absurd.index] = now
    return targets - now, absurd


class Gains:
    """The latest period's changes to reach the frontier. A saving is negative.

    `amounts` has a row for each unit, and `shares` the same as shares of what it has
    `now`. `together` gives each column's total `now`, its `change`, their ratio
    `share`, and the unit that gives `most` of it. Rates do not add up, so they are
    averaged: `kinds` says which is which. The answer leads with one `column`.
    `teachers` holds the peers of the units that the report may name, the weightiest
    first. Units with `absurd` targets get no advice, and if they are many, all advice
    is `withheld`.
    """

    def __init__(self, scored: Scored) -> None:
        setup = scored.setup
        self.now = now = setup.of_latest(setup.table)[setup.changeable]
        amounts, self.absurd = changes(setup, scored.result)
        self.withheld = len(self.absurd) > len(now) / 4
        self.amounts, self.shares = amounts, (amounts / now).where(amounts != 0, 0)
        rates = [c for c in now if re.search(RATE, str(setup.labels[c]).casefold())]
        self.kinds = {name: "average" if name in rates else "total" for name in now}
        self.together = pd.DataFrame({"now": now.sum(), "change": amounts.sum()})
        self.together.loc[rates] /= len(now)
        self.together["share"] = amounts.sum() / now.sum()
        self.together["most"] = amounts.abs().idxmax()
        first = (self.together["share"].abs() >= 0.005).idxmax()
        self.column = first if setup.orientation == "input" else setup.outputs[0]
        self.furthest = list(scored.behind.drop(self.absurd.index)[:MOST_LISTED])
        self.focus = setup.focus or [*self.furthest, scored.league.index[0]][0]

        # A large peer counts for more than its weight alone would say.
        made, links = setup.table[setup.outputs], scored.result.peers
        sizes = (made / made.mean()).sum(axis=1)[links["peer"]].to_numpy()
        peers = scored.peers["peer"].iloc[(-sizes * links["weight"]).argsort()]
        rows = setup.of_latest(setup.table.index.to_series())
        named = rows[[*self.furthest, self.focus]].items()
        self.teachers = {n: list(peers[peers.index == at].unique()) for n, at in named}
