"""What is left of the savings and the names, if every figure is off by about 5%."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from envirobook.studies.dea_sbm.gains import Gains
from envirobook.studies.dea_sbm.scored import Scored

NOISE = 0.05
DRAWS = 19  # one more draw falls between the least and the most of these 9 times in 10
IDEAL_DRAWS = 9
MARGIN = 1.2  # over the waste that noise gives at worst, since those draws are few
GROWTH = 1.25  # by simulation, false waste grows as the errors to this power
MOST_NOISE = 0.25  # that rule was not tried on larger errors
PERSISTS = 0.8 * DRAWS  # the draws in which a name must come up
MOST_UNITS = 100  # of more, a sample is scored again, though still against them all


class Draw(NamedTuple):
    """The tried units' scores, and each column's change as a share of its total.

    `largest` has most of the leading column's change; `links` holds each (unit, peer).
    """

    scores: pd.Series
    shares: pd.Series
    largest: str
    links: set[tuple[str, str]]


class Noise:
    """The latest period, scored again and again with random errors in its figures.

    `savings` gives the `low` and `high` of each column's change, as shares of its
    total, and what noise `alone` gives where no unit wastes anything.
    Waste is `real` if the scores are lower than noise alone makes them, and errors
    would have to pass `least_errors` to explain it. `steady` names the units that stay
    far behind, and `firm` those of them that noise alone cannot explain. `teachers`
    holds the peers that stay too.
    `largest` says whether one unit keeps the largest change in the leading column.
    """

    def __init__(self, scored: Scored, gains: Gains) -> None:
        self.scored, self.gains, setup = scored, gains, scored.setup
        self.generator, result = np.random.default_rng(setup.seed), scored.result
        today = setup.frontier[result.targets.columns]
        ideal = result.targets.loc[today.index].mask(result.beyond, today, axis=0)
        self.tried = _tried(setup.of_latest(today), gains.furthest)
        self.rows = today.index.get_indexer(setup.latest.index[self.tried["place"]])
        exact = self._draw(today, 0)
        noisy = [self._draw(today, NOISE) for _ in range(DRAWS)]
        alone = [self._draw(ideal, NOISE) for _ in range(IDEAL_DRAWS)]

        # A sample's saving is not quite the table's, so we carry over how far it moves.
        moves = pd.DataFrame(draw.shares - exact.shares for draw in [exact, *noisy])
        # Errors swell a saving, and may have swollen today's by as much already.
        ends = gains.together["share"] + pd.concat([moves, moves - moves.median()])
        # Good outputs can only rise, and the rest fall by at most all that they are.
        rises = ends.columns.isin(setup.outputs)
        ends = ends.clip(np.where(rises, 0, -1), np.where(rises, np.inf, 0), axis=1)
        faked = pd.DataFrame(draw.shares for draw in alone).median()
        self.savings = pd.DataFrame(dict(low=ends.min(), high=ends.max(), alone=faked))

        waste, by_noise = -np.log(exact.scores), -np.log([x.scores for x in alone])
        picks = self.tried["picks"].mask(waste.index.isin(gains.absurd.index), 0)
        totals = by_noise @ picks
        at_worst = MARGIN * (totals.mean() + 1.5 * totals.std(ddof=1))
        times = max(picks @ waste, 0) / max(at_worst, NOISE)
        self.real = times > 1
        self.least_errors = min(NOISE * times ** (1 / GROWTH), MOST_NOISE)
        # A unit can stand out alone, but not against a sample: the worst of many would.
        enough = MARGIN * by_noise.max() if len(setup.latest) <= MOST_UNITS else np.inf
        beyond_noise = (self.real | (waste > enough)) & (not gains.withheld)
        stays = sum(in_last_quarter(draw.scores) for draw in noisy) >= PERSISTS
        self.steady = [unit for unit in gains.furthest if stays[unit]]
        self.firm = [unit for unit in self.steady if beyond_noise[unit]]

        links = Counter(link for draw in noisy for link in draw.links)
        self.teachers = {
            unit: [peer for peer in peers if links[unit, peer] >= PERSISTS]
            for unit, peers in gains.teachers.items()
        }
        most = gains.together.at[gains.column, "most"]
        self.largest = self.real and sum(x.largest == most for x in noisy) >= PERSISTS

    def _draw(self, frontier: pd.DataFrame, noise: float) -> Draw:
        """Put errors in every figure of the frontier, and score the tried units."""
        scorer, units = self.scored.setup.scorer, self.tried.index
        exact = frontier.to_numpy() * scorer.variables.signs
        varies = np.ptp(exact, axis=0) > 0  # a column of ones, say, was never measured
        reference = exact * self.generator.lognormal(0, noise * varies, exact.shape)
        points = reference[self.rows]
        own = len(points) == len(reference)
        solution, targets = scorer.project(points, None if own else reference)
        changes = np.abs(targets) - np.abs(points)
        changes[units.isin(self.gains.absurd.index)] = 0
        weights = self.tried["weight"].to_numpy()
        shares = pd.Series(weights @ changes, list(frontier)).div(weights @ abs(points))
        leading = changes[:, frontier.columns.get_loc(self.gains.column)]
        # A peer and its idle twin are one unit.
        peers = self.scored.names[frontier.index[solution.peers % len(frontier)]]
        links = set(zip(units[solution.points], peers, strict=True))
        scores = pd.Series(solution.scores, units)
        return Draw(scores, shares, units[np.abs(leading).argmax()], links)


def in_last_quarter(scores: pd.Series) -> pd.Series:
    """Mark the units that are behind, and in the last quarter or the last three."""
    return (scores.rank(method="min") <= max(3, len(scores) / 4)) & (scores < 1)


def _tried(latest: pd.DataFrame, named: list[str]) -> pd.DataFrame:
    """Return the units to score again, with each one's `weight` in the totals.

    A sample `picks` units in proportion to their size, and adds those to be `named`.
    """
    units = pd.DataFrame({"place": range(len(latest)), "picks": 1, "weight": 1})
    if len(latest) > MOST_UNITS:
        sizes = (latest / latest.sum()).mean(axis=1).to_numpy()
        units["picks"] = np.diff(np.round(sizes.cumsum() * MOST_UNITS), prepend=0)
        units["weight"] = units["picks"] / sizes
    units.index = latest.index
    return units[(units["picks"] > 0) | units.index.isin(named)]
