"""A chapter's data: the columns that play each role, checked, and its results."""

import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd
import yaml

from envirobook.folders import replacing
from envirobook.frames import FrameGatherer
from envirobook.write import write_tables
from support import datasets
from support.errors import InputError, listing, one_of
from support.tables.account import Account
from support.tables.columns import Column, spellings
from support.tables.gather import Gatherer
from support.tables.read import read_columns
from support.tables.settings import Reading, as_list, as_reading, name_key

Data = str | Path | pd.DataFrame
Roles = dict[str, list[str]]  # the columns of each role
READING = ["data", "sheet", "reading", "where", "incomplete"]  # besides the roles
_parse = cache(yaml.safe_load)


@dataclass
class Study:
    """A checked table, and which of its columns play which role.

    ``study["inputs"]`` is a list of columns, and ``study["unit"]`` one or None.

    Attributes
    ----------
    table : DataFrame
        The columns that have a role. The index gives each row's number in the file;
        where periods run across the top, it is text such as "5 (2015)". A DataFrame's
        rows keep their index if it counts upwards, and are otherwise numbered from 0.
    source : str
        The file's name, or "the DataFrame".
    bundled : bool
        Whether these are the chapter's own data.
    notes : list of str
        Sentences on how the file was read.
    left_out : list of dict
        The "rows" that are not in `table`, each group with its "reason". Where
        periods run across the top, "count" says how many rows `table` lost by it.
    about : dict
        The study's limits and roles, and what it says of its bundled data.
    given : namespace
        The notebook's parameters, each in its declared type.
    new : DataFrame or None
        What `new_rows` read.
    doubts : list of str
        Sentences that the answer must carry, on what could make it wrong.
    files : dict
        Figures and the like, by their paths, for `save` to write beside the tables.
    results : dict
        The tables that `save` was given.
    """

    table: pd.DataFrame
    source: str
    bundled: bool
    notes: list[str]
    left_out: list[dict[str, Any]]
    about: dict[str, Any] = field(repr=False)
    _roles: Roles = field(repr=False)
    _reading: Reading = field(repr=False)
    _files: list[Path] = field(repr=False)
    _account: Account = field(repr=False)
    given: SimpleNamespace = field(default_factory=SimpleNamespace, repr=False)
    new: pd.DataFrame | None = field(default=None, repr=False)
    doubts: list[str] = field(default_factory=list, repr=False)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    results: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def others(self) -> pd.DataFrame:
        """The file's columns that have no role, as text, for the rows of `table`."""
        shape = [self._reading.across or "", *self._reading.long]
        used = set(map(name_key, [*self.table, *shape]))
        names = [name for name in self._account.unused if name_key(name) not in used]
        return self._account.unused.loc[self.table.index, names].astype("str")

    @property
    def units(self) -> dict[str, str]:
        """Each column's unit, where a row of units or a column called Unit gives it."""
        given = {
            name_key(n): re.sub(r"^[(\[](.*)[)\]]$", r"\1", x)
            for n, x in self._account.units.items()
        }
        return {n: given[name_key(n)] for n in self.table if given.get(name_key(n))}

    @property
    def measured(self) -> list[str]:
        """The columns that hold measurements, by the user's word, and not ids."""
        keys = set(map(name_key, self._reading.measured))
        return [name for name in self.table if name_key(name) in keys]

    def __getitem__(self, role: str) -> Any:
        names = self._roles[role]
        if isinstance(self.about["roles"][role].get("usual"), list):
            return list(names)
        return names[0] if names else None

    @property
    def roles(self) -> dict[str, Any]:
        """Each role's columns."""
        return {role: self[role] for role in self._roles}

    def roles_of(self, column: str) -> list[str]:
        """Return the roles that a column plays."""
        return [role for role, names in self._roles.items() if column in names]

    def leave_out(self, rows: Iterable[Any], reason: str) -> None:
        """Drop rows from `table`, by their numbers, and record why."""
        rows = list(rows)
        self._account.leave_out(rows, reason)
        self.table = self.table.drop(rows)
        if self.table.empty:
            raise InputError(f"No row of {self.source} is left: {reason}.")

    def new_rows(self, new_data: Data, roles: Iterable[str]) -> pd.DataFrame | None:
        """Read the columns of these roles from a second table, to predict for its rows.

        Each column must be of the same kind as in `table`, and a file's labels are
        spelt as there. A row with a blank is refused, not left out. If `new_data` is
        empty, there are no such rows.
        """
        if _is_unset(new_data):
            return None
        wanted = _columns(self.about, {role: self._roles[role] for role in roles})
        for name, column in wanted.items():
            kind = column.kind
            if kind == "feature":
                kind = "number" if self.table[name].dtype == float else "category"
            wanted[name] = Column(kind, "keep" if column.blanks == "keep" else "error")
        reading, account = replace(self._reading, header_row=None), Account()
        file = _open(new_data, wanted, None, reading, account)
        # The new rows need not have the shape of the first.
        if file.variable and name_key(file.variable) not in map(name_key, file.header):
            reading = replace(reading, across=None, long=())
            file = _open(new_data, wanted, None, reading, account)
        table = read_columns(file, self.about["max_rows"])
        account.settle(file.name if file.path else "new_data")
        if file.path:
            self._files.append(file.path)
            for name in table.columns[table.dtypes == "str"]:
                labels = [*self.table[name].dropna().unique(), *table[name].dropna()]
                table[name] = table[name].map(spellings(labels, reading)).astype("str")
        for gap in account.left_out:
            self.left_out.append(gap | {"reason": f"in {file.name}, {gap['reason']}"})
        self.new = table
        return table

    def save(
        self,
        output_dir: str | Path | None,
        /,
        *,
        files: Mapping[str, str] | None = None,
        **tables: pd.DataFrame | pd.Series,
    ) -> None:
        """Write each table as NAME.csv and as a sheet of results.xlsx, all or none.

        An index is written only if it is named. `files` maps more file names to their
        text. Nothing is written if `output_dir` is empty.
        """
        self.results = tables
        if output_dir in ("", None):
            return
        folder = Path(str(output_dir)).expanduser()
        study = self.about.get("name", "")
        with replacing(folder, study=study, inputs=self._files) as draft:
            write_tables(draft, tables)
            texts = {name: text.encode() for name, text in (files or {}).items()}
            for name, content in (self.files | texts).items():
                (draft / name).parent.mkdir(exist_ok=True)
                (draft / name).write_bytes(content)


def describe(chapter: str) -> dict[str, Any]:
    """Return a chapter's bundled data set, limits and roles."""
    file = Path(__file__).parent / chapter / "study.yml"
    return deepcopy(_parse(file.read_text("utf-8"))) | {"name": chapter}


def open_study(
    chapter: str,
    data: Data | None = "",
    sheet: str | None = None,
    reading: str | Mapping[str, Any] | None = "",
    *,
    where: str | Iterable[str] | None = None,
    incomplete: str = "refuse",
    kinds: Mapping[str, str] | None = None,
    **roles: Any,
) -> Study:
    """Read and check the columns that a chapter's parameters name.

    Parameters
    ----------
    chapter : str
        Its roles and limits are in ``envirobook/studies/CHAPTER/study.yml``.
    data, sheet, reading
        As in `read_table`. Empty `data` means the chapter's bundled set. A DataFrame's
        values are taken as they are, and a named index counts among its columns.
    where : str or list of str, optional
        Conditions that a row must meet, on any column of the file, such as
        ``["year >= 2007", "iso_code is not blank"]``.
    incomplete : "refuse" or "drop"
        What to do with rows that hold a value that the method cannot take.
    kinds : mapping, optional
        Another kind for a role, such as ``{"inputs": "nonnegative"}``.
    **roles : str, list of str or None
        The columns of each role. With the bundled data, None means the usual ones
        and "" means none.

    Raises
    ------
    InputError
        With every problem found, each by its column and rows.
    """
    about, settings, account = describe(chapter), as_reading(reading), Account()
    incomplete = one_of("incomplete", incomplete or "refuse", ["refuse", "drop"])
    rules = about["roles"]
    if unknown := set(roles) - set(rules):
        raise TypeError(f"{chapter} has no role {listing(unknown)}")
    for role, kind in (kinds or {}).items():
        rules[role]["kind"] = kind
    bundled = _is_unset(data)
    source = datasets.path(about["dataset"]) if bundled else data
    chosen = {x: _names(roles.get(x), rules[x].get("usual"), bundled) for x in rules}
    wanted = _columns(about, chosen)
    if len(wanted) > about["max_columns"]:
        raise InputError(
            f"{len(wanted):,} columns are named, and this chapter's limit is "
            f"{about['max_columns']:,}. Name fewer."
        )
    _check_overlap(rules, chosen, account)
    file = _open(source, wanted, sheet, settings, account)
    empty = [role for role in rules if rules[role].get("usual") and not chosen[role]]
    if unset := [role for role in empty if not rules[role].get("optional")]:
        header = filter(None, file.header)
        account.problems.append(
            f"Say which columns to use as {listing(unset)}. "
            f"The columns are {listing(map(repr, header), most=40)}."
        )
    if not wanted:
        account.settle(file.name)

    file.where, file.unit = where or (), "".join(chosen.get("unit", []))
    if bundled and "rows" in about and not where:
        file.only_rows = pd.read_csv(source).query(about["rows"]).index + 2
    table = read_columns(file, about["max_rows"], incomplete)
    _check_key(table, about.get("key", []), chosen, account)
    account.settle(file.name)
    public = table, file.name, bundled, account.notes, account.left_out
    files = [file.path] if file.path else []
    return Study(*public, about, chosen, settings, files, account)


def open_given(chapter: str, given: Mapping[str, Any]) -> Study:
    """Open a study by its notebook's parameters, and keep them in ``study.given``."""
    about = describe(chapter)
    reading = {name: given[name] for name in [*READING, *about["roles"]]}
    kinds = {}
    for setting, choices in about.get("kinds", {}).items():
        kinds |= choices[one_of(setting, given[setting], list(choices))]
    for role, others in about.get("replaces", {}).items():
        if given[role]:
            reading |= {other: given[other] or "" for other in others}
    study = open_study(chapter, **reading, kinds=kinds)
    study.given = SimpleNamespace(**given)
    return study


def _is_unset(data: Data | None) -> bool:
    return not isinstance(data, pd.DataFrame) and data in ("", None)


def _open(data: Data | None, *settings: Any) -> Gatherer:
    if isinstance(data, pd.DataFrame):
        return FrameGatherer(data, *settings)
    return Gatherer(Path(str(data)).expanduser(), *settings)


def _names(given: Any, usual: Any, bundled: bool) -> list[str]:
    if given is None and bundled:
        given = usual
    if isinstance(usual, list):
        return as_list(given)
    names = as_list(given if isinstance(given, list | None) else [given])
    if len(names) > 1:
        raise InputError(f"Name one column in place of {listing(map(repr, names))}.")
    return names


def _columns(about: dict[str, Any], chosen: Roles) -> dict[str, Column]:
    rules = about["roles"]
    return {
        name: Column(rules[role]["kind"], rules[role].get("blanks", "error"))
        for role, names in chosen.items()
        for name in names
    }


def _check_overlap(rules: dict[str, Any], chosen: Roles, account: Account) -> None:
    for name in dict.fromkeys(chain(*chosen.values())):
        roles = [role for role in chosen for other in chosen[role] if other == name]
        exclusive = [role for role in roles if not rules[role].get("overlap")]
        if len(exclusive) > 1 or len(set(roles)) < len(roles):
            problem = f"The column {name!r} is named in {listing(roles)}."
            account.problems.append(f"{problem} Use it once.")


def _check_key(
    table: pd.DataFrame, key: list[str], chosen: Roles, account: Account
) -> None:
    names = [name for role in key for name in chosen[role]]
    if not key or not chosen[key[0]] or not set(names) <= set(table):
        return
    keys = table[names].dropna()
    if len(repeats := keys[keys.duplicated(keep=False)]):
        first = repeats.iloc[0]
        same = repeats.index[(repeats == first).all(axis=1)]
        others = repeats.index.difference(same)
        more = f" There are more in {account.place(others)}." if len(others) else ""
        unset = "".join(f", or set {role}" for role in key if not chosen[role])
        account.problems.append(
            f"{', '.join(map(str, first))} appears in {account.place(same)}.{more} "
            f"Keep one row for each {listing(map(repr, names))}, by hand or with "
            f"where{unset}."
        )
