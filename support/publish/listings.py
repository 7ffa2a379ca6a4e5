"""Put each table that the site names on a page of its own, and link the name to it."""

import posixpath
import re
import shutil
from html import escape
from pathlib import Path

import pandas as pd
from bs4 import BeautifulSoup

from support import datasets
from support.page.tables import cell, grid
from support.publish import cache
from support.publish.render import TEMPLATES, page_css

# Whose result files a page means, if it is not named after that study.
STUDIES = {"own_data": "dea_sbm", "dea": "dea_sbm", "dea_learning": "dea_ml"}
NAME = re.compile(r"\w[\w/]*(\.\w+)?")


def catalogue() -> str:
    """Return a section that names every bundled table."""
    names = ", ".join(f"`{name}`" for name in _datasets())
    return f"\n## Open a table\n\n{names}.\n"


def link(body: str, root: Path, page: str) -> str:
    """Link the names of bundled tables and result files in a page's HTML."""
    tables = {name: f"data/{name}.html" for name in _datasets()}
    tables |= {name.removeprefix("papers/"): path for name, path in tables.items()}
    study = STUDIES.get(Path(page).name, Path(page).name)
    files = _results(root, study)
    soup = BeautifulSoup(body, "html.parser")
    for text in soup.find_all(string=NAME):
        # A table's name may be a plain word, so it counts only when set as code.
        if text.find_parent(["a", "pre", "script", "style", "title", "h1", "h2", "h3"]):
            continue
        known = files | tables if text.find_parent("code") else files
        linked = _linked(str(text), known, posixpath.dirname(page))
        if "<a " in linked:
            text.replace_with(BeautifulSoup(linked, "html.parser"))
    return str(soup)


def write_datasets(site: Path) -> None:
    """Copy the bundled tables into the site, each with its page."""
    for name in _datasets():
        file = site / "data" / f"{name}.csv"
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(datasets.path(name), file)
        _write_page(file, "../" * (name.count("/") + 1) + "book/data.html")


def write_results(root: Path, study: str, folder: Path) -> None:
    """Give each of a study's tables its page, and link them from its report."""
    for file in folder.glob("*.csv"):
        _write_page(file, f"../../notebooks/{study}.html")
    report = folder / "report.html"
    linked = link(report.read_text("utf-8"), root, f"examples/{study}/{study}")
    report.write_text(linked, "utf-8")


def _datasets() -> list[str]:
    files = (
        file.relative_to(datasets.FOLDER) for file in datasets.FOLDER.rglob("*.csv")
    )
    return sorted(file.with_suffix("").as_posix() for file in files)


def _results(root: Path, study: str) -> dict[str, str]:
    return {
        file.name: f"examples/{study}/{file.name.replace('.csv', '.html')}"
        for file in cache.results(root, study).glob("*.*")
        if file.suffix != ".json"
    }


def _linked(text: str, known: dict[str, str], folder: str) -> str:
    def anchor(name: re.Match[str]) -> str:
        if name[0] not in known:
            return name[0]
        return f'<a href="{posixpath.relpath(known[name[0]], folder)}">{name[0]}</a>'

    return NAME.sub(anchor, escape(text))


def _write_page(file: Path, about: str) -> None:
    table = pd.read_csv(file, keep_default_na=False, na_values=[""])
    rows = grid([(name, cells, cell) for name, cells in table.items()])
    page = TEMPLATES.get_template("listing.html").render(
        file=file.name, count=len(table), about=about, css=page_css(), rows=rows
    )
    file.with_suffix(".html").write_text(page, "utf-8")
