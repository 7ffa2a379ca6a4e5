"""Does a card do on new cases what its report says?

Each world can draw as many fresh cases as we like, so the true accuracy of a card, and
of each of its rules, is known to within about a point.
"""

from collections.abc import Callable, Iterator
from functools import partial
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn.ensemble import RandomForestClassifier

from benchmarks.truth import Result, World, opened
from envirobook.studies import rough_petri as steps
from support.datasets.simulate_lakes import simulate_lakes
from support.rough_petri import RoughPetriClassifier, validation

Draw = Callable[[np.random.Generator, int], pd.DataFrame]
FRESH = 4000
SMALL_FOREST = partial(RandomForestClassifier, 10)  # on noise, more trees learn no more
SMALL = 30  # a rule that decides fewer rows than this is small


def readings(generator: np.random.Generator, count: int, width: int) -> pd.DataFrame:
    return pd.DataFrame(generator.normal(size=(count, width)).round(3)).add_prefix("x")


def noise(
    shares: list[float], generator: np.random.Generator, count: int
) -> pd.DataFrame:
    state = generator.choice(list("abc")[: len(shares)], count, p=shares)
    return readings(generator, count, 3).assign(state=state)


def lakes(generator: np.random.Generator, count: int) -> pd.DataFrame:
    drawn = simulate_lakes(count, random_state=int(generator.integers(2**31)))
    return drawn[["phosphorus", "nitrogen", "secchi", "state"]]


def rare_worst(generator: np.random.Generator, count: int) -> pd.DataFrame:
    """The worse of two readings, blurred, sets the level. One day in 14 is severe."""
    days = readings(generator, count, 2)
    worse = days.max(axis=1) + generator.normal(0, 0.3, count)
    levels = np.take(["low", "high", "severe"], np.digitize(worse, [0.9, 1.9]))
    return days.assign(state=levels)


def rare_corner(generator: np.random.Generator, count: int) -> pd.DataFrame:
    """One site in seven is tainted, mostly where two of three readings are high."""
    sites = readings(generator, count, 3)
    chance = np.where((sites["x0"] > 0.4) & (sites["x1"] > 0.2), 0.8, 0.03)
    tainted = generator.random(count) < chance
    return sites.assign(state=np.where(tainted, "tainted", "clean"))


def faint(generator: np.random.Generator, count: int) -> pd.DataFrame:
    """Two wells in three are tainted on farms and in towns; elsewhere, one."""
    land = generator.choice(["farm", "town", "wood", "moor"], count)
    chance = np.where(np.isin(land, ["farm", "town"]), 2 / 3, 1 / 3)
    state = np.where(generator.random(count) < chance, "tainted", "clean")
    return readings(generator, count, 1).assign(land=land, state=state)


def trial(
    draw: Draw,
    count: int,
    generator: np.random.Generator,
    *,
    pattern: bool | None = True,
    race: bool = False,
) -> Iterator[Result]:
    """Run the study's steps on one table. Rivals `race` where none can be better.

    `pattern` is None where there is one, but too faint to have a target.
    """
    table, fresh = draw(generator, count), draw(generator, FRESH)
    features = list(table.columns.drop("state"))
    setup = steps.Setup(opened("rough_petri", table, features=features, target="state"))
    with parallel_config("sequential"):
        tested = steps.TestedCard(steps.LearntCard(RoughPetriClassifier(), setup))
        if race:
            with patch.object(validation, "RandomForestClassifier", SMALL_FOREST):
                verdict = steps.CardRivals(tested).lead.verdict
            yield Result("Another method is better", "false alarm", verdict == "behind")
            yield Result("The card beats all others", "false alarm", verdict == "ahead")
    useful = tested.over_floor.verdict == "ahead"
    claim = "The card beats a blind guess"
    kind = "aside" if pattern is None else "found" if pattern else "false alarm"
    yield Result(claim, kind, useful)
    yield from stated_rates(tested, fresh[features], fresh["state"])


def stated_rates(
    tested: steps.TestedCard, X: pd.DataFrame, y: pd.Series
) -> Iterator[Result]:
    """Compare each rate that the report states with the rate on fresh cases."""
    model, (_, low, high, _) = tested.learnt.model, tested.accuracy
    said = model.explain(X)
    right = said["predicted"] == y
    # The report gives no range for a card that it advises against.
    held = (
        low <= right.mean() <= high if tested.over_floor.verdict == "ahead" else np.nan
    )
    yield Result(
        "The range for the card's accuracy", "coverage", held, 0.95, high - low
    )
    true = right.groupby(said["rule"]).mean()
    decided = model.rules_["support"] / model.rules_["confidence"]
    for rule, share in true.items():
        size = "small" if decided[rule] < SMALL else "large"
        claim = f"How often a {size} rule is right"
        yield Result(claim, "coverage", share, tested.expected[rule])
    if tested.learnt.setup.levels.worst_known:
        worst = tested.confusion.index[-1]
        stated, caught = (
            tested.right[tested.y == worst].mean(),
            right[y == worst].mean(),
        )
        yield Result("The share of the worst class caught", "coverage", caught, stated)


WORLDS = [
    World(
        "Three classes at random, 150 cases",
        partial(trial, partial(noise, [1 / 3] * 3), 150, pattern=False, race=True),
        tuned=True,
    ),
    World("Simulated lakes, 200 cases", partial(trial, lakes, 200), tuned=True),
    World(
        "A rare class at random, 150 cases",
        partial(trial, partial(noise, [0.85, 0.15]), 150, pattern=False),
        tuned=True,
    ),
    World("A rare worst level, 300 cases", partial(trial, rare_worst, 300), tuned=True),
    World("A rare class in one corner, 250 cases", partial(trial, rare_corner, 250)),
    World(
        "A faint pattern in kinds of land, 80 cases",
        partial(trial, faint, 80, pattern=None),
    ),
]
