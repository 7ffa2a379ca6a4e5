"""The build, on a throw-away book with its own copy of the package."""

import codecs
import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import jupytext
import pytest
from pypdf import PdfReader

from envirobook.site import cache
from envirobook.site.build import JUPYTER_BOOK
from envirobook.site.launch import BRANCH
from envirobook.site.pdf import find_browser
from support.errors import InputError

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
BUILD = [sys.executable, "-c", "from envirobook.cli import app; app()", "build"]
EXECUTE = [
    sys.executable,
    "-c",
    "import pathlib, envirobook.site.cache as c; c.update(pathlib.Path.cwd())",
]
TOC = """
format: jb-book
root: book/intro
parts:
  - caption: All
    chapters:
      - file: book/holds_up
      - file: notebooks/lessons/reader
      - file: notebooks/checks/tiny
"""
HEADER = """\
# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---
"""
READER = """
from support import tiny
print("found", tiny.FACTOR * int(tiny.FILE.read_text()))
"""
MODULE = """
from pathlib import Path
FACTOR, FILE = 2, Path(__file__).with_suffix(".txt")
"""
CHECK = """
from support import page
paper = page.PaperCheck("A tiny paper")
paper.number("The sum", where="Table 1", printed=2, ours=1 + 1, tolerance=0)
paper.number("<b>Half</b>", where="Table 2", printed=0.6, ours=1 / 2, tolerance=0.01)
paper.not_checkable("The survey", where="§ 3", printed=9, reason="No data.")
paper.summary()
"""
GUARDED = """
# %% tags=["cover"]
from support import page, style
page.slider(lambda n: style.axes(), [1, 2], "n", "Axes.", alt="Empty axes.", start=2)

# %% tags=["guard"]
claimed = 2
assert tiny.FACTOR == claimed

# %% tags=["guard"]
assert tiny.FACTOR == claimed + 1, "The prose is out of date"

# %%
print("leaked" * ("claimed" in globals()), "sealed")
"""
STUDY = """
# %% tags=["parameters"]
data: str = ""
unit: str = None
period: str = None
inputs: list = None
outputs: list = None
bad_outputs: list = None
output_dir: str = ""

# %% tags=["finding"]
from support.page.text import show
from envirobook.studies import open_study
study = open_study("dea_sbm", data)
show(f"We read {len(study.table)} rows.", "", findings={"settings": {}})

# %%
study.save(output_dir, scores=study.table.head(2))
"""


def write_notebook(book, name, code):
    source = book / "notebooks" / f"{name}.py"
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(
        f"{HEADER}\n# %% [markdown]\n# # Page {name}\n# Prose $x^2$\n\n# %%\n{code}"
    )
    jupytext.write(jupytext.read(source), source.with_suffix(".ipynb"))


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def run(book, command, fails=False):
    done = subprocess.run(
        command,
        cwd=book,
        env=os.environ | {"PYTHONPATH": str(book), "PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        errors="replace",
    )
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def ran(printed):
    return set(re.findall(r"  ran (\S+)", printed))


def html(book, page):
    return (book / "_build" / "html" / f"{page}.html").read_text(encoding="utf-8")


@pytest.fixture
def book(tmp_path):
    book = tmp_path / "tiny book"
    for folder in "support", "envirobook", "book/_static":
        shutil.copytree(ROOT / folder, book / folder)
    for file in "_config.yml", "book/holds_up.md":
        shutil.copy(ROOT / file, book / file)
    (book / "book/teaching.md").write_text("# Teaching")
    (book / "_toc.yml").write_text(TOC)
    (book / "book/intro.md").write_text(
        "# Front\n\n[Read](../notebooks/lessons/reader.ipynb)"
    )
    (book / "support/tiny.py").write_text(MODULE)
    (book / "support/tiny.txt").write_text("21")
    write_notebook(book, "lessons/reader", READER)
    write_notebook(book, "checks/tiny", CHECK)
    return book


def test_a_change_reruns_only_what_it_affects(book):
    write_notebook(book, "checks/tiny", "print('alone')")
    assert ran(run(book, EXECUTE)) == {"lessons/reader", "checks/tiny"}
    edit(book / "notebooks/lessons/reader.py", "Prose", "Other prose")
    edit(book / "support/dea/plots.py", "import", "import ")
    edit(book / "envirobook/cli.py", "import", "import ")
    assert ran(run(book, EXECUTE)) == set()
    both = {"lessons/reader", "checks/tiny"}
    for file, old, new, stale in [
        ("support/tiny.py", "= 2", "= 3", both),
        ("support/tiny.txt", "21", "22", both),
        ("notebooks/lessons/reader.py", "found", "got dea", {"lessons/reader"}),
        ("support/dea/plots.py", "import ", "import  ", {"lessons/reader"}),
    ]:
        edit(book / file, old, new)
        assert ran(run(book, EXECUTE)) == stale, file
    assert "got dea 66" in (book / "_build/executed/lessons/reader.json").read_text()


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import warnings; warnings.warn('Careful')", "Warning"),
        ("from support import page; page.check(1, key='0', hint='')", "Self-check"),
    ],
)
def test_a_faulty_cell_fails_the_build_and_leaves_no_site_or_output(
    book, code, problem
):
    (book / "notebooks/checks/tiny.py").unlink()
    write_notebook(book, "lessons/reader", f"x = 1\n\n# %%\n{code}")
    (book / "_build/html").mkdir(parents=True)
    assert f"Error: lessons/reader, cell 3: {problem}" in run(book, BUILD, fails=True)
    assert not (book / "_build/html").exists()
    assert not (book / "_build/executed/lessons/reader.json").exists()  # so it reruns


def test_both_commands_build_the_same_site_and_keep_it_current(book):
    run(book, [*JUPYTER_BOOK, "build", ".", "--warningiserror"])
    plain = html(book, "notebooks/lessons/reader"), html(book, "book/holds_up")
    assert "found 42" in plain[0]
    assert "Of 3 claims, we reproduce 1" in plain[1]
    assert "&lt;b&gt;Half" in plain[1]
    with (book / "_build/html/replication.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [(row["printed"], row["recomputed"], row["verdict"]) for row in rows] == [
        ("2", "2", "reproduced"),
        ("0.6", "0.5", "differs"),
        ("9", "", "not checkable"),
    ]

    assert (book / "_build/html/replication.csv").read_bytes()[:3] == codecs.BOM_UTF8

    run(book, BUILD)
    assert (
        html(book, "notebooks/lessons/reader"),
        html(book, "book/holds_up"),
    ) == plain
    assert "Building" not in run(book, BUILD)

    edit(book / "support/tiny.txt", "21", "50")
    run(book, BUILD)
    assert "found 100" in html(book, "notebooks/lessons/reader")

    edit(book / "book/intro.md", "reader.ipynb", "nowhere.ipynb")
    assert "nowhere" in run(book, BUILD, fails=True)
    assert not (book / "_build/html").exists()


def test_the_site_has_covers_results_and_launch_buttons_but_no_guards(
    book, monkeypatch
):
    monkeypatch.setenv("ENVIROBOOK_REPOSITORY", "https://github.com/owner/book")
    write_notebook(book, "lessons/reader", READER + GUARDED)
    write_notebook(book, "dea_sbm", STUDY)
    (book / "_toc.yml").write_text(TOC + "      - file: notebooks/dea_sbm\n")
    edit(book / "book/intro.md", "# Front", "# Front\n\n<!-- cover lessons/reader -->")
    assert run(book, BUILD).count("ran dea_sbm") == 1
    site = book / "_build/html"

    [failure] = cache.failed_guards(book, "lessons/reader")
    assert "AssertionError: The prose is out of date" in failure
    assert "> sealed" in html(book, "notebooks/lessons/reader").replace("</span>", ">")
    for file in filter(Path.is_file, site.rglob("*")):
        assert b"out of date" not in file.read_bytes(), file
        assert b"tiny book" not in file.read_bytes(), file
    assert re.findall(r'data-value="(\d)"', html(book, "book/intro")) == ["2"]

    study = html(book, "notebooks/dea_sbm")
    links = re.findall(r'href="\.\./(examples/[^"]+)"', study)
    names = [Path(link).name for link in links]
    assert names == ["report.html", "results.xlsx", "scores.html"]
    assert all((site / link).is_file() for link in links)
    assert "We read 2025 rows" in html(book, "examples/dea_sbm/report")
    assert study.count("<details") == 1

    for address in [
        "github.com/owner/book/blob/main/notebooks/dea_sbm.ipynb",
        f"google.com/github/owner/book/blob/{BRANCH}/study_dea_sbm.ipynb",
        f"mybinder.org/v2/gh/owner/book/{BRANCH}?labpath=study_dea_sbm.ipynb",
    ]:
        assert address in study
    online = (book / "_build/launch/study_dea_sbm.ipynb").read_text("utf-8")
    assert "git+https://github.com/owner/book" in online
    assert f"origin {BRANCH}" in (ROOT / ".github/workflows/pages.yml").read_text()


def test_the_pdf_has_true_contents_and_loses_nothing(book):
    try:
        find_browser()
    except InputError as error:
        pytest.skip(str(error))
    long_line = f"words = '{'wide ' * 40}lastword'"
    solution = "# %% [markdown]\n# ## Exercise 1\n\n"
    solution += f'# %% tags=["solution"]\n{long_line}\nprint(6 * 9)'
    write_notebook(book, "lessons/reader", f"{READER}\n{solution}")
    run(book, [*BUILD, "--pdf"])
    pdf = PdfReader(book / "_build/envirobook.pdf")
    pages = [page.extract_text() for page in pdf.pages]
    number = int(re.search(r"Page lessons/reader\s*(\d+)", pages[1])[1])
    for text in "Page lessons/reader", "found 42", "Solution at the back":
        assert text in pages[number - 1]
    assert "lastword" not in pages[number - 1]
    assert int(re.search(r"Solutions\s*(\d+)", pages[1])[1]) == len(pages)
    for text in "Page lessons/reader", "Exercise 1", "lastword", "54":
        assert text in pages[-1]
    assert "x^2" not in pages[number - 1]
    bookmarks = {
        mark.title: pdf.get_destination_page_number(mark) + 1
        for mark in pdf.outline
        if not isinstance(mark, list)
    }
    assert bookmarks["Page lessons/reader"] == number
