"""What a report calls each column, and the unit that it gives its amounts."""

import re
import textwrap
from collections import Counter
from typing import NamedTuple

from envirobook.studies.study import Study
from support import style
from support.tables.settings import name_key

LONGEST_NAME = 30
WITH_UNIT = re.compile(r"(.+?)\s+[(\[]([^()\[\]]*)[)\]]")


class Label(NamedTuple):
    """A column's name in prose, and its unit if that is known."""

    name: str
    unit: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name


def read_label(text: str, unit: str = "") -> Label:
    """Part a name from the unit in brackets after it. With no brackets, it has `unit`.

    >>> read_label("CO2 (Mt)"), read_label("Cr(VI)")
    (Label(name='CO2', unit='Mt'), Label(name='Cr(VI)', unit=''))
    """
    parts = WITH_UNIT.fullmatch(text.strip())
    return Label(*parts.groups()) if parts else Label(text.strip(), unit)


def labels(study: Study) -> dict[str, Label]:
    """Label each column by the user's word, or else by its heading or row of units."""
    given = study.about["labels"] if study.bundled else {}
    given = given | (vars(study.given).get("labels") or {})
    given = {name_key(column): text for column, text in given.items()}
    found, units = {}, study.units
    for column in study.table:
        name, unit = read_label(column)
        found[column] = Label(_shorten(name), units.get(column, unit))
        if name_key(column) in given:
            found[column] = read_label(given[name_key(column)], found[column].unit)
    # In "Use (low)" and "Use (high)", the brackets tell the columns apart.
    uses = Counter(label.name for label in found.values())
    for column, label in found.items():
        if uses[label.name] > 1:
            found[column] = Label(given.get(name_key(column), column))
    return found


def unmatched(study: Study) -> list[str]:
    """Return the columns that the user labelled, and that the table lacks."""
    given = vars(study.given).get("labels") or {}
    present = set(map(name_key, [*study.table, *study.others])) if given else set()
    return [column for column in given if name_key(column) not in present]


def _shorten(name: str) -> str:
    if len(name) <= LONGEST_NAME:
        return name
    first_clause = re.sub(r"(?<=.{5})([,;:] | [(\[]).*", "", name)
    words = textwrap.shorten(first_clause, LONGEST_NAME, placeholder="…")
    if len(words) > LONGEST_NAME / 3:
        return words
    return style.short(first_clause, LONGEST_NAME)
