"""Worlds for the fuzzy regression study: its links, its warnings and its bands.

A world draws the rows that the study sees, and then many more on which to judge it.
The first input is called x0. Every setting is the default, but for the roles,
and the reader is told that no row is a total.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.truth import Result, World, opened
from envirobook.studies import fuzzy_regression as steps
from support.fuzzy_regression import Triangular, compare, excess, ordinary_interval

FRESH, AHEAD = 300, 5  # the new rows, and the periods ahead that they fall in
Draw = Callable[[Generator, np.ndarray], np.ndarray]  # from each row's period


def bell(generator: Generator, time: np.ndarray) -> np.ndarray:
    return generator.normal(size=len(time))


def skewed(generator: Generator, time: np.ndarray) -> np.ndarray:
    return generator.lognormal(size=len(time))


def heavy(generator: Generator, time: np.ndarray) -> np.ndarray:
    return generator.standard_t(3, len(time))


def wandering(generator: Generator, time: np.ndarray) -> np.ndarray:
    """A random walk that tends to rise."""
    return generator.normal(0.3, 1, time.max() + 1).cumsum()[time]


def climbing(step: float) -> Draw:
    return lambda generator, time: step * time + bell(generator, time)


def growing(generator: Generator, time: np.ndarray) -> np.ndarray:
    return np.exp(time / 20) * bell(generator, time)


def by_site(generator: Generator, time: np.ndarray) -> np.ndarray:
    """Ten sites, listed in turn, each with a lasting level of its own."""
    return generator.normal(size=10)[time % 10] + 0.3 * bell(generator, time)


def by_site_climbing(generator: Generator, time: np.ndarray) -> np.ndarray:
    return by_site(generator, time) + 0.5 * (time // 10)


def in_turn(time: np.ndarray) -> np.ndarray:
    return time % 10


def in_blocks(generator: Generator, time: np.ndarray) -> np.ndarray:
    """Sites that follow one another down the file, each with a level of its own."""
    site = blocks(time)
    return generator.normal(size=site.max() + 1)[site] + 0.5 * bell(generator, time)


def blocks(time: np.ndarray) -> np.ndarray:
    """Number the sites. Later ones have more rows, and each new row is a new site."""
    known = np.sqrt(4 * time[:-FRESH]).astype(int)
    return np.r_[known, known[-1] + 1 + np.arange(FRESH)]


def scattered(time: np.ndarray) -> np.ndarray:
    """Fifteen sites of unequal size, whose rows stand in no order."""
    return np.random.default_rng(0).integers(15, size=len(time))


def by_scattered_site(generator: Generator, time: np.ndarray) -> np.ndarray:
    return generator.normal(size=15)[scattered(time)] + 0.6 * bell(generator, time)


@dataclass(frozen=True)
class Tables:
    """Tables in which y is `slope` × x0 plus `noise`, and the claims to `judge`."""

    rows: int
    inputs: int
    judge: tuple[Callable[..., Iterator[Result]], ...]
    slope: float = 0
    x: Draw = bell
    noise: Draw = bell
    shared: float = 0  # the correlation between the inputs
    uneven: bool = False  # whether the noise grows with the last input
    ranges: str = "even"  # or "none" for plain numbers, or "fan" to widen with x0
    dated: bool = False
    changes: bool = False  # whether the errors truly change with time
    sites: Callable[[np.ndarray], np.ndarray] | None = None  # gives the column "site"
    unit: str | None = "site"  # or None, to leave that column unused
    slip: float = 0  # what is added by mistake to the first row

    def draw(self, generator: Generator) -> pd.DataFrame:
        time = np.r_[: self.rows, self.rows + np.arange(FRESH) % AHEAD]
        common, *own = (self.x(generator, time) for _ in range(self.inputs + 1))
        X = np.sqrt(self.shared) * common + np.sqrt(1 - self.shared) * np.array(own)
        table = pd.DataFrame(X.T + 5 * (self.ranges != "fan")).add_prefix("x")
        noise = self.noise(generator, time) * (X[-1] if self.uneven else 1)
        even = generator.uniform(1, 2, len(time))
        spread = {"even": even, "none": 0, "fan": even + 10 * np.abs(X[0])}[self.ranges]
        table = table.assign(y=self.slope * X[0] + noise, e=spread, year=1950 + time)
        if self.sites:
            table["site"] = [f"site {number}" for number in self.sites(time)]
            table["year"] = 1950 + table.groupby("site").cumcount()
        table.loc[0, "y"] += self.slip
        return table

    def __call__(self, generator: Generator) -> Iterator[Result]:
        table = self.draw(generator)
        known, fresh = table[: self.rows], table[self.rows :]
        inputs = list(table.columns[: self.inputs])
        given = {
            "inputs": inputs,
            "target": "y",
            "spread": "e",
            "reading": "totals: keep",
        }
        given["period"] = "year" if self.dated else None
        given["unit"] = self.unit if self.sites else None
        given["new_data"] = fresh[inputs] if bands in self.judge else ""
        setup = steps.Setup(opened("fuzzy_regression", known, **given))
        facts = study(setup, bands in self.judge, strays in self.judge)
        for claims in self.judge:
            yield from claims(self, facts, Triangular(fresh["y"], fresh["e"]))


def study(setup: steps.Setup, with_bands: bool, with_hinges: bool) -> steps.Facts:
    """Take the notebook's steps, but for the slow ones that no claim will read."""
    models = {name: setup.fit(name) for name in (setup.method, "diamond")}
    model, covering = models[setup.method], setup.cover() if with_bands else None
    hinges = steps.hinges(setup, model) if with_hinges else None
    return steps.Facts(
        setup,
        models,
        steps.relation(setup, model),
        hinges,
        with_hinges and steps.suspect(setup, hinges),
        compare(models, setup.X, setup.observed),
        covering,
        steps.trial(setup, {}) if with_bands else None,
        steps.trend(setup),
        steps.predict(setup, models, covering),
    )


def links(world: Tables, facts: steps.Facts, fresh: Triangular) -> Iterator[Result]:
    found = facts.relation
    truth = world.slope * (found.index == "x0")
    wrong = (found["sign"] != 0) & (found["sign"] != np.sign(truth))
    yield Result("A link that is not there, or reversed", "false alarm", wrong.any())
    if world.slope:
        own = found.loc["x0"]
        off = own["verdict"] == "firm" and not 0.5 <= own["center"] / world.slope <= 2
        yield Result("The true link", "found", own["sign"] == np.sign(world.slope))
        yield Result("A firm slope out by a factor of two", "false alarm", off)


def trends(world: Tables, facts: steps.Facts, fresh: Triangular) -> Iterator[Result]:
    kind = "found" if world.changes else "false alarm"
    yield Result("A trend in the errors", kind, facts.trend.drift or facts.trend.grow)


def strays(world: Tables, facts: steps.Facts, fresh: Triangular) -> Iterator[Result]:
    if world.slip:
        named = facts.suspect and facts.hinges.index[0] == facts.setup.X.index[0]
        yield Result("The mistyped row", "found", named)
    else:
        yield Result("A sound row put up for checking", "false alarm", facts.suspect)


def bands(world: Tables, facts: steps.Facts, fresh: Triangular) -> Iterator[Result]:
    setup, aim = facts.setup, facts.setup.coverage
    ends = facts.ahead[["covering_low", "covering_high"]].to_numpy().T
    covering = Triangular.from_range(*ends)
    ordinary = ordinary_interval(setup.X, setup.observed, setup.new, aim)

    def coverage(
        claim: str, band: Triangular, rows: np.ndarray, kind: Any = "aside"
    ) -> Result:
        held = pd.DataFrame(
            {"held": excess(fresh, band) <= 0, "width": 2 * band.spread}
        )
        share, width = held[rows].mean()
        return Result(claim, kind, share, aim, width)

    def cost(band: Triangular) -> float:
        return np.mean(band.spread + np.maximum(excess(fresh, band), 0) / (1 - aim))

    advised = facts.dependable & ~facts.ahead["outside_range"].to_numpy()
    yield coverage("The covering band, where advised", covering, advised, "coverage")
    yield coverage("Ordinary regression's, on those rows", ordinary, advised)
    if world.changes:
        every = np.ones(FRESH, bool)
        yield coverage("The covering band, if warnings are ignored", covering, every)
    else:
        yield Result(
            "The band fell short in its test", "false alarm", facts.trial.short
        )
    verdict = facts.trial.lead
    if world.ranges == "fan":
        yield Result("The band beats ordinary regression", "found", verdict == "ahead")
    wrong = "behind" if cost(covering) < cost(ordinary) else "ahead"
    yield Result("The worse band called the better", "false alarm", verdict == wrong)


def next_period(
    world: Tables, facts: steps.Facts, fresh: Triangular
) -> Iterator[Result]:
    """Judge the range for the next period, had its inputs been those supposed."""
    moved = facts.supposed["x0"].item() - facts.setup.new["x0"].to_numpy()
    then = Triangular(fresh.center + world.slope * moved, fresh.spread)[::AHEAD]
    low, high = facts.covering.predict_interval(facts.supposed)[0]
    held = np.mean(excess(then, Triangular.from_range(low, high)) <= 0)
    share, width = (held, high - low) if facts.dependable else (np.nan, np.nan)
    yield Result("The range for the next period", "coverage", share, 0.9, width)


STEADY, EVERY = (links, trends, bands), (links, trends, bands, strays)
DRIFT = {"slope": 2, "ranges": "none", "changes": True}
PANEL = {"dated": True, "sites": in_turn}
WORLDS = [
    World("No link at all", Tables(120, 3, STEADY), tuned=True),
    World(
        "One strong link", Tables(20, 3, (links, trends, strays), slope=2), tuned=True
    ),
    World(
        "Unrelated series that wander",
        Tables(30, 2, (links,), x=wandering, noise=wandering, dated=True),
        tuned=True,
    ),
    World(
        "Linked series that wander",
        Tables(40, 2, STEADY, slope=2, x=wandering, dated=True),
        tuned=True,
    ),
    World(
        "Unrelated series that climb together",
        Tables(30, 1, (links,), x=climbing(0.3), noise=climbing(0.3), dated=True),
        tuned=True,
    ),
    World(
        "A climbing input and a wandering outcome, undated",
        Tables(60, 3, (links,), x=climbing(0.1), noise=wandering),
    ),
    World("Only 12 rows", Tables(12, 2, EVERY, slope=4), tuned=True),
    World(
        "Ten inputs, of which one matters",
        Tables(40, 10, STEADY, 2, ranges="none"),
        tuned=True,
    ),
    World("Inputs that move together", Tables(60, 3, (links,), slope=4, shared=0.95)),
    World(
        "Plain numbers with wild errors",
        Tables(120, 2, EVERY, slope=2, noise=heavy, ranges="none"),
        tuned=True,
    ),
    World(
        "Errors that grow with a skewed input",
        Tables(120, 2, STEADY, slope=2, x=skewed, uneven=True),
        tuned=True,
    ),
    World("Ranges that fan out", Tables(120, 1, (bands,), slope=2, ranges="fan")),
    World(
        "One mistyped figure", Tables(25, 2, (strays,), slope=2, slip=15), tuned=True
    ),
    World(
        "The same ten sites again and again",
        Tables(60, 2, (links,), x=by_site, noise=by_site),
        tuned=True,
    ),
    World(
        "Sites in no order, whose names go unused",
        Tables(
            90,
            2,
            (links,),
            3,
            by_scattered_site,
            by_scattered_site,
            sites=scattered,
            unit=None,
        ),
    ),
    World(
        "Sites in no order, with no names at all",
        Tables(90, 2, (links,), 3, by_scattered_site, by_scattered_site),
    ),
    World(
        "Plain numbers with lopsided errors",
        Tables(50, 3, EVERY, slope=4, noise=skewed, ranges="none"),
    ),
    World(
        "Those ten sites, named as such",
        Tables(60, 2, (links,), x=by_site, noise=by_site, sites=in_turn),
    ),
    World(
        "Named sites that all climb, with periods",
        Tables(100, 2, (links,), x=by_site_climbing, noise=by_site_climbing, **PANEL),
        tuned=True,
    ),
    World(
        "A true link among named sites, with periods",
        Tables(100, 2, (links,), slope=3, x=by_site, noise=by_site_climbing, **PANEL),
        tuned=True,
    ),
    World(
        "Twenty named sites of unequal size",
        Tables(100, 2, STEADY, slope=2, x=in_blocks, noise=in_blocks, sites=blocks),
    ),
    World(
        "A climbing input, one period ahead",
        Tables(24, 1, (bands, next_period), slope=2, x=climbing(1), dated=True),
    ),
    World(
        "A drift, with periods",
        Tables(60, 1, (trends, bands), noise=climbing(0.07), dated=True, **DRIFT),
    ),
    World(
        "A drift, undated",
        Tables(60, 1, (trends, bands), noise=climbing(0.07), **DRIFT),
    ),
    World(
        "A faint drift, undated", Tables(60, 1, (bands,), noise=climbing(0.02), **DRIFT)
    ),
    World(
        "Errors that grow with time",
        Tables(60, 1, (trends, bands), noise=growing, dated=True, **DRIFT),
    ),
]
