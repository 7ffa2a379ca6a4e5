"""Simulated panels of farms, whose last and next year we can draw again and again.

To be quick, each has 20 farms, and runs the quick grids of two cheap models.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.base import clone

from benchmarks.truth import Result, World, opened
from envirobook.studies import dea_ml as steps
from envirobook.studies.dea_ml.league import QUESTIONS
from envirobook.studies.dea_ml.ways import MODEL, Ways
from support.dea.learning import EXACT, LAST, Comparison, compare

FARMS, COPIES = 20, 8
NAMES = [f"farm {number:02}" for number in range(FARMS)]
ROLES = {
    "inputs": ["land", "water"],
    "outputs": ["wheat"],
    "unit": "farm",
    "period": "year",
}
SETTINGS = {
    "reading": "totals: keep",
    "grid": "quick",
    "models": ["Linear regression", "Decision tree"],
}


@dataclass(frozen=True)
class Farming:
    """How a world's figures arise. Every spread is that of a logarithm.

    Farms differ for good by `lasting`, and from year to year by `noise`. The `weather`
    changes all of a year's harvests alike, and so changes no score. In one year in
    five, one farm's harvest makes a `leap`. Each year every farm's traits `drift` for
    good. With `slips`, the noise has heavy tails. `best` names the right ways for a new
    and for a known farm, where one is far ahead.
    """

    years: int
    lasting: float
    noise: float
    weather: float = 0
    leap: float = 0
    drift: float = 0
    slips: bool = False
    same_size: bool = False
    best: dict[str, str] = field(default_factory=dict)

    def figures(
        self, rng: np.random.Generator, farms: np.ndarray, weather: np.ndarray
    ) -> pd.DataFrame:
        """Draw a year for each weather, for farms shaped (years, farms, 3)."""
        shape = len(weather), FARMS, 3
        noise = rng.standard_t(3, shape) if self.slips else rng.normal(size=shape)
        drawn = farms + self.noise * noise
        size, land, water = drawn.transpose(2, 0, 1)
        size *= not self.same_size
        wheat = size + self.weather * weather[:, None]
        for harvests in wheat:
            harvests[rng.integers(FARMS)] += self.leap * (rng.random() < 0.2)
        logs = {"land": size + land, "water": size + water, "wheat": wheat}
        amounts = {name: 100 * np.exp(values.ravel()) for name, values in logs.items()}
        keys = {"farm": NAMES * len(weather), "year": np.arange(wheat.size) // FARMS}
        return pd.DataFrame(amounts | keys)

    def both_kinds(
        self, rng: np.random.Generator, farms: np.ndarray, weather: np.ndarray
    ) -> pd.DataFrame:
        """Draw the known farms' figures, and those of as many newcomers."""
        others = rng.normal(0, self.lasting, (len(weather), FARMS, 3))
        known = self.figures(rng, farms, weather).assign(new=False)
        fresh = self.figures(rng, others, weather).assign(new=True, farm="newcomer")
        return pd.concat([known, fresh], ignore_index=True)

    def trial(self, rng: np.random.Generator) -> Iterator[Result]:
        # Each farm's size, and its use of land and of water for that size.
        farms = rng.normal(0, self.lasting, (FARMS, 3))
        weather = rng.normal(size=self.years)
        moves = rng.spawn(1)[0].normal(0, self.drift, (self.years + COPIES, FARMS, 3))
        history = farms + moves[: self.years].cumsum(axis=0)
        table, farms = self.figures(rng, history, weather), history[-1]
        setup = steps.Setup(opened("dea_ml", table, **ROLES, **SETTINGS))
        with parallel_config("sequential"):
            result = compare(setup.panel, setup.grid, setup.folds, setup.models)
            new, known = (steps.try_ways(result, new) for new in (True, False))
        for kind, ways in {"new": new, "known": known}.items():
            if kind in self.best:
                claim = f"Advises the right way for a {kind} unit"
                yield Result(claim, "found", ways.way == self.best[kind])
        if "new" in self.best:
            yield Result("Says that it beats guessing", "found", new.beats_guessing)
            named = new.clear_winner and new.way == self.best["new"]
            yield Result("Names the winner", "found", named)
        later = self.both_kinds(rng, farms + moves[-COPIES:], rng.normal(size=COPIES))
        yield from next_year(result, new, known, later)
        again = self.figures(rng, farms, weather[-1].repeat(COPIES))
        yield from last_year(result, again)


def next_year(
    result: Comparison, new: Ways, known: Ways, rows: pd.DataFrame
) -> Iterator[Result]:
    """Judge what the report promises, by many draws of the year to come.

    A newcomer's true score is the one that it would get if it alone joined.
    """
    years = [year for _, year in rows.groupby("year")]
    truth = pd.concat(result.panel.against(year, year[~year["new"]]) for year in years)
    rows = rows.assign(truth=truth.clip(upper=1))
    scored = steps.score_new(result, rows, new, known).set_axis(rows.index)
    scored["miss"] = (scored["score"] - rows["truth"]).abs()
    for kind, marked in [("new", rows["new"]), ("known", ~rows["new"])]:
        part = scored[marked & ~scored["outside_range"]]
        bound = part["expected_error"]
        inside = (part["miss"] <= bound + 1e-9).mean()
        claim = f"The bound on a {kind} unit's miss"
        yield Result(claim, "coverage", inside, 0.9, bound.mean())
    told = scored[~scored["outside_range"]]
    low = told["miss"].mean() > 2 * told["expected_error"].mean()
    yield Result("States under half of the usual miss", "false alarm", low)

    average = result.actual.mean()
    guesses = {EXACT: scored["exact"].clip(upper=1), MODEL: scored["model"]}
    misses = pd.DataFrame(guesses).assign(mean=average).sub(rows["truth"], axis=0)
    true = misses[rows["new"]].abs().mean()
    wrong = new.clear_winner and true[new.way] > true[[EXACT, MODEL]].min()
    yield Result("Names the wrong winner", "false alarm", wrong)
    wrong = new.beats_guessing and true[new.way] >= true["mean"]
    yield Result("Wrongly says that it beats guessing", "false alarm", wrong)


def last_year(result: Comparison, rows: pd.DataFrame) -> Iterator[Result]:
    """Judge the 95% intervals, by many more rows that meet the test year's frontier."""
    panel, before = result.panel, result.panel.periods[-2]
    past, guesses = panel.before(panel.periods[-1]), {}
    for (name, design), regressor in result.regressors.items():
        fitted = panel.fit(clone(regressor), design, past)
        guesses[name, design] = panel.predict(fitted, design, rows)
    guesses[EXACT, ""] = panel.exact(rows, before).clip(upper=1)
    guesses[LAST, ""] = panel.last_scores(rows, before)
    actual = panel.exact(rows, panel.periods[-1]).clip(upper=1)
    true = pd.DataFrame(guesses).sub(actual, axis=0).abs().mean()

    league, by_design = steps.League(result), true.groupby(level=1).mean()
    for name, gaps in league.gaps.items():
        for key in league.entrants:
            _, low, high = gaps.loc[key]
            yield held(
                "A model against a baseline", low, high, true[key] - true[name, ""]
            )
    for lead, (first, second) in zip(league.design_leads, QUESTIONS, strict=True):
        truth = by_design[second] - by_design[first]
        yield held("One design against another", lead.low, lead.high, truth)


def held(what: str, low: float, high: float, truth: float) -> Result:
    claim = f"The interval for {what.lower()}"
    return Result(claim, "coverage", low <= truth <= high, 0.95, high - low)


WORLDS = [
    World(
        "Good and bad harvests, five years",
        Farming(5, 0.3, 0.02, weather=0.3, best={"known": LAST}).trial,
        tuned=True,
    ),
    World(
        "Farms with no lasting traits, three years",
        Farming(3, 0, 0.3, weather=0.05).trial,
        tuned=True,
    ),
    World(
        "Steady farms, four years",
        Farming(4, 0.3, 0.005, weather=0.005, best={"new": EXACT}).trial,
        tuned=True,
    ),
    World(
        "One farm leaps now and then, four years",
        Farming(4, 0.3, 0.03, leap=0.7).trial,
        tuned=True,
    ),
    World(
        "Farms of one size in wild weather, four years",
        Farming(4, 0.3, 0.02, weather=0.5, same_size=True, best={"new": MODEL}).trial,
        tuned=True,
    ),
    World(
        "Farms that drift apart, eight years",
        Farming(8, 0.3, 0.01, weather=0.02, drift=0.05).trial,
    ),
    World(
        "Figures with rare large slips, six years",
        Farming(6, 0.3, 0.005, slips=True, best={"new": EXACT}).trial,
    ),
]
