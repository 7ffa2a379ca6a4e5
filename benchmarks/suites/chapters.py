"""Each study with its options on, in each way that it can be run, at three sizes."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

from benchmarks.measure import Cost, Row, cost, report
from envirobook.runs.execute import notebook_folder
from envirobook.studies import open_study

SIZES = 1, 10, 100
RADIAL = {
    "model": "radial",
    "orientation": "output",
    "fixed": "labour",
    "group": "group",
}
# The rows at the smallest size, and the settings. Two studies get their quick searches,
# or this suite would take an hour.
CHAPTERS = {
    "dea_sbm": (300, RADIAL | {"reading": "long: [variable, value], totals: keep"}),
    "dea_ml": (200, {"grid": "quick"}),
    "fuzzy_rules": (270, {}),
    "fuzzy_regression": (210, {"unit": "site"}),
    "stacking": (300, {"folds": 3, "search": 1, "explained": 8}),
    "rough_petri": (200, {"costs": "1, 1, 2, 4"}),
}
# Some noisy copies pass for the mean of others, so the runs keep apparent totals.
SHARED = {"data": "data.csv", "figures": "png", "reading": "totals: keep"}
FROM_PYTHON = """
import sys, pandas, yaml, envirobook
given = yaml.safe_load(open("params.yml"))
given |= {x: pandas.read_csv(given[x]) for x in ("data", "new_data") if x in given}
envirobook.run(sys.argv[1], out="python", **given)
"""


def bundled(chapter: str) -> tuple[pd.DataFrame, dict]:
    """Return a chapter's own table, and the parameters that name its columns."""
    study = open_study(chapter)
    return study.table, {role: names for role, names in study.roles.items() if names}


def enlarged(table: pd.DataFrame, unit: str, times: int) -> pd.DataFrame:
    """Simulate a larger table: renamed copies, with noise on each unit and value."""
    generator = np.random.default_rng(times)
    amounts = table.select_dtypes(float).columns
    large = pd.concat([table] * times, ignore_index=True)
    large[unit] += [f" {copy}" for copy in np.arange(times).repeat(len(table))]
    # A site's values move together, so that its low stays below its high.
    codes, factors = pd.factorize(large[unit])[0], 1 if unit == "site" else len(amounts)
    by_unit = generator.lognormal(0, 0.1, (codes.max() + 1, factors))[codes]
    large[amounts] *= by_unit * generator.lognormal(0, 0.005, large[amounts].shape)
    return large


def files(chapter: str, times: int) -> tuple[dict[str, pd.DataFrame], dict]:
    """Return a study's data and new data at one size, and its parameters."""
    (table, roles), (count, settings) = bundled(chapter), CHAPTERS[chapter]
    if chapter == "fuzzy_regression":
        table = enlarged(table.assign(site="site"), "site", count // len(table))
    if chapter == "dea_sbm":
        table = table.query("year >= 2013")
    given = SHARED | roles | settings
    table = enlarged(table[:count], given["unit"], times)
    if chapter == "dea_sbm":
        table["group"] = np.where(table["country"] < "K", "A to J", "K to Z")
        return {"data": table.melt(["country", "year", "group"])}, given
    # The new rows are the last year's, or else a tenth.
    last = table["year"] == table["year"].max() if "year" in table else None
    new = table.index % 10 == 0 if last is None else last
    return {"data": table[~new], "new_data": table[new]}, given | {
        "new_data": "new_data.csv"
    }


def run(chapter: str, tables: dict[str, pd.DataFrame], given: dict) -> list[Cost]:
    """Run a study in the three ways, and check that all give the same tables."""
    notebook = notebook_folder() / f"{chapter}.ipynb"
    plain = ["papermill", notebook, "out.ipynb", "-p", "output_dir", "papermill"]
    commands = [
        ["envirobook", "run", chapter, "--out", "run", "-f", "params.yml"],
        [sys.executable, "-c", FROM_PYTHON, chapter],
        [*plain, "-f", "params.yml"],
    ]
    with TemporaryDirectory() as name:
        folder = Path(name)
        for stem, table in tables.items():
            table.to_csv(folder / f"{stem}.csv", index=False, float_format="%.7g")
        (folder / "params.yml").write_text(yaml.safe_dump(given))
        costs = [cost(command, folder) for command in commands]
        for file in (folder / "run").glob("*.csv"):
            for way in "python", "papermill":
                ours, theirs = pd.read_csv(file), pd.read_csv(folder / way / file.name)
                # A DataFrame's rows count from 0, and a file's from 2.
                ours, theirs = (x.select_dtypes(float) for x in (ours, theirs))
                pd.testing.assert_frame_equal(ours, theirs)
        report_size = (folder / "run" / "report.html").stat().st_size / 1e6
    assert report_size < 2, f"{chapter}'s report takes {report_size:.1f} MB"
    return costs


def rows(chapters: list[str]) -> Iterator[Row]:
    for chapter in chapters:
        for times in SIZES:
            ours, python, plain = run(chapter, *files(chapter, times))
            size = CHAPTERS[chapter][0] * times
            detail = (
                f"{ours.megabytes:,.0f} MB; from Python {python.seconds:.1f} s; "
                f"by papermill {plain.seconds:.1f} s"
            )
            what = f"`run {chapter}`, {size:,} rows"
            yield Row(what, ours.seconds, "s", detail=detail, curve=chapter, size=size)
        ratio = python.seconds / ours.seconds
        yield Row("The last from Python, over the command", ratio, at_most=1.1)


if __name__ == "__main__":
    report(rows(sys.argv[1:] or list(CHAPTERS)))
