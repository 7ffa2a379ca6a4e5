"""Simulated plants behind a known frontier, through the efficiency study's steps.

Two settings differ from the defaults, and neither reaches a verdict. `draws` is 100,
since only the corrected scores use them. Intervals need `model` to be radial.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.truth import Result, World, opened
from envirobook.studies import Study
from envirobook.studies import dea_sbm as steps
from envirobook.studies.dea_sbm.noise import NOISE

Results = Iterator[Result]
STUDIES: dict[str, Study] = {}


def plants(
    draw: Generator, count: int, inputs: int, power: float = 0.8
) -> pd.DataFrame:
    """Return plants on a Cobb-Douglas frontier. A `power` of 1 is constant returns."""
    needed = pd.DataFrame(draw.uniform(1, 10, (count, inputs))).add_prefix("x")
    return needed.assign(y=needed.prod(axis=1) ** (power / inputs))


def waste(draw: Generator, count: int, kind: str = "half-normal") -> np.ndarray:
    """Return how many times the inputs that it needs each plant uses."""
    kinds = {
        "half-normal": np.abs(draw.normal(0, 0.4, count)),
        "exponential": draw.exponential(0.3, count),
        "seldom small": draw.gamma(4, 0.1, count),
    }
    return 1 + kinds[kind]


def wasting(table: pd.DataFrame, times: np.ndarray) -> pd.DataFrame:
    return table.assign(**table.filter(like="x").mul(times, axis=0))


def with_errors(draw: Generator, table: pd.DataFrame, noise: float) -> pd.DataFrame:
    return table * draw.lognormal(0, noise, table.shape)


def set_up(table: pd.DataFrame, **settings: Any) -> steps.Setup:
    roles = {"unit": "plant", "inputs": list(table.filter(like="x")), "outputs": ["y"]}
    named = table.assign(plant="P" + table.index.astype(str))
    # Reading a file takes longer than scoring it, so each kind of table is read once.
    if (kind := repr([roles, settings])) not in STUDIES:
        STUDIES[kind] = opened("dea_sbm", named, **roles, **settings)
    return steps.Setup(replace(STUDIES[kind], table=named.reset_index(drop=True)))


def scores(
    draw: Generator,
    count: int,
    inputs: int,
    kind: str = "half-normal",
    noise: float = 0,
    **settings: Any,
) -> Results:
    """Do the intervals that the report shows hold the true scores?"""
    table = plants(draw, count, inputs, 1 if settings.get("returns") == "crs" else 0.8)
    times = waste(draw, count, kind)
    if settings.get("orientation") == "output":
        table["y"] /= times
    else:
        table = wasting(table, times).assign(**table[settings.get("fixed", [])])
    table = with_errors(draw, table, noise)
    setup = set_up(table, model="radial", draws=100, **settings)
    found = steps.Intervals(steps.Scored(setup))
    held = width = np.nan
    if found.shown:
        low, high = found.rows["low"].to_numpy(), found.rows["high"].to_numpy()
        held, width = (
            np.mean((low <= 1 / times) & (1 / times <= high)),
            np.mean(high - low),
        )
    yield Result(
        "The interval holds a unit's true score", "coverage", held, 0.95, width
    )


def groups(
    draw: Generator, sizes: list[int], inputs: int, lag: float = 1, apart: str = ""
) -> Results:
    """The first group needs `lag` times the inputs, and may be lowest in `apart`."""
    table, kinds = plants(draw, sum(sizes), inputs), np.repeat(range(len(sizes)), sizes)
    if apart:
        order = table.eval(apart) * draw.lognormal(0, 0.3, len(table))
        table = table.iloc[np.argsort(order)]
    table = wasting(table, waste(draw, len(table)) * np.where(kinds == 0, lag, 1))
    table["kind"] = [f"G{kind}" for kind in kinds]
    laggards = steps.Groups(set_up(table, group="kind")).laggards
    if lag == 1:
        yield Result("A group lags", "false alarm", bool(laggards))
    else:
        yield Result("The right group lags", "found", laggards == ["G0"])


def progress(
    draw: Generator, count: int, years: int, growth: float, missing: float = 0
) -> Results:
    """Each plant grows at its own rate, about `growth` a year, and has good years."""
    table = wasting(plants(draw, count, 2, 1), waste(draw, count))
    own = np.log1p(growth) + draw.normal(0, 0.02, count)
    panel = pd.concat(
        with_errors(draw, table.assign(y=table["y"] * np.exp(own * at)), 0.02).assign(
            year=2020 + at
        )
        for at in range(years)
    )
    panel = panel[draw.random(len(panel)) >= missing]
    found = steps.Change(set_up(panel, period="year"))
    held, width = found.low <= growth <= found.high, found.high - found.low
    yield Result("The interval holds the true growth", "coverage", held, 0.95, width)
    if growth:
        yield Result("Productivity rose", "found", found.clear and found.rate > 0)
    else:
        yield Result("Productivity rose or fell", "false alarm", found.clear)


def savings(
    draw: Generator,
    count: int,
    inputs: int,
    wasteful: str = "none",
    noise: float = NOISE,
    sizes: float = 0,
    **settings: Any,
) -> Results:
    """No plant wastes anything, or "one" uses twice its needs, or "all" waste some.

    `sizes` is the spread of the logarithm of the plants' scale.
    """
    power = 1 if settings.get("returns") == "crs" else 0.8
    table = plants(draw, count, inputs, power)
    if sizes:
        scale = draw.lognormal(0, sizes, count)
        table = wasting(table, scale).assign(y=table["y"] * scale**power)
    times = waste(draw, count) if wasteful == "all" else np.ones(count)
    if wasteful == "one":
        times[table["y"].argsort().iloc[count // 2]] = 2
    exact = wasting(table, times)
    given = with_errors(draw, exact, noise)
    scored = steps.Scored(set_up(given, **settings))
    gains = steps.Gains(scored)
    found = steps.Noise(scored, gains)
    named = times[[int(name[1:]) for name in found.firm[:3]]]
    if wasteful == "none":
        claimed = found.real or found.firm
        yield Result("There is waste, or a unit is named", "false alarm", bool(claimed))
        too_sure = found.real and found.least_errors > noise
        yield Result("Errors of the true size are ruled out", "false alarm", too_sure)
        return
    if wasteful == "one":
        yield Result("The wasteful unit is named first", "found", [*named, 1][0] == 2)
        return
    yield Result("There is waste", "found", found.real)
    wronged = (named < np.median(times)).any()
    yield Result("A unit of the better half is named", "false alarm", wronged)
    low, high = found.savings.loc[gains.column, ["low", "high"]]
    others = {"under fresh errors": with_errors(draw, given, NOISE)}
    if noise:
        others["on the exact figures"] = exact
    for words, other in others.items():
        again = steps.Gains(steps.Scored(set_up(other, **settings)))
        held = low <= again.together.at[gains.column, "share"] <= high
        claim = f"The range holds the saving {words}"
        yield Result(claim, "coverage", held, 0.9, high - low)


def world(name: str, trial: Any, tuned: bool = False, **settings: Any) -> World:
    return World(name, partial(trial, **settings), tuned)


WORLDS = [
    world("100 plants, three columns", scores, True, count=100, inputs=2),
    world("150 plants, five columns", scores, count=150, inputs=4, returns="crs"),
    world(
        "40 plants that could make more",
        scores,
        count=40,
        inputs=1,
        kind="exponential",
        orientation="output",
    ),
    world("A fixed input", scores, count=120, inputs=2, fixed=["x0"]),
    world(
        "Few plants near the best",
        scores,
        True,
        count=40,
        inputs=1,
        kind="seldom small",
    ),
    world(
        "Scores from figures with 5% errors", scores, count=40, inputs=1, noise=NOISE
    ),
    world("Two like groups, of 20 and 55", groups, True, sizes=[20, 55], inputs=3),
    world("Five like groups", groups, sizes=[5, 8, 12, 15, 20], inputs=2),
    world("A group of small plants", groups, sizes=[20, 30], inputs=3, apart="y"),
    world(
        "A group with its own mix", groups, sizes=[20, 30], inputs=2, apart="x0 / x1"
    ),
    world("A group that needs 50% more", groups, sizes=[20, 55], inputs=2, lag=1.5),
    world("No growth", progress, True, count=20, years=2, growth=0),
    world("No growth, with gaps", progress, count=12, years=3, growth=0, missing=0.1),
    world("Growth of 5% a year", progress, count=20, years=3, growth=0.05),
    world("No waste, only errors", savings, True, count=20, inputs=2),
    world("No waste, in one input", savings, True, count=15, inputs=1, returns="crs"),
    world("No waste, and 10% errors", savings, True, count=15, inputs=2, noise=0.1),
    world("One wasteful plant", savings, count=20, inputs=2, wasteful="one"),
    world("Waste everywhere", savings, True, count=30, inputs=2, wasteful="all"),
    world(
        "Waste in plants of very unequal size",
        savings,
        count=40,
        inputs=1,
        wasteful="all",
        sizes=1,
    ),
    world(
        "No waste, unequal sizes and 20% errors",
        savings,
        count=20,
        inputs=3,
        noise=0.2,
        sizes=1,
    ),
]
