"""Simulated cases whose true chance of being risky is known.

A stack is dear to fit, so the tables are small, and the test has three folds and no
search. Each stack also has three folds of its own, and 20 trees to a forest.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
from joblib import parallel_config
from scipy.special import expit
from scipy.stats import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.truth import Result, World, opened
from envirobook.studies import stacking as steps
from envirobook.studies.stacking.catch import SIMPLE
from envirobook.studies.stacking.figures import BANDS, bands
from support.stacking import compare, learners

ROWS, NEW_ROWS, TREES = 240, 1000, 20
SITES, YEARS = 80, 5
FEATURES = ["a", "b", "c", "d"]
# Each draws cases, with the true "chance" of each. Those marked "new" are to be ranked.
Draw = Callable[[np.random.Generator], pd.DataFrame]


def _readings(generator: np.random.Generator) -> pd.DataFrame:
    numbers = generator.normal(size=(ROWS + NEW_ROWS, len(FEATURES)))
    table = pd.DataFrame(numbers.round(3), columns=FEATURES)
    return table.assign(new=table.index >= ROWS)


def noise(generator: np.random.Generator) -> pd.DataFrame:
    return _readings(generator).assign(chance=0.2)


def one_column(generator: np.random.Generator) -> pd.DataFrame:
    table = _readings(generator)
    return table.assign(chance=expit(-2.5 * table["a"] - 2.5))


def two_together(generator: np.random.Generator) -> pd.DataFrame:
    table = _readings(generator)
    return table.assign(chance=expit(8 * (table["a"] * table["b"] - 0.6)))


def faint(generator: np.random.Generator) -> pd.DataFrame:
    """A rare risk and small effects, with skewed readings, blanks and a category."""
    table = _readings(generator)
    table["chance"] = expit(0.5 * table[FEATURES].sum(axis=1) - 2.7)
    table[["a", "b"]] = np.exp(table[["a", "b"]]).round(3)
    table["c"] = table["c"].mask(generator.random(len(table)) < 0.2)
    kinds = pd.cut(table["d"], [-np.inf, -0.5, 0.5, np.inf], labels=["x", "y", "z"])
    return table.assign(d=kinds.astype(str))


def middling(generator: np.random.Generator) -> pd.DataFrame:
    table = _readings(generator)
    return table.assign(chance=0.8 * np.exp(-(table["a"] ** 2 + table["b"] ** 2)))


def revisited(generator: np.random.Generator) -> pd.DataFrame:
    """Sites that keep their readings and their risk, which are unrelated."""
    sites = _readings(generator).head(SITES)
    sites["site"] = [f"S{number}" for number in range(SITES)]
    sites["chance"] = np.where(generator.random(SITES) < 0.2, 0.9, 0.02)
    years = [sites.assign(year=2020 + n, new=n == YEARS - 1) for n in range(YEARS)]
    table = pd.concat(years, ignore_index=True)
    table[FEATURES] += generator.normal(0, 0.1, (len(table), len(FEATURES)))
    return table.round(3)


def reported(known: pd.DataFrame, new: pd.DataFrame) -> steps.Facts:
    """Pass the cases through the study's steps, but for SHAP."""
    keys = {"unit": "site", "period": "year"} if "site" in known else {}
    columns = [*FEATURES, *keys.values()]
    roles = {"features": FEATURES, "target": "risk", **keys}
    with TemporaryDirectory() as folder:
        new[columns].to_csv(file := Path(folder, "new.csv"), index=False)
        quick = {"folds": 3, "search": 1, "new_data": str(file)}
        study = opened("stacking", known[[*columns, "risk"]], **roles, **quick)
        setup = steps.Setup(study)
    setup.ensemble.set_params(folds=3)
    with patch.object(learners, "TREES", TREES), parallel_config("sequential"):
        result = compare(ensemble=setup.ensemble, **setup.test)
        simple = steps.rivals(setup)
        caught = steps.catch(setup, result, simple)
        listed = steps.visits(setup, result, simple, caught.advised)
    return steps.Facts(setup, result, caught, listed, None)


def ranges(f: steps.Facts, known: pd.DataFrame, new: pd.DataFrame) -> Iterator[Result]:
    """Hold each of the report's intervals against the truth."""

    def covers(claim: str, low: float, truth: float, high: float) -> Result:
        if np.isnan(truth):  # the report gives no range
            return Result(claim, "coverage", np.nan, 0.95)
        return Result(claim, "coverage", low <= truth <= high, 0.95, high - low)

    chance = new["chance"].set_axis(f.setup.new.index)
    visited = f.listed.ranked.index[f.listed.ranked["visit"]]
    stated = f.caught.advised and not f.safer
    _, low, high = f.caught.hit_rate
    truth = chance[visited].mean() if stated else np.nan
    yield covers("The share of visits that will find a risky case", low, truth, high)

    said = f.result.probabilities["high"]
    drawn = bands(said, f.result.actual == "high")
    chance = known["chance"].set_axis(f.setup.labels.index)[said.index]
    true = chance.groupby(pd.cut(said, BANDS, include_lowest=True)).mean()
    held = true.between(drawn["low"], drawn["high"]).mean()
    width = (drawn["high"] - drawn["low"]).mean()
    yield Result("The bars of the calibration figure", "coverage", held, 0.95, width)


def oracle(known: pd.DataFrame) -> Result:
    """Test for the `faint` signs at 5%, by the likelihood ratio of the right model."""
    means = {"x": -1.14, "y": 0, "z": 1.14}  # of the readings in each category
    logs, risky = np.log(known[["a", "b"]]), known["risk"] == "high"
    X = np.c_[logs, known["c"].fillna(0), known["d"].map(means)]
    fitted = LogisticRegression(C=1e6).fit(X, risky).predict_proba(X)
    gain = log_loss(risky, np.full(len(X), risky.mean())) - log_loss(risky, fitted)
    found = chi2.sf(2 * len(X) * gain, len(FEATURES)) < 0.05
    return Result("A test that knows the model finds the signs", "aside", found)


CLAIMS = {
    "Advises a list": lambda caught: caught.advised is not None,
    "Advises a simple way": lambda caught: caught.advised in SIMPLE,
    "Advises the stack or the forest": lambda caught: (
        caught.advised in ("stack", "forest")
    ),
    "Advises the last recorded level": lambda caught: caught.advised == "last",
    "Advises a list from the readings": lambda caught: (
        caught.advised not in (None, "last")
    ),
    "Says that the stack beats a simple way": lambda caught: (
        bool(caught.advised) and any(caught.leads.get(way) == "ahead" for way in SIMPLE)
    ),
}


def trial(
    draw: Draw, true: list[str], false: list[str], generator: np.random.Generator
) -> Iterator[Result]:
    """Draw a table, and see which of the `true` and `false` claims the report makes."""
    table = draw(generator)
    risky = generator.random(len(table)) < table["chance"]
    table["risk"] = np.where(risky, "high", "low")
    known, new = table[~table["new"]], table[table["new"]]
    facts = reported(known, new)
    for claim in true:
        yield Result(claim, "found", CLAIMS[claim](facts.caught))
    for claim in false:
        yield Result(claim, "false alarm", CLAIMS[claim](facts.caught))
    safer = bool(facts.caught.advised) and facts.safer
    yield Result("Says that the new rows look safer", "false alarm", safer)
    yield from ranges(facts, known, new)
    if draw is faint:
        yield oracle(known)


LIST, SIMPLER, STACK, LAST, READINGS, BEATS = CLAIMS
WORLDS = [
    World("Nothing to find", partial(trial, noise, [], [LIST]), tuned=True),
    World("One column decides", partial(trial, one_column, [SIMPLER], [BEATS]), True),
    World(
        "Two columns matter only together",
        partial(trial, two_together, [STACK], [SIMPLER]),
        tuned=True,
    ),
    World("A rare risk with faint signs", partial(trial, faint, [LIST], []), True),
    World(
        "Sites that keep their level",
        partial(trial, revisited, [LAST], [READINGS]),
        True,
    ),
    World(
        "Middling readings are riskiest", partial(trial, middling, [STACK], [SIMPLER])
    ),
]
