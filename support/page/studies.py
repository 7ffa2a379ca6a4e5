"""How every study begins and ends: its parameters, its inputs and its findings."""

import ast
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from support.declarations import Parameter, declared
from support.findings import Findings
from support.folders import check_writable
from support.page.text import plain, show
from support.page.wording import wording
from support.tables import Study, open_study
from support.tables.parameters import typed
from support.tables.study import READING, describe


def begin(
    name: str, notebook: dict[str, Any], kinds: Mapping[str, str] | None = None
) -> tuple[Study, Any]:
    """Check a study's parameters and its table. Return that, and the study's wording.

    `notebook` is its ``globals()``, where each parameter is given its declared type.
    Papermill passes many as text, and only warns of one that is misspelt.
    """
    known, injected = _parameters(notebook["In"])
    for each in [*known, *injected]:
        notebook[each] = typed(name, known, each, notebook[each])
    if notebook["output_dir"]:
        check_writable(Path(notebook["output_dir"]).expanduser())
    given = {each: notebook[each] for each in [*READING, *describe(name)["roles"]]}
    opened = open_study(name, **given, kinds=kinds)
    return opened, wording(name, opened)


def study(study: Study) -> None:
    """Say what was read and which rows were left out, and record that for run.json."""
    columns = {name: _summary(cells) for name, cells in study.table.items()}
    markup = wording("frame", study).inputs(columns)
    show(markup, plain(markup), left_out=study.left_out)


def findings(words: Any, facts: Findings) -> None:
    """Show a study's answer and cautions, and record its results for comparisons."""
    markup = words.frame.findings(words, facts)
    by_row = facts.by_row
    show(
        markup,
        plain(markup),
        findings={
            "headline": plain(words.headline(facts)),
            "settings": dict(facts.settings),
            "outcomes": [
                [label, format(value, spec), list(ignores)]
                for label, value, spec, ignores in facts.outcomes
            ],
            "by_row": None if by_row is None else [by_row.name, _listed(by_row)],
        },
    )


def _parameters(history: list[str]) -> tuple[dict[str, Parameter], list[str]]:
    """Return the declared parameters, and the names that papermill set after them."""
    at = max(at for at, cell in enumerate(history) if "output_dir" in declared(cell))
    # Papermill's cell holds nothing but assignments, and calls nothing.
    after = ast.parse(history[at + 1])
    lines = [line for line in after.body if isinstance(line, ast.Assign)]
    if lines != after.body or any(isinstance(n, ast.Call) for n in ast.walk(after)):
        lines = []
    return declared(history[at]), [ast.unparse(line.targets[0]) for line in lines]


def _summary(cells: pd.Series) -> dict[str, Any]:
    given, found = cells.dropna(), {"blanks": int(cells.isna().sum())}
    if given.dtype.kind == "f" and len(given):
        return found | given.agg(["min", "median", "max"]).to_dict()
    if given.dtype.kind in "iM" or isinstance(given.dtype, pd.CategoricalDtype):
        order = given.sort_values().tolist()
        middle = order[(len(order) - 1) // 2]
        return found | {"min": order[0], "median": middle, "max": order[-1]}
    return found | {"distinct": int(given.nunique())}


def _listed(values: pd.Series) -> dict[str, float]:
    """Return the finite values by name, since JSON holds no others."""
    return {
        ", ".join(map(str, name)) if isinstance(name, tuple) else str(name): value
        for name, value in values.astype(float).items()
        if abs(value) < float("inf")
    }
