"""Refuse a mistyped column before a kernel starts and loads the models' libraries."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from support import datasets
from support.errors import InputError
from support.publish.chapters import Chapter
from support.tables import as_list, open_study
from support.tables.gather import locate
from support.tables.settings import as_reading, name_key
from support.tables.study import READING, describe


def check_columns(chapter: Chapter, parameters: dict[str, Any]) -> None:
    """Raise what the study would, if the file's header lacks a column that is named.

    A file that has them all is left for the study to read, so that it is read once.
    """
    about = describe(chapter.name)
    values = {name: x.default for name, x in chapter.parameters.items()} | parameters
    names = [name for role in about["roles"] for name in as_list(values[role])]
    path = Path(values["data"] or datasets.path(about["dataset"]))
    with suppress(InputError):  # only the whole reading below may refuse
        *_, header = locate(path, names, values["sheet"], as_reading(values["reading"]))
        if set(map(name_key, names)) <= set(map(name_key, header)):
            return
    kinds = None
    if chapter.name == "dea_sbm":  # its model decides whether a zero is a fault
        from support.dea.study import scored

        kinds = scored.kinds(values["model"])
    given = {name: values[name] for name in [*READING, *about["roles"]]}
    open_study(chapter.name, **given, kinds=kinds)
