"""Run a study on a user's data, into a folder of results."""

import hashlib
import json
import platform
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
import pandas as pd

from envirobook.chapters import Chapter
from envirobook.folders import fingerprint, replacing
from envirobook.runs.carrier import carry
from envirobook.runs.compare import comparison_html
from envirobook.runs.execute import CellFailure, read_notebook, recorded, tagged
from envirobook.runs.kernels import execute_into, in_parallel
from envirobook.runs.parameters import FILES
from envirobook.runs.preflight import check_columns
from envirobook.runs.report import findings_of, report_html
from envirobook.studies.study import describe
from support import datasets
from support.errors import InputError

LIBRARIES = ["envirobook", "numpy", "pandas", "scipy", "scikit-learn", "highspy"]
LIBRARIES += ["lightgbm", "catboost", "shap"]


def run(
    chapter: Chapter,
    parameters: dict[str, Any],
    variants: dict[str, dict[str, Any]],
    out: Path,
    tables: Path | None = None,
) -> dict[str, Any]:
    """Write the results into `out`, and return each executed notebook.

    Any `variants` of the parameters run side by side, each into a subfolder. A run
    from Python also pickles its results as `tables`.
    """
    runs = {label: parameters | own for label, own in (variants or {"": {}}).items()}
    sources = [source for values in runs.values() for source in _sources(values)]
    inputs = [source for source in sources if isinstance(source, Path)]
    with replacing(out, study=chapter.name, inputs=inputs) as draft:
        jobs = {}
        for label, values in runs.items():
            job = partial(_run_into, draft / label, chapter, values, tables)
            jobs[label or chapter.name] = job
        notebooks = in_parallel(jobs)
        if variants:
            found = {label: findings_of(done) for label, done in notebooks.items()}
            page = comparison_html(chapter, variants, found)
            (draft / "comparison.html").write_text(page, "utf-8")
    return notebooks


def _run_into(
    folder: Path,
    chapter: Chapter,
    parameters: dict[str, Any],
    tables: Path | None,
    **options: Any,
) -> Any:
    check_columns(chapter, parameters)
    notebook, record = read_notebook(chapter.name), _record(chapter, parameters)
    passed = carry(notebook, parameters, tables) if tables else parameters
    try:
        done = execute_into(folder, notebook, passed, **options)
    except CellFailure as failure:
        if failure.ename == InputError.__name__:
            raise InputError(failure.evalue) from failure
        raise InputError(
            f"{chapter.name} stopped with {failure.ename}: {failure.evalue}\n"
            f"That is in its cell that starts {failure.source[:60]!r}."
        ) from failure
    _forget_paths(done, {name: record["parameters"][name] for name in parameters})
    _add_report(folder, chapter, done, record)
    return done


def _forget_paths(done: Any, shown: dict[str, Any]) -> None:
    """Show files by their names alone, since people send the notebook on."""
    done.cells = [cell for cell in done.cells if not tagged(cell, "carrier")]
    passed = done.metadata.papermill.parameters = shown | {"output_dir": "results"}
    for cell in done.cells:
        if tagged(cell, "injected-parameters"):
            cell.source = "\n".join(f"{name} = {x!r}" for name, x in passed.items())


def write_example(folder: Path, chapter: Chapter, done: Any) -> None:
    """Add the report to the results of a study that ran with its defaults."""
    _add_report(folder, chapter, done, _record(chapter, {}))


def _add_report(
    folder: Path, chapter: Chapter, done: Any, record: dict[str, Any]
) -> None:
    files = sorted(folder.iterdir())
    record["left_out"] = sum(recorded(done.cells, "left_out"), [])
    report = report_html(
        chapter, done, record, [file.name + "/" * file.is_dir() for file in files]
    )
    (folder / "report.html").write_text(report, "utf-8")
    text = json.dumps(record, indent=2, ensure_ascii=False)
    (folder / "run.json").write_text(text + "\n", "utf-8")
    nbformat.write(done, folder / "notebook.ipynb")


def _sources(parameters: dict[str, Any]) -> list[Path | pd.DataFrame]:
    given = [parameters.get(name) for name in FILES]
    sources = [Path(x) if isinstance(x, str) else x for x in given if x is not None]
    # The chapter itself says what is wrong with a path that names no file.
    return [x for x in sources if isinstance(x, pd.DataFrame) or x.is_file()]


def _name(source: str | Path | pd.DataFrame | None) -> str:
    if isinstance(source, pd.DataFrame):
        return "a DataFrame"
    return Path(source or "").name


def _hash(source: Path | pd.DataFrame) -> str:
    if isinstance(source, Path):
        return fingerprint(source)
    return hashlib.sha256(source.to_csv(lineterminator="\n").encode()).hexdigest()


def _record(chapter: Chapter, parameters: dict[str, Any]) -> dict[str, Any]:
    """Return what someone would need to repeat the run."""
    values = {name: about.default for name, about in chapter.parameters.items()}
    sources = _sources(parameters)
    shown = {name: _name(parameters[name]) for name in FILES if name in parameters}
    if not shown.get("data"):
        about = describe(chapter.name)
        sources.insert(0, datasets.path(about["dataset"]))
        values |= {role: rules.get("usual") for role, rules in about["roles"].items()}
    del values["output_dir"]
    return {
        "chapter": chapter.name,
        "started": datetime.now(UTC).isoformat(timespec="seconds"),
        "inputs": [{"file": _name(x), "sha256": _hash(x)} for x in sources],
        "parameters": values | parameters | shown,
        "versions": {"python": platform.python_version()}
        | {name: version(name) for name in LIBRARIES},
    }
