"""A sheet of cells, each a piece of text, and how a text file becomes one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from support.errors import InputError, listing
from support.tables.account import quoted
from support.tables.settings import SEPARATORS, Reading, remedy

MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000
MAX_MEGABYTES = 200
FEWER = ", or keep fewer rows with where"
TOP = 200  # the header lies within this many rows of the top
PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"
# What spreadsheets save. Left to choose from all, chardet takes "Türkiye" for Big5.
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WINDOWS = ["cp1250", "cp1251", "cp1252", "cp1254", "cp932", "cp949", "gb18030"]

Row = tuple[str, ...]
Rows = dict[int, Row]


@dataclass
class Sheet:
    """Rows of cells, the first of which is row 1. Only the `top` ones are read yet."""

    name: str
    rest: Iterator[Row]
    note: str = ""
    separator: str | None = None  # None in a workbook
    hidden: Collection[int] = ()

    def __post_init__(self) -> None:
        self.top = list(islice(self.rest, TOP))

    def rows(self, width: int, most: int, advice: str) -> Rows:
        """Return the rows that hold anything, by number. Stop early past a limit."""
        rows, cells = {}, 0
        for number, row in enumerate(chain(self.top, self.rest), 1):
            if any(row):
                rows[number] = row
                cells += max(width, len(row))
                if len(rows) > most + TOP:
                    raise too_many(most, "rows", advice)
                if cells > MAX_CELLS:
                    raise too_many(MAX_CELLS, "cells")
        return rows


def too_many(limit: int, what: str, advice: str = "") -> InputError:
    """Return the refusal of a table that is past a limit."""
    return InputError(
        f"The table has more than {limit:,} {what}, which is the limit. "
        f"Save the part that you need as a file of its own{advice}."
    )


def text_sheet(name: str, content: bytes, reading: Reading) -> Sheet:
    """Return the one sheet of a CSV or TSV file."""
    import chardet

    given = reading.encoding
    detect = partial(chardet.detect, include_encodings=UNICODE + WINDOWS)
    encoding = given or detect(content, max_bytes=len(content) + 1)["encoding"]
    try:
        text = content.decode(encoding or "utf-8").removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{name} is not text in {given or 'a usual encoding'}. Save "
            f"it as xlsx or as CSV UTF-8, or {remedy('encoding: NAME')}."
        ) from error
    note = ""
    if not (given or text.isascii() or "utf" in str(encoding).lower()):
        # A few letters can make sense in two encodings, so show what the guess gives.
        words = dict.fromkeys(re.split(r'[\t\r\n,;|"]', text))
        with_letter = {x: word for word in words if not word.isascii() for x in word}
        shown = dict.fromkeys(with_letter[x] for x in with_letter if not x.isascii())
        sample = listing(map(quoted, list(shown)[:6]))
        note = (
            f"We read the text as {encoding}, which gives {sample}. If that looks "
            f"garbled, {remedy('encoding: cp1252', 'encoding: gbk')}, for example."
        )
    separator = SEPARATORS.get(reading.separator or "") or max(
        SEPARATORS.values(), key=lambda mark: _regularity(text[:100_000], mark)
    )
    return Sheet(name, _split(text, separator), note, separator)


def _regularity(text: str, separator: str) -> float:
    """Count the first lines that a separator cuts into equally many cells."""
    lines = csv.reader(text.splitlines()[:TOP], delimiter=separator)
    widths = Counter(len(row) for row in lines if len(row) > 1)
    # If none cuts any line, the comma wins.
    return max(widths.values(), default=0.5 * (separator == ","))


def _split(text: str, separator: str) -> Iterator[Row]:
    lines, done = io.StringIO(text, newline=""), 0
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            done += 1
            yield tuple([cell.strip(PADDING) for cell in row])
    except csv.Error as error:
        raise InputError(
            f'Row {done + 1} has a quotation mark (") that is not closed at the end '
            f"of its cell ({error}). Mend it, or save the file again as xlsx."
        ) from error
