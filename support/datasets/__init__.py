"""The bundled data. LICENCES.md here gives each file's source and terms."""

from pathlib import Path

import pandas as pd

from support.errors import InputError, suggestion

FOLDER = Path(__file__).parent


def path(name: str) -> Path:
    """Return where a bundled table lies, such as ``"world_panel"``."""
    names = sorted(
        file.relative_to(FOLDER).with_suffix("").as_posix()
        for file in FOLDER.rglob("*.csv")
    )
    if name not in names:
        raise InputError(f"There is no data set {name!r}. {suggestion(name, names)}")
    return FOLDER / f"{name}.csv"


def load(name: str) -> pd.DataFrame:
    """Return a bundled table. The papers' printed tables are under ``papers/``.

    >>> from support.datasets import load
    >>> load("household_electricity").shape
    (21, 6)
    """
    return pd.read_csv(path(name))
