"""A sheet of cells, each a piece of text, and how a text file becomes one."""

import csv
import gc
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from support.errors import InputError
from support.tables.settings import SEPARATORS, Reading, remedy

MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000
MAX_MEGABYTES = 200
FEWER = ", or keep fewer rows with where"
TOP = 200  # the header lies within this many rows of the top
PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"

WESTERN = "Windows-1252"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
WINDOWS = [WESTERN, "cp1250", "cp1251", "cp1254", "cp932", "cp949", "gb18030", "big5"]
# Digits dilute chardet's confidence in a table. Accented names still score about 0.01,
# and short Chinese labels that it takes for them 0.002.
SURE = 0.004
# A rival with this share of the best confidence may be right. Western is the commonest.
CLOSE, CLOSE_TO_WESTERN = 0.7, 0.95
# Where these are all that is not ASCII, chardet takes µg and °C for Korean or Chinese.
SIGNS = re.compile("[µ°²±€]|(?<=m)³|£(?![a-z])".encode(WESTERN))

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
    garbled: bool = False  # whether the encoding is in doubt

    def __post_init__(self) -> None:
        self.top = list(islice(self.rest, TOP))

    def rows(self, width: int, most: int, advice: str) -> Rows:
        """Return the rows that hold anything, by number. Stop early past a limit."""
        rows, cells, collecting = {}, 0, gc.isenabled()
        gc.disable()  # or the collector searches a workbook's numbers again and again
        try:
            for number, row in enumerate(chain(self.top, self.rest), 1):
                if any(row):
                    rows[number] = row
                    cells += max(width, len(row))
                    if len(rows) > most + TOP:
                        raise too_many(most, "rows", advice)
                    if cells > MAX_CELLS:
                        raise too_many(MAX_CELLS, "cells")
        finally:
            if collecting:
                gc.enable()
        return rows


def too_many(limit: int, what: str, advice: str = "") -> InputError:
    """Return the refusal of a table that is past a limit."""
    return InputError(
        f"The table has more than {limit:,} {what}, which is the limit. "
        f"Save the part that you need as a file of its own{advice}."
    )


def text_sheet(name: str, content: bytes, reading: Reading) -> Sheet:
    """Return the one sheet of a CSV or TSV file."""
    given = reading.encoding
    encoding, sure = (given, True) if given else _encoding(content)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{name} is not text in {given or 'a usual encoding'}. Save "
            f"it as xlsx or as CSV UTF-8, or {remedy('encoding: NAME')}."
        ) from error
    note = ""
    if not (given or text.isascii() or "utf" in encoding.lower()):
        # A few letters can make sense in two encodings, so own up to the guess.
        others = remedy("encoding: gbk", "encoding: cp1250")
        note = f"We read the text as {encoding}. If names look garbled, {others}."
    separator = SEPARATORS.get(reading.separator or "") or max(
        SEPARATORS.values(), key=lambda mark: _regularity(text[:100_000], mark)
    )
    return Sheet(name, _split(text, separator), note, separator, garbled=not sure)


def _encoding(content: bytes) -> tuple[str, bool]:
    """Return chardet's choice of encoding, and whether it is sure of it."""
    import chardet

    if not content.isascii() and SIGNS.sub(b"", content).isascii():
        return WESTERN, True
    ranked = chardet.detect_all(
        content,
        ignore_threshold=True,
        include_encodings=UNICODE + WINDOWS,
        max_bytes=len(content) + 1,
        no_match_encoding=None,
    )
    scores = {x["encoding"] or "utf-8": x["confidence"] for x in ranked}
    # chardet takes accents for Big5, so that is only ever a rival, at half its score.
    scores = {x: score / (1 + ("big5" in x.lower())) for x, score in scores.items()}
    best = max(scores, key=scores.__getitem__)
    close = scores[best] * (CLOSE_TO_WESTERN if best == WESTERN else CLOSE)
    texts = {content.decode(x, "replace") for x in scores if scores[x] >= close}
    agreed = len(texts) == 1 and scores[best] >= SURE and "big5" not in best.lower()
    return (best, True) if agreed or "utf" in best.lower() else (WESTERN, False)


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
