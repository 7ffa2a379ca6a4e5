"""Failed, stopped and simultaneous runs, on a chapter that does next to nothing."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import jupytext
import pytest
from typer.testing import CliRunner

from envirobook.chapters import find_chapter
from envirobook.cli import app
from envirobook.runs import execute
from envirobook.runs.results import run

CHAPTER = """\
# ---
# jupyter:
#   kernelspec: {display_name: Python 3, language: python, name: python3}
# ---

# %% [markdown]
# # A tiny chapter
#
# It copies a table.

# %% tags=["parameters"]
data: str = ""
pause: str = ""
output_dir: str = ""

# %% [markdown] tags=["aside"]
# ## Only for the site

# %% tags=["finding"]
import atexit, os, pathlib, time
from envirobook.folders import replacing

atexit.register(os.write, 2, b"Traceback of a kernel that is shutting down")
if data.endswith(("bad.csv", "lost.csv")):  # pandas is slower to load than a kernel
    from envirobook.studies import open_study

    open_study("dea_sbm", data, unit="unit", inputs="x", outputs="y")
text = pathlib.Path(data).read_text()
with replacing(pathlib.Path(output_dir), study="tiny") as draft:
    for name in ("scores.csv", "results.xlsx"):
        (draft / name).write_text(text)
rows = [line.split(",") for line in text.splitlines()[1:]]
scores = ["x", {unit: float(x) for unit, x, _ in rows}]
found = {"headline": "Read.", "settings": {}, "outcomes": {}, "by_row": scores}
record = {"envirobook": {"findings": found}}
display({"text/html": f"<p>{len(rows)} rows</p>"}, metadata=record, raw=True)

# %%
if pause:
    pathlib.Path(pause).write_text(str(os.getpid()))
    time.sleep(600)
"""
LAUNCHER = """
import pathlib, signal
from envirobook import cli
from envirobook.runs import execute
from envirobook.runs import results as run
signal.signal(signal.SIGINT, signal.default_int_handler)
execute.PACKAGE = pathlib.Path.cwd()
run.check_columns = lambda *_: None
cli.app()
"""
RUN = ["run", "tiny", "--out", "my results"]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    notebook = jupytext.reads(CHAPTER, "py:percent")
    for suffix in ("py", "ipynb"):
        jupytext.write(notebook, tmp_path / f"notebooks/tiny.{suffix}")
    (tmp_path / "one {1}.csv").write_text("unit,x,y\n<b>x</b>,1,2\n")
    (tmp_path / "two.csv").write_text("unit,x,y\n<b>x</b>,3,2\nB,2,2\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(execute, "PACKAGE", tmp_path)
    monkeypatch.setattr("envirobook.runs.compare.describe", lambda name: {})
    monkeypatch.setattr("envirobook.runs.results.check_columns", lambda *_: None)


@pytest.fixture
def command(capfd):
    """Run the command in this process. Return its status and its errors."""

    def command(*arguments):
        done = CliRunner().invoke(app, [*RUN, *arguments], catch_exceptions=False)
        assert "Traceback" not in done.stderr + capfd.readouterr().err
        return done.exit_code, done.stderr

    return command


def test_runs_at_once_leave_one_whole_set_of_files(tmp_path):
    def run_on(name):
        data = {"data": str(tmp_path / name)}
        return list(run(find_chapter("tiny"), data, {}, tmp_path / "my results"))

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run_on, ["one {1}.csv", "two.csv"])) == [["tiny"]] * 2
    out = tmp_path / "my results"
    record = json.loads((out / "run.json").read_text())
    rows = 2 if record["inputs"][0]["file"] == "two.csv" else 1
    assert len((out / "scores.csv").read_text().splitlines()) == rows + 1
    report = (out / "report.html").read_text("utf-8")
    assert f"{rows} rows" in report and "Only for" not in report
    assert len(list(out.glob("[!.]*"))) == 5


def test_a_plain_run_clears_earlier_variants(command, tmp_path):
    out = tmp_path / "my results"
    assert command("--each", "data=one {1}.csv,two.csv")[0] == 0
    page = (out / "comparison.html").read_text("utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "<b>x" not in page
    (out / "data=two.csv/mine.txt").write_text("mine")
    assert command("-p", "data", "two.csv")[0] == 0
    assert [path.name for path in out.glob("data=*/*")] == ["mine.txt"]
    assert len(list(out.glob("data=*"))) == 1 and not (out / "comparison.html").exists()


def test_one_failed_variant_fails_them_all(command, tmp_path):
    code, message = command("--each", "data=two.csv,lost.csv")
    assert code == 1 and "With data=lost.csv: There is no file" in message
    assert not (tmp_path / "my results").exists()


def test_papermill_says_what_it_kept(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/results.xlsx").write_text("marks")
    command = "papermill notebooks/tiny.ipynb x.ipynb -p data two.csv -p output_dir out"
    done = subprocess.run(
        [sys.executable, "-m", *command.split()], cwd=tmp_path, capture_output=True
    )
    assert done.stdout.count(b"as results.yours.xlsx") == 1, done.stderr


def test_bad_data_gets_a_short_message_and_no_folder(command, tmp_path):
    (tmp_path / "bad.csv").write_text("unit,x,y\nA,0,\n")
    code, message = command("-p", "data", "bad.csv")
    assert code == 1 and "Error: bad.csv has 2 problems:\n- Column 'x'" in message
    assert not (tmp_path / "my results").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize(
    ("option", "stop"),
    [
        (("-p", "data", "two.csv"), signal.SIGINT),
        (("-p", "data", "two.csv"), signal.SIGTERM),
        (("--each", "data=two.csv"), signal.SIGINT),
    ],
)
def test_a_stopped_run_changes_nothing(tmp_path, option, stop):
    out, paused = tmp_path / "my results", tmp_path / "paused"
    out.mkdir()
    (out / "scores.csv").write_text("earlier")
    words = [sys.executable, "-c", LAUNCHER, *RUN, *option, "-p", "pause", str(paused)]
    process = subprocess.Popen(words, stderr=subprocess.PIPE, text=True)
    while not paused.exists() and process.poll() is None:
        time.sleep(0.1)
    process.send_signal(stop)
    message = process.communicate(timeout=300)[1]
    assert (process.returncode, message) == (130, "Stopped before the end.\n")
    assert {file.name: file.read_text() for file in out.iterdir()} == {
        "scores.csv": "earlier"
    }
    with pytest.raises(ProcessLookupError):
        os.kill(int(paused.read_text()), 0)
