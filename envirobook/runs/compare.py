"""One page that says what changed between the variants of a run."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from envirobook.chapters import Chapter
from envirobook.runs.parameters import FILES
from envirobook.runs.render import TEMPLATES, page_css
from envirobook.runs.report import setting_text
from envirobook.studies.study import describe

MOST_ROWS = 10


class Rows(NamedTuple):
    """One result for each case, in the variants that give it."""

    measure: str
    widest: pd.DataFrame
    shared: int
    differing: int
    agreement: pd.Series


def comparison_html(
    chapter: Chapter,
    variants: dict[str, dict[str, Any]],
    findings: dict[str, dict[str, Any]],
) -> str:
    """Compare what each variant found, given the settings in which they differ."""
    varied = list(next(iter(variants.values())))
    idle = [
        name
        for name in varied
        if all(found["settings"].get(name, "") is None for found in findings.values())
    ]
    outcomes = pd.DataFrame([x["outcomes"] for x in findings.values()]).T.fillna("–")
    differs = outcomes.nunique(axis=1) > 1
    return TEMPLATES.get_template("comparison.html").render(
        title=chapter.title,
        css=page_css(),
        varied=[name for name in varied if name not in idle],
        meanings=meanings(chapter, variants, findings),
        idle=idle,
        findings=findings,
        changed=outcomes[differs],
        same=outcomes[~differs],
        rows=compare_rows(findings),
    )


def meanings(
    chapter: Chapter,
    variants: dict[str, dict[str, Any]],
    findings: dict[str, dict[str, Any]],
) -> dict[str, list[str]]:
    """Say what each variant's settings mean, to a reader who knows none of them."""
    known, found = describe(chapter.name).get("meanings", {}), {}
    for label, settings in variants.items():
        names, found[label] = findings[label].get("names", {}), []
        for name, value in settings.items():
            value = Path(value).name if name in FILES else value
            items = value if isinstance(value, list) else [value]
            text = ", ".join(names.get(x, x) for x in map(setting_text, items))
            about = chapter.parameters[name].help.split(";")[0]
            meaning = known.get(name, {}).get(text.lower(), f"{about}: {text}")
            found[label].append(meaning[:1].upper() + meaning[1:])
    return found


def compare_rows(findings: dict[str, dict[str, Any]]) -> Rows | None:
    """Match by name the cases of the variants that give the same measure of them."""
    measures: dict[str, dict[str, dict[str, float]]] = {}
    for label, found in findings.items():
        if found["by_row"]:
            measure, values = found["by_row"]
            measures.setdefault(measure, {})[label] = values
    measure = max(measures, key=lambda name: len(measures[name]), default="")
    beside = pd.DataFrame(measures.get(measure, {})).dropna()
    if beside.shape[1] < 2 or beside.empty:
        return None
    gaps = beside.max(axis=1) - beside.min(axis=1)
    gaps = gaps[gaps > 1e-6 * beside.abs().max(axis=1)]
    widest = beside.loc[gaps.nlargest(MOST_ROWS).index]
    agreement = beside.corr("spearman").iloc[0]
    return Rows(measure, widest, len(beside), len(gaps), agreement)
