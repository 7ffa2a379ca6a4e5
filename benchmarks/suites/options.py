"""What a default report does not use, at three sizes: options, a roster and marking."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.measure import Row, cost, report, timed
from benchmarks.suites.chapters import SIZES, bundled, enlarged
from envirobook.course.marking.handin import RECORD
from envirobook.course.register import ANSWERS, read_register
from support import datasets, dea
from support.tables import read_table


def python_rows(times: int) -> Iterator[Row]:
    _, roles = bundled("dea_sbm")
    columns = roles["inputs"], roles["outputs"], roles["bad_outputs"]
    recent = datasets.load("world_panel").query("year >= 2013")
    table = enlarged(recent, "country", times)
    long = table.melt(["country", "year"], sum(columns, []))
    wide = long.pivot(index=["country", "variable"], columns="year", values="value")
    shapes = {
        "across": (wide.reset_index(), "variable"),
        "long": (long, "variable,value"),
    }
    for shape, (saved, setting) in shapes.items():
        with TemporaryDirectory() as folder:
            saved.to_csv(file := Path(folder, "table.csv"), index=False)
            reading = {shape: setting, "totals": "drop"}
            seconds, _ = timed(partial(read_table, file, reading=reading))
        yield Row(
            f"`read_table` with `{shape}`, {len(table):,} observations", seconds, "s"
        )
    latest = table[table["year"] == 2016]
    calls = {
        "`sbm` with `fixed`": partial(dea.sbm, latest, *columns, fixed=["labour"]),
        "`directional`": partial(dea.directional, latest, *columns),
        "`metafrontier`": partial(
            dea.metafrontier, latest, *columns, group="continent"
        ),
        "`bootstrap` with 100 draws": partial(
            dea.bootstrap, latest, *columns[:2], draws=100
        ),
    }
    for name, call in calls.items():
        yield Row(f"{name}, {len(latest):,} units", timed(call)[0], "s")


def hand_in(course: Path, folder: Path) -> None:
    """Save every assignment in `folder`, as if it had printed the right answers."""
    folder.mkdir()
    for student in read_register(course):
        for method, answers in student.answers.items():
            name = f"{student.assignment(method)}.ipynb"
            file = course / "assignments" / student.folder / name
            notebook = json.loads(file.read_bytes())
            lines = [RECORD, *map("{} = {}".format, ANSWERS, answers)]
            *_, last = (c for c in notebook["cells"] if c["cell_type"] == "code")
            last["outputs"] = [{"output_type": "stream", "text": "\n".join(lines)}]
            (folder / name).write_text(json.dumps(notebook))


def class_rows(students: int) -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        pd.Series(range(1000, 1000 + students), name="id").to_csv(
            folder / "class.csv", index=False
        )
        command = ["envirobook", "course", "--out", "course", "--roster", "class.csv"]
        yield Row(f"`course` for {students} students", cost(command, folder)[0], "s")
        hand_in(folder / "course", folder / "in")
        command = ["envirobook", "mark", "in", "--course", "course", "--out", "m.xlsx"]
        seconds = cost(command, folder).seconds
        sheet = pd.read_excel(folder / "m.xlsx", engine="calamine")
        assert (sheet["total"] == 6).sum() == students
        yield Row(f"`mark`, {5 * students:,} notebooks", seconds, "s")


def rows() -> Iterator[Row]:
    cost(["envirobook", "build"])  # whose outputs a course reuses
    by_size = [[*python_rows(times), *class_rows(3 * times)] for times in SIZES]
    for alike in zip(*by_size, strict=True):
        yield from alike


if __name__ == "__main__":
    report(rows())
