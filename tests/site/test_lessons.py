"""A lesson is short, can be typed out from its page, and guards what it says."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from envirobook.runs.execute import notebook_folder, read_notebook, tagged
from envirobook.site.cache import names
from envirobook.site.folding import fold
from support import datasets, page

LESSONS = [n for n in names(notebook_folder().parent) if n.startswith("lessons/")]
OFF_THE_PAGE = ["guard", "solution", "slide-only", "notes"]


def cells(name, kind):
    return [
        cell
        for cell in read_notebook(name).cells
        if cell.cell_type == kind and not any(tagged(cell, t) for t in OFF_THE_PAGE)
    ]


def length(cell):
    lines = map(str.strip, cell.source.splitlines())
    return sum(bool(line) and not line.startswith("#") for line in lines)


def type_out(name, monkeypatch):
    """Run the cells that a reader sees, and yield each guard's complaint."""
    for shows in ("figure", "slider", "table", "say"):
        monkeypatch.setattr(page, shows, lambda *_, **__: plt.close("all"))
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # other tests have the other cores
    monkeypatch.setitem(plt.rcParams, "text.parse_math", False)  # a lesson sets it
    typed, guarded = {}, {}
    for cell in fold(read_notebook(name).cells):
        folded = tagged(cell, "hide-input") or tagged(cell, "hide-cell")
        if tagged(cell, "guard"):
            guarded |= typed
            try:
                exec(cell.source, guarded)
            except AssertionError:
                yield cell.source
        elif cell.cell_type == "code" and not (folded or tagged(cell, "slide-only")):
            exec(cell.source, typed)


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_short(name):
    code = cells(name, "code")
    assert sum(map(length, code)) <= 280
    assert [cell.source for cell in code if length(cell) > 20] == []
    prose = " ".join(cell.source for cell in cells(name, "markdown"))
    prose = re.sub(r"(?s)\$\$.*?\$\$|\]\(.*?\)", " ", prose)
    assert sum(bool(re.search(r"\w", word)) for word in prose.split()) <= 2500


@pytest.mark.parametrize("name", LESSONS)
def test_results_are_plain_markdown_and_only_figures_are_folded(name):
    code = [cell for cell in fold(cells(name, "code")) if cell.cell_type == "code"]
    assert [cell.source for cell in code if "page.say(" in cell.source] == []
    assert not any(tagged(cell, "hide-cell") for cell in code)
    folded = [cell.source for cell in code if tagged(cell, "hide-input")]
    assert [x for x in folded if not re.search(r"page\.(figure|slider)\(", x)] == []
    assert any("page.slider(" in cell.source for cell in code)


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_the_visible_cells_alone_give_the_pages_results(name, monkeypatch):
    assert any(tagged(cell, "guard") for cell in read_notebook(name).cells)
    assert list(type_out(name, monkeypatch)) == []


@pytest.mark.parametrize(
    "name",
    [n for n in LESSONS if any("datasets.load(" in c.source for c in cells(n, "code"))],
)
def test_other_data_fails_a_guard(name, monkeypatch):
    def disturbed(data, load=datasets.load):
        table = load(data)
        floats = table.select_dtypes(float).columns
        factors = np.random.default_rng(0).lognormal(0, 0.5, len(table))
        table[floats] = table[floats].mul(factors, axis=0)
        return table

    monkeypatch.setattr(datasets, "load", disturbed)
    assert next(type_out(name, monkeypatch), None)
