"""How every study begins and ends: its parameters, its inputs and its findings."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import pandas as pd

from envirobook.chapters import find_chapter
from envirobook.folders import check_writable
from envirobook.runs.parameters import typed
from envirobook.studies import Study
from envirobook.studies.batches import refuse_other_units, shifts
from envirobook.studies.labels import unmatched
from envirobook.studies.references import bibtex, cited
from envirobook.studies.study import open_given
from envirobook.studies.wording import wording
from support.errors import one_of
from support.page import figures
from support.page.text import as_text, plain, say, show

PRINT_DPI = 300  # what journals ask of a picture in pixels


def refuse_misspelt(name: str, declared: Collection[str], now: Collection[str]) -> None:
    """Stop if papermill set a name that the study lacks. Papermill itself only warns.

    `declared` holds the names at the end of the parameters cell, and `now` those after
    the cell that papermill adds.
    """
    added = sorted(set(now) - {*declared, "declared"})
    if "study" not in added:  # or else a reader is running this cell again
        for stray in [each for each in added if not each.startswith("_")]:
            typed(name, find_chapter(name).parameters, stray, None)


def begin(name: str, /, **parameters: Any) -> tuple[Study, Any]:
    """Check a study's parameters and its table. Return that, and the study's wording.

    Papermill passes many parameters as text. ``study.given`` has each in its own type.
    """
    known = find_chapter(name).parameters
    given = {each: typed(name, known, each, x) for each, x in parameters.items()}
    given["figures"] = one_of("figures", given["figures"], ["svg", "pdf", "png"])
    if given["output_dir"]:
        check_writable(Path(given["output_dir"]).expanduser())
    study = open_given(name, given)
    return study, wording(name, study)


def inputs(words: Any) -> None:
    """Say what was read and which rows were left out, and record that for run.json."""
    refuse_other_units(study := words.study)
    columns = {name: _summary(cells) for name, cells in study.table.items()}
    markup = words.frame.inputs(columns, unmatched(study))
    show(markup, plain(markup), left_out=study.left_out)


def figure(
    study: Study, name: str, drawing: figures.Drawing, caption: str, *, alt: str
) -> None:
    """Show a figure, and keep it to be saved as ``figures/NAME``, with its caption."""
    kind = study.given.figures
    picture = figures.saved(drawing, "svg", PRINT_DPI)
    figures.show_picture(picture, caption, alt, {})
    file = f"{name}.{kind}"
    own = picture if kind == "svg" else figures.saved(drawing, kind, PRINT_DPI)
    study.files[f"figures/{file}"] = own
    captions = study.files.get("figures/captions.txt", b"")
    line = f"{file}: {as_text(caption, {})}\n\n"
    study.files["figures/captions.txt"] = captions + line.encode()


def appendix(when: bool = True) -> None:
    """Fold this section of the report away, `when` it played no part in the answer."""
    if when:
        show("", "", appendix=True)


def method(words: Any, facts: Any) -> None:
    """Show this run's paragraph of method, and keep its works for references.bib."""
    paragraph = words.frame.method(words, facts)
    chosen = cited(words.study.about["name"], paragraph)
    words.study.files["references.bib"] = bibtex(chosen).encode()
    say(paragraph + words.frame.references(chosen))


def findings(words: Any, facts: Any) -> None:
    """Show a study's answer and cautions, and record its results for comparisons."""
    markup = words.frame.findings(words, facts, shifts(words.study))
    by_row = facts.by_row
    show(
        markup,
        plain(markup),
        findings={
            "headline": plain(words.headline(facts)),
            "names": words.names,
            "settings": dict(facts.settings),
            "outcomes": facts.outcomes,
            "by_row": None if by_row is None else [by_row.name, _listed(by_row)],
        },
    )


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
