"""Gather a file's table as text: the wanted columns, in the rows that are chosen."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from support.errors import InputError, listing, suggestion
from support.tables import layout, sheets, wide
from support.tables.account import Account, in_rows
from support.tables.columns import ANY, PERIOD, Column, Converter, settle_marks
from support.tables.numbers import UNCALCULATED, is_number
from support.tables.periods import period_in
from support.tables.settings import RECIPES, Reading, label_key, name_key, remedy
from support.tables.where import Condition, read_conditions, select


def locate(
    path: Path, names: Collection[str], sheet_name: object, reading: Reading
) -> tuple[sheets.Sheet, int, list[str]]:
    """Return the sheet that holds the table, its header's row number and the header."""
    sheet = layout.choose_sheet(_open(path, sheet_name, reading), names)
    if not any(map(any, sheet.top)):
        raise InputError(f"{path.name} is empty. Check that the table was saved.")
    number = reading.header_row or layout.find_header(sheet.top, names)
    if number > len(sheet.top) or not any(header := sheet.top[number - 1]):
        raise InputError(f"header_row is {number}, but that row names no columns.")
    decimals = any(re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in header)
    if decimals and not (names or reading.header_row):
        raise InputError(
            f"{path.name}: row {number} holds numbers, where we expect the columns' "
            f"names. Add a row of names, or {remedy('header_row: NUMBER')}."
        )
    return sheet, number, layout.column_names(header, sheet.top[number:])


def _open(path: Path, name: object, reading: Reading) -> list[sheets.Sheet]:
    if not path.is_file():
        near = sorted(file.name for file in path.parent.glob("*.*"))
        hint = suggestion(path.name, near) if near else ""
        raise InputError(f"There is no file {path}. {hint}".strip())
    if path.stat().st_size > sheets.MAX_MEGABYTES * 1e6:
        raise sheets.too_many(sheets.MAX_MEGABYTES, "megabytes")
    try:
        content = path.read_bytes()
        if not content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return [sheets.text_sheet(path.name, content, reading)]
        from support.tables.workbook import sheets_of

        return sheets_of(content, name)
    except OSError as error:
        raise InputError(
            f"Cannot open {path.name}: {error}. Save the table alone as xlsx or CSV, "
            "without a password."
        ) from error


class Gatherer:
    """A file's table. If periods run across the top, each gets its own rows."""

    converter = Converter
    # A study sets these three.
    where: Any = ()
    unit: str | None = None  # the column of names; "" if none, None to seek no regions
    only_rows: Collection[int] | None = None  # the rows of a bundled table to use

    def __init__(
        self,
        source: Path | pd.DataFrame,
        wanted: Mapping[str, Column],
        sheet_name: object,
        reading: Reading,
        account: Account,
    ) -> None:
        self.reading, self.account, self.wanted = reading, account, dict(wanted)
        # The column that names each row's variable, if one does.
        self.variable = reading.long[0] if reading.long else reading.across or ""
        self.orders: dict[str, tuple[str, ...]] = {}  # of a DataFrame's categories
        periods = self._read_header(source, sheet_name)
        if reading.across:
            periods = dict(enumerate(map(period_in, self.header)))
        self.periods = {at: period for at, period in periods.items() if period}
        if reading.long:  # its values are as one period, without a name
            keys, values = map(name_key, self.header), name_key(reading.long[1])
            self.periods = {at: "" for at, key in enumerate(keys) if key == values}
        # The names of the columns that hold for every period.
        self.plain = [x for at, x in enumerate(self.header) if at not in self.periods]
        self.new: list[str] = []  # the names of the column that the periods become
        self.marks: dict[str, str | None] = {}  # as shown before any row was rejected

    def _read_header(self, path: Any, sheet_name: object) -> dict[int, str]:
        """Find the sheet and its header. Return the periods that a second row gives."""
        names = [*self.wanted, *filter(None, [self.variable])]
        self.path, self.name = path, path.name
        self.sheet, number, _ = locate(path, names, sheet_name, self.reading)
        self.header_row, header, periods = layout.join_header(self.sheet.top, number)
        self.header = layout.column_names(header, self.sheet.top[self.header_row :])
        return periods

    def grid(self, most: int, advice: str) -> pd.DataFrame:
        """Return the rows of data, without the titles and notes round them."""
        names = [at if at in self.periods else x for at, x in enumerate(self.header)]
        grid = self._cells(most, advice).set_axis(pd.Index(names, object), axis=1)
        rows = grid.index if self.only_rows is None else self.only_rows
        return grid.loc[rows, (grid.columns != "") & ~grid.columns.duplicated()]

    def _cells(self, most: int, advice: str) -> pd.DataFrame:
        width = len(self.header)
        rows = self.sheet.rows(width, most, advice)
        self.account.notes += filter(None, [self.sheet.note])
        layout.strip_remarks(rows, self.header_row, self.header, self.account)
        if self.sheet.separator:
            layout.check_widths(rows, width, self.account)
        if not rows:
            self._stop(f"There are no data below the header, row {self.header_row}.")
        even = [(row + ("",) * (width - len(row)))[:width] for row in rows.values()]
        return pd.DataFrame(even, pd.Index(list(rows), name="row"), dtype=object)

    def choose(self, grid: pd.DataFrame) -> pd.DataFrame:
        """Return the rows that meet `where`, with columns spelt as they are wanted."""
        variables = self._variables(grid)
        known = [*filter(None, self.plain), *variables.unique()]
        self._name_periods(known)
        # A role's spelling of a column comes last, and so is the one that is used.
        conditions = read_conditions(self.where, [*known, *self.new, *self.wanted])
        needed = dict.fromkeys([*self.wanted, *(x.column for x in conditions)])
        names = self._find(grid, known, [x for x in needed if x not in self.new])
        variables = variables.map(names).dropna()
        if self.variable and len(variables):
            grid = grid.loc[variables.index]
        grid = grid.rename(columns=names)
        cells = self._select(grid, [x for x in conditions if x.column in grid])
        cells = self._without_hidden(cells)
        if len(variables) or any(name in needed for name in self.new):
            # Conditions on a variable or the period have waited for their columns.
            rest = [x for x in conditions if x.column not in grid]
            cells = self._select(self._lengthen(cells, variables), rest)
        for name in [name for name in needed if name in cells]:
            self._check_formulas(cells[name])
        return cells.drop(columns=list(self.periods), errors="ignore")

    def converters(
        self, cells: pd.DataFrame, more: Collection[str] = ()
    ) -> dict[str, Converter]:
        """Return a converter for each column of `cells` that is wanted or in `more`."""
        kinds = {name: PERIOD if name in self.new else ANY for name in more}
        kinds |= self.wanted
        columns, reading = {}, self.reading
        for name in [name for name in kinds if name in cells]:
            kind = kinds[name]._replace(order=self.orders.get(name_key(name), ()))
            columns[name] = self.converter(cells[name], kind, reading, self.account)
        settle_marks(columns.values(), self.sheet.separator)
        for name, column in columns.items():
            column.mark = self.marks[name] = column.mark or self.marks.get(name)
        return columns

    def _select(self, cells: pd.DataFrame, conditions: list[Condition]) -> pd.DataFrame:
        if conditions:
            columns = self.converters(cells, [x.column for x in conditions])
            cells = cells[select(columns, conditions, self.account)]
        if len(cells) == 0:
            texts = listing(repr(condition.text) for condition in conditions)
            self._stop(f"No row meets {texts}. Change where.")
        return cells

    def _check_formulas(self, cells: pd.Series) -> None:
        """Stop if cells do not say what the user sees: nothing else can be judged."""
        if UNCALCULATED in cells.tolist():
            rows = self.account.place(cells.index[cells == UNCALCULATED], cells.name)
            self._stop(
                f"Column {cells.name!r} has formulas that hold no values, in {rows}. "
                "Open the file in a spreadsheet, recalculate it (Ctrl+Shift+F9 in "
                "LibreOffice), and save it."
            )

    def _variables(self, grid: pd.DataFrame) -> pd.Series:
        """Return the variable of each row if a column names it, or of each column."""
        if not self.variable:
            return pd.Series({at: self.header[at] for at in self.periods}, dtype=object)
        named = self.reading.long or [self.variable]
        found = layout.find_columns(self.header, named, self.account)
        if len(found) < len(named):
            self.account.settle(self.name)
        if not self.periods:
            self._stop("across is set, but no heading is like 2015, Y2015 or 2015-Q1.")
        cells = grid[next(iter(found))]
        first: dict[str, str] = {}
        same = {x: first.setdefault(name_key(x).rstrip("."), x) for x in cells.unique()}
        return cells[cells != ""].map(same)

    def _name_periods(self, known: list[str]) -> None:
        """Settle what is wanted, and what the new column of periods is called."""
        every = [name for name in known if name != self.variable]
        every += ["period"] * any(self.periods.values())
        self.wanted = self.wanted or dict.fromkeys(every, ANY)
        if any(self.periods.values()):
            usual, taken = ["period", "year"], set(map(name_key, known))
            for name, column in self.wanted.items():
                timed = column.kind == "period" or name_key(name) in usual
                if timed and name_key(name) not in taken:
                    self.new.append(name)
                    self.wanted[name] = PERIOD
            self.new = self.new or [name for name in usual if name not in taken]

    def _find(
        self, grid: pd.DataFrame, known: list[str], needed: list[str]
    ) -> dict[str, str]:
        """Return our name for each of the file's that is needed, or say what fails."""
        problems, told = self.account.problems, len(self.account.problems)
        what = "column or variable" if self.variable else "column"
        found = layout.find_columns(known, needed, self.account, what)
        if not (missing := set(needed) - set(found.values())):
            return found
        problems[-1] += f" {self.sheet.note}".rstrip()
        if not self.periods:
            self._suggest_shape(grid, missing, told)
        if self.periods or not found:
            self.account.settle(self.name)
        self.wanted = {n: x for n, x in self.wanted.items() if n not in missing}
        return found

    def _suggest_shape(self, grid: pd.DataFrame, missing: set[str], told: int) -> None:
        """Stop if the missing columns are the cells of one, or periods are headings."""
        keys = set(map(name_key, missing))
        worded = [x for x in grid if not is_number(grid[x].iloc[0])]
        holders = [x for x in worded if keys & set(map(name_key, set(grid[x])))]
        if holders:
            del self.account.problems[told:]
        top = self.sheet.top[: self.header_row]
        if any(sum(map(bool, map(period_in, row))) > 1 for row in top):
            setting = remedy(f"across: {holders[0] if holders else 'COLUMN'}")
            other = "" if holders else f" If none does, {RECIPES}."
            self._stop(
                "The periods seem to run across the top. If so, name the column that "
                f"gives each row's variable: {setting}.{other}"
            )
        if holders:
            values = next((x for x in grid if name_key(x).endswith("value")), "VALUES")
            self._stop(
                f"Names of columns stand in the cells of {holders[0]!r}. If each row "
                f"has one value, {remedy(f'long: [{holders[0]}, {values}]')}."
            )

    def _without_hidden(self, cells: pd.DataFrame) -> pd.DataFrame:
        rows = cells.index[cells.index.isin(self.sheet.hidden)]
        if rows.empty or self.reading.hidden == "keep":
            return cells
        if not self.reading.hidden or len(rows) == len(cells):
            self._stop(
                f"The workbook hides or filters out {in_rows(rows)}. Show or delete "
                f"what is hidden, or {remedy('hidden: drop', 'hidden: keep')}."
            )
        self.account.leave_out(rows, "the workbook hides it")
        return cells.drop(rows)

    def _lengthen(self, cells: pd.DataFrame, variables: pd.Series) -> pd.DataFrame:
        if variables.empty:
            self._stop("Name at least one of the variables that have periods.")
        plain, units = cells.drop(columns=list(self.periods)), cells.index.to_series()
        groups = variables.groupby(variables).groups.items()
        if self.variable:
            # In a long table, flags and notes stand to the right of the values.
            left = self.header[: min(self.periods)] if self.reading.long else self.plain
            kinds = {x: self.wanted.get(x, ANY).kind for x in plain}
            key = [x for x in plain if kinds[x] in ("label", "period")]
            spare = set(map(name_key, left))
            labels = plain[[x for x in plain if x in key or name_key(x) in spare]]
            labels = labels.map(label_key, reading=self.reading)
            named = "label" in kinds.values()
            units = wide.pair_rows(labels, variables, key * named, self.account)
            self.account.units |= wide.units_of(plain, variables)
            timed = cells.loc[units.index, list(self.periods)]
            blocks = {name: timed[timed.index.isin(rows)] for name, rows in groups}
        else:
            blocks = {name: cells[places] for name, places in groups}
        blocks = {name: x.rename(columns=self.periods) for name, x in blocks.items()}
        if any(block.columns.has_duplicates for block in blocks.values()):
            self._stop("Two columns are headed by the same period. Keep one of them.")
        return wide.lengthen(plain, blocks, units, self.new, self.account)

    def _stop(self, problem: str) -> None:
        self.account.problems.append(problem)
        self.account.settle(self.name)
