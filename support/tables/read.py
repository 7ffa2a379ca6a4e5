"""Read a table from a user's file, and report all that is wrong with it at once."""

import logging
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from support.errors import listing, one_of
from support.tables.account import Account, in_rows
from support.tables.aggregates import find_aggregates
from support.tables.columns import ANY, KINDS, NUMERIC, Column, Converter
from support.tables.gather import Gatherer
from support.tables.settings import as_list, as_reading, remedy
from support.tables.sheets import FEWER, MAX_ROWS, too_many
from support.tables.totals import find_totals

COUNTABLE = ["period", "class", "any"]  # kinds whose whole numbers become integers
DROP_OR_KEEP = remedy("totals: drop", "totals: keep")
LEAVE_OUT = '. To leave such rows out, set incomplete to "drop", or use where'


def read_table(
    path: str | PathLike[str],
    columns: Sequence[str] | Mapping[str, str] | None = None,
    sheet: str | None = None,
    reading: str | Mapping[str, Any] | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx, xls or ods file as people save them.

    Parameters
    ----------
    path : path
        The file. Titles above the table, and totals and notes below it, are skipped.
    columns : list of str, or mapping, optional
        The columns to read, in any letter case; by default all. Each becomes
        numbers, dates or text, and keeps its blanks. A mapping gives each column's
        kind and allows no blanks: "label", "period", "number", "positive",
        "nonnegative", "feature" (numbers or text) or "class".
    sheet : str, optional
        The workbook's sheet. By default, the one that holds the columns.
    reading, **settings
        The settings of `Reading`, as a mapping, as text such as
        ``"decimal: comma, encoding: gbk"``, or as keywords.

    Returns
    -------
    DataFrame of shape (rows, columns)
        The index gives each row's number in the file. Rows that were left out are
        logged, and listed in ``attrs["left_out"]``.

    Raises
    ------
    InputError
        With every problem found, each by its column and rows.

    Examples
    --------
    >>> from support.tables import read_table
    >>> from support import datasets
    >>> table = read_table(datasets.path("world_panel"), ["Country", "Year"])
    >>> table.loc[2].to_dict()
    {'Country': 'Algeria', 'Year': 1990}
    """
    wanted = dict.fromkeys(as_list(columns), ANY)
    if isinstance(columns, Mapping):
        kinds = {n: one_of(f"The kind of {n!r}", x, KINDS) for n, x in columns.items()}
        wanted = {name: Column(kind) for name, kind in kinds.items()}
    file, account = Path(path).expanduser(), Account()
    reader = Gatherer(file, wanted, sheet, as_reading(reading, **settings), account)
    table = read_columns(reader)
    account.settle(file.name)
    for gap in account.left_out:
        said = f"left out {in_rows(gap['rows'])}: {gap['reason']}"
        logging.getLogger(__name__).warning("%s: %s.", file.name, said)
    table.attrs = {"left_out": account.left_out, "notes": account.notes}
    return table


def read_columns(
    file: Gatherer, max_rows: int = MAX_ROWS, incomplete: str | None = None
) -> pd.DataFrame:
    """Return the wanted columns, or all, and leave what is wrong in the file's account.

    `incomplete` is None if the user has neither that setting nor `where` here.
    """
    account, advice = file.account, FEWER if incomplete else ""
    most = MAX_ROWS if file.variable or file.where else max_rows
    cells = file.choose(file.grid(most, advice))
    if len(cells) > max_rows:
        raise too_many(max_rows, "rows", advice)
    account.unused = cells.drop(columns=list(file.wanted))
    columns, rows = file.converters(cells), cells.index
    # Numbers come first, to show the totals, whose labels need not be of their kind.
    numeric = {name: x for name, x in columns.items() if x.kind in NUMERIC}
    table = pd.DataFrame({n: x.convert(rows) for n, x in numeric.items()}, rows)
    commas = [name for name in numeric if numeric[name].mark == "comma"]
    if commas := [repr(name) for name in commas if "," in "".join(cells[name])]:
        account.notes.append(f"We read decimal commas in {listing(commas)}.")
    if file.reading.totals != "keep":
        table = table[~_totals(table, cells, columns, file)]
    for name in columns:
        if name not in numeric:
            table[name] = columns[name].convert(table.index)
    table = _settle_faults(table[list(columns)], columns, incomplete, account)
    for name in [x for x in table if columns[x].column.kind in COUNTABLE]:
        values = table[name]
        if values.dtype == float and ((values % 1 == 0) & (abs(values) < 2**53)).all():
            table[name] = values.astype("int64")
    return table


def _totals(
    table: pd.DataFrame,
    cells: pd.DataFrame,
    columns: Mapping[str, Converter],
    file: Gatherer,
) -> np.ndarray:
    """Mark the rows to leave out as totals or as regions.

    A row is a total if it says so and its numbers agree. With only one of the two
    signs the user must choose: Total is also a company, and a sum may have any name.
    """
    # A total's label may stand in the first column, even if that is not wanted.
    first = None if cells.columns[0] in columns else cells.iloc[:, 0]
    labels = [x.cells for x in columns.values() if x.kind in ("label", "period")]
    period = next((x.cells for x in columns.values() if x.kind == "period"), None)
    named, adds_up = find_totals(labels + [first] * (first is not None), table, period)
    if first is not None and named.any():  # it may name substances: "Total nitrogen"
        named &= adds_up | ~first.str.match(r"(?i)total \w").to_numpy(bool)
    names = {} if file.unit is None else find_aggregates(cells.get(file.unit), first)
    # "World" needs no question if the other rows do add up to it.
    region = table.index.isin(names) & ~(named & adds_up)
    total, account = (named | adds_up) & ~region, file.account
    which = listing(dict.fromkeys(repr(names[n]) for n in table.index[region]), most=5)
    account.leave_out(table.index[region], f"a region or group of countries ({which})")
    account.leave_out(table.index[total], "a total or average of other rows")
    if file.reading.totals:
        return region | total
    if region.any():
        account.problems.append(
            f"Regions or groups of countries stand among the units: {which}, in "
            f"{account.place(table.index[region])}. Leave them out with where, or "
            f"{DROP_OR_KEEP}."
        )
    for wrong, fault in [
        (total & ~adds_up, "is labelled as a total but is not the sum of other rows"),
        (total & ~named, "is the sum or the mean of other rows, as a total would be"),
    ]:
        if wrong.any():
            problem = f"What stands in {account.place(table.index[wrong])} {fault}."
            account.problems.append(f"{problem} Delete it, or {DROP_OR_KEEP}.")
    return region | total


def _settle_faults(
    table: pd.DataFrame,
    columns: Mapping[str, Converter],
    incomplete: str | None,
    account: Account,
) -> pd.DataFrame:
    """Leave out the rows that may go, and report the faults of those that stay."""
    faults = [(name, *fault) for name in columns for fault in columns[name].faults]
    for name, rows, _, reason in faults:
        optional = reason == "no value" and columns[name].column.blanks == "leave_out"
        if optional or reason and incomplete == "drop":
            rows = rows[rows.isin(table.index)]
            account.leave_out(rows, f"{reason} for {name!r}", name)
            table = table.drop(rows)
    for name, rows, advice, reason in faults:
        wrong = columns[name].cells.loc[rows[rows.isin(table.index)]]
        wrong = wrong.mask(wrong.notna() & (reason == "no value"), "")
        account.complain(wrong, advice + LEAVE_OUT * bool(reason and incomplete))
    if table.empty and not account.problems:
        account.problems.append(f"No row is left: {account.left_out[-1]['reason']}.")
    return table
