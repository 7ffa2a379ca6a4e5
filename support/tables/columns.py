"""Turn each column's cells into values of its kind, and report those that are not."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from support.errors import InputError, listing
from support.tables import numbers
from support.tables.account import Account, quoted
from support.tables.codes import missing_codes
from support.tables.periods import read_periods
from support.tables.settings import RECIPES, Reading, label_key, name_key, remedy, tidy
from support.timeline import is_date

NUMERIC = ["number", "positive", "nonnegative"]
KINDS = [*NUMERIC, "label", "period", "feature", "class", "category", "any"]
SHEET_ERROR = re.compile(r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!)")
NEAR_NUMBER = re.compile(r"[<>≤≥~(]\s*[\d.]|-?[\d.,]+\D+$")
GROUPED = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
# NA is Namibia among names and North America among categories. Nan is a name.
NOT_MISSING = {"label": numbers.MISSING - {""}, "optional label": {"na", "none", "nan"}}
NOT_MISSING |= {"category": {"na", "none"}, "class": {"none"}}
AND_UP = re.compile(r"\d+\+")
GRADES = 10  # the most numbered grades that a scale has
BANDS = (5, 20)  # the most bands such as "<5" or "10+" in a short column, and in a long
SAMPLE = 2000  # cells that decide a column's kind


class Column(NamedTuple):
    """What a column should hold, and whether to refuse, keep or leave out blanks."""

    kind: str = "any"
    blanks: str = "error"
    order: tuple[str, ...] = ()  # its categories, if they are known


ANY, PERIOD = Column("any", "keep"), Column("period")


class Converter:
    """One column's cells, the kind that they prove to be, and their faults.

    A fault is some rows, advice on them, and the reason to give if they are dropped.
    Without a reason, they cannot be.
    """

    usual_blanks = numbers.MISSING

    def __init__(
        self, cells: pd.Series, column: Column, reading: Reading, account: Account
    ) -> None:
        self.name, self.cells, self.column = str(cells.name), cells, column
        self.reading, self.account, self.order = reading, account, column.order
        self.kind, self.or_text = column.kind, ""
        if column.kind in ("feature", "class", "any"):
            text = "label" if column.kind == "any" else "category"
            stated = self._is_in(reading.text) or self.order
            self.kind = text if stated else self._kind_shown(column.kind, text)
            self.or_text = f". For categories, {remedy(f'text: [{self.name}]')}"
        self.mark: str | None = reading.decimal
        self.faults: list[tuple[pd.Index, str, str]] = []

    def blanks(self, cells: pd.Series, kind: str) -> pd.Series:
        """Mark the cells that stand for no value in a column of this kind."""
        texts, missing = cells.tolist(), self._missing(kind)
        if "+" in texts:
            missing -= {"-"}
        # The user's -200 is also -200.0.
        if codes := {numbers.number(x, "point") for x in self.reading.missing} - {None}:
            texts = ["" if numbers.number(x, self.mark) in codes else x for x in texts]
        return pd.Series([x.casefold() in missing for x in texts], cells.index, bool)

    def convert(self, rows: pd.Index) -> pd.Series:
        """Return the values in these rows, with a blank for a cell that gives none."""
        cells, spelling = self.cells.reindex(rows), self.kind
        if self.column.kind == "label" and self.column.blanks == "keep":
            spelling = "optional label"
        elif self.kind == "category" and self.column.kind == "class":
            spelling = "class"
        blank = self.blanks(cells, spelling)
        if self.column.blanks != "keep":
            self._fault(blank, "fill in the value, or delete the row", "no value")
        elif self.kind == "category" and (words := set(cells[blank]) - {""}):
            read = listing(map(quoted, sorted(words)))
            self.account.notes.append(f"In {self.name!r} we read {read} as blank.")
        given = cells[~blank] if blank.any() else cells
        values = self._numbers(given) if self.kind in NUMERIC else self._labels(given)
        if self.kind == "period" and len(values):
            values = self._periods(values)
        return values.reindex(rows)

    def _fault(self, wrong: pd.Series, advice: str, reason: str = "") -> None:
        if wrong.any():
            self.faults.append((wrong.index[wrong], advice, reason))

    def _missing(self, kind: str) -> set[str]:
        usual = self.usual_blanks - NOT_MISSING.get(kind, set())
        return usual | {x.casefold() for x in self.reading.missing}

    def _is_in(self, names: Iterable[str]) -> bool:
        return name_key(self.name) in map(name_key, names)

    def _kind_shown(self, kind: str, text: str) -> str:
        """Decide whether a column that may hold either holds numbers or `text`."""
        # Each spelling counts once, so a few measurements outweigh any share of ND.
        distinct, missing = self.cells.unique(), self._missing("number")
        sample = distinct[:: len(distinct) // SAMPLE + 1]
        sample = [cell for cell in sample if cell.casefold() not in missing]
        if not sample:
            return "number" if kind != "any" or not self.cells.any() else text
        # Codes would lose their leading zeros, or their last digits, as numbers.
        decimals = re.search(r"\d[.,]\d", " ".join(sample))
        if not decimals and any(re.fullmatch(r"0\d+|\d{17,}", x) for x in sample):
            return text
        rest = [cell for cell in sample if not numbers.is_number(cell)]
        words = [cell for cell in rest if not numbers.NON_DETECT.fullmatch(cell)]
        count = len(sample) - len(rest)
        if kind == "any" and sum(map(is_date, sample)) > len(sample) / 2:
            return "period"
        # A few whole numbers beside "5+", or beside a class in words, are grades.
        open_ended = any(map(AND_UP.fullmatch, rest))
        graded = open_ended or kind == "class" and words == rest != []
        if graded and count <= GRADES and not decimals:
            return text
        # Cells like ">2400" or "12 kg" are measurements, and must not pass as words.
        near = sum(bool(NEAR_NUMBER.match(cell)) for cell in words)
        if count or near > np.clip(len(self.cells) / 2, *BANDS):
            return "number" if count + near >= len(words) - near else text
        return text if words else "number"

    def _numbers(self, cells: pd.Series) -> pd.Series:
        values = self._read_numbers(cells)
        for code in [] if self._is_in(self.reading.measured) else missing_codes(values):
            # Where the method refuses the value anyway, there is nothing to ask.
            if code > 0 or self.kind == "number":
                ways = remedy(f"missing: [{code:.15g}]", f"measured: [{self.name}]")
                self._fault(values == code, f"that may stand for no value, so {ways}")
        self._fault(np.isinf(values), "a number must be finite", "no finite value")
        if self.kind == "positive":
            advice = "the method needs values above zero"
            self._fault(values <= 0, advice, "a value of zero or less")
        if self.kind == "nonnegative":
            advice = "the method cannot take negative values"
            self._fault(values < 0, advice, "a negative value")
        return values

    def _read_numbers(self, cells: pd.Series) -> pd.Series:
        values = numbers.plain_numbers(cells, self.mark)
        if values is None:
            values = self._written_numbers(cells)
        if not self.reading.decimal:
            self._check_grouping(cells, values)
        return values

    def _written_numbers(self, cells: pd.Series) -> pd.Series:
        mark = self.mark or numbers.mark_shown(cells)
        values = cells.map(numbers.number, decimal=mark).astype(float)
        unread = cells[values.isna()]
        other_mark = unread.isin(list(filter(numbers.is_number, unread.unique())))
        advice = f"the decimal mark here is a {mark}, so retype it with one"
        if not mark:
            both = remedy("decimal: point", "decimal: comma")
            advice = f"that may be a decimal or thousands, so {both}"
        self._fault(other_mark, advice)
        self._not_numbers(unread[~other_mark])
        signs = cells[values.notna()].map(numbers.symbol)
        if signs.nunique() > 1:
            advice = "the other rows have another unit, so write them all alike"
            self._fault(signs != signs.mode()[0], advice)
        return values

    def _not_numbers(self, cells: pd.Series) -> None:
        """Report text among numbers. Non-detects are low readings, and must stay."""
        beyond = cells.isin(list(filter(numbers.is_censored, cells.unique())))
        advice = (
            f"that is not a number, but a reading beyond a limit. Give it a value: "
            f"{RECIPES}. To take it for a blank, which biases the results, "
        ) + remedy(f"missing: {list(cells[beyond].unique()[:10])}")
        self._fault(beyond, advice + self.or_text)
        advice = "that is not a number. Type the number to use, or delete the row"
        self._fault(~beyond, advice + self.or_text, "text in place of a number")

    def _check_grouping(self, cells: pd.Series, values: pd.Series) -> None:
        """Doubt 1.150 beside 910, even if another column's marks are decimal."""
        marked = cells[values % 1 > 0]
        if marked.empty or not all(map(GROUPED.fullmatch, marked)):
            return
        whole = values[(values > 0) & ~cells.str.contains("[.,]")]
        # Whole numbers this much larger suggest that the marked ones lost a thousand.
        if whole.median() > 20 * values[marked.index].median():
            mark = "point" if "." in marked.iloc[0] else "comma"
            self._fault(
                marked.map(lambda cell: not isinstance(cell, numbers.Stored)),
                "beside the whole numbers there, that may be thousands. If so, retype "
                f"it without the {mark}; if not, {remedy(f'decimal: {mark}')}",
            )

    def _periods(self, cells: pd.Series) -> pd.Series:
        try:
            values = read_periods(cells, self.reading, self.order)
        except InputError as doubt:
            self.account.problems.append(f"Column {self.name!r}: {doubt}")
            return cells
        advice = "write a year or date as the other rows do"
        self._fault(values.isna(), "add it to order" if self.reading.order else advice)
        if isinstance(values.dtype, pd.CategoricalDtype):
            order = listing(values.cat.categories)
            self.account.notes.append(f"The periods run in the order {order}.")
        return values

    def _labels(self, cells: pd.Series) -> pd.Series:
        """Return the cells, each spelt as its label most often is."""
        labels = [cell for cell, _ in Counter(cells.tolist()).most_common()]
        wrong = cells.isin(list(filter(SHEET_ERROR.fullmatch, labels)))
        advice = "mend the formula that gives this error"
        self._fault(wrong, advice, "a formula's error")
        spelt = spellings(labels, self.reading)
        changed = [x for x in labels if tidy(x) != spelt[x]]
        if merged := [f"{quoted(x)} as {quoted(spelt[x])}" for x in changed]:
            self.account.notes.append(f"In {self.name!r} we read {listing(merged)}.")
        return cells.map(spelt).astype("str")


def spellings(labels: Iterable[str], reading: Reading) -> dict[str, str]:
    """Return for each label the first of them that differs from it only in spelling."""
    first: dict[str, str] = {}
    return {x: first.setdefault(label_key(x, reading), tidy(x)) for x in labels}


def settle_marks(columns: Iterable[Converter], separator: str | None) -> None:
    """Give each column of numbers the decimal mark that it shows, or the file's."""
    unsettled = [x for x in columns if x.kind in NUMERIC and not x.mark]
    for column in unsettled:
        step = len(column.cells) // SAMPLE + 1
        column.mark = numbers.mark_shown(column.cells.iloc[::step])
    shown = {column.mark for column in unsettled} - {None}
    for column in [x for x in unsettled if not x.mark]:
        if len(shown) == 1:
            [column.mark] = shown
        # Between commas, 1.234 is a decimal. Only a quoted "1,234" is in doubt.
        elif separator == "," and "," not in "".join(column.cells.tolist()):
            column.mark = "point"
