"""How often is a report right? Simulated worlds, in which we know the answer.

Each study has a module here with a list, ``WORLDS``. A world draws a table, passes it
through the study's own steps, and compares each verdict with the truth.
"""

import importlib
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from envirobook.chapters import find_chapter
from envirobook.studies import Study
from envirobook.studies.study import open_given

MOST_FALSE_ALARMS, LEAST_FOUND, SHORTFALL = 0.05, 0.90, 0.03


class Result(NamedTuple):
    """What one sample showed of one claim.

    For a "false alarm" or "found", `value` says whether the report made the claim. For
    "coverage" it is the share of the truths that the ranges held, of which the report
    `stated` a share; it is NaN if the report gave no range. An "aside" is a rate
    for comparison, which no report claims, and so has no target.
    """

    claim: str
    kind: Literal["false alarm", "found", "coverage", "aside"]
    value: float
    stated: float = np.nan
    width: float = np.nan


@dataclass(frozen=True)
class World:
    """A way to draw tables. `tuned` marks those that shaped the study's rules."""

    name: str
    trial: Callable[[np.random.Generator], Iterable[Result]]
    tuned: bool = False


def worlds(study: str) -> list[World]:
    """Return the worlds of one study."""
    return importlib.import_module(f"{__name__}.{study}").WORLDS


def opened(study: str, table: pd.DataFrame, **parameters: Any) -> Study:
    """Open a study on a table, with the notebook's defaults for other parameters."""
    known = find_chapter(study).parameters
    given = {name: about.default for name, about in known.items()} | parameters
    with TemporaryDirectory() as folder:
        table.to_csv(file := Path(folder, "simulated.csv"), index=False)
        return open_given(study, given | {"data": str(file)})


def measure(world: World, samples: int) -> pd.DataFrame:
    """Return each claim's rate over this many samples, and whether it meets its target.

    A sample's seed comes from the world's name and the sample's number.
    """
    seeds = ([zlib.crc32(world.name.encode()), n] for n in range(samples))
    results = [x for seed in seeds for x in world.trial(np.random.default_rng(seed))]
    claims = pd.DataFrame(results).astype({"value": float})
    rates = claims.groupby(["claim", "kind"], sort=False).agg(
        samples=("value", "size"),
        answered=("value", "count"),
        rate=("value", "mean"),
        stated=("stated", "mean"),
        width=("width", "mean"),
    )
    rates = rates.reset_index().assign(world=world.name, tuned=world.tuned)
    return rates.assign(met=[meets(row) for row in rates.to_dict("records")])


def meets(row: Mapping[str, Any]) -> bool:
    """Say whether a claim's rate meets the target of its kind."""
    if row["kind"] == "aside":
        return True
    if row["kind"] == "false alarm":
        return row["rate"] <= MOST_FALSE_ALARMS
    if row["kind"] == "found":
        return row["rate"] >= LEAST_FOUND
    return row["answered"] == 0 or row["rate"] >= row["stated"] - SHORTFALL
