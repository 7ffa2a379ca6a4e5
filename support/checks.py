"""The checks on a table's columns that every method makes when called from Python."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from support.errors import InputError, listing, suggestion

Fault = tuple[np.ndarray, str, str]  # which rows, what is wrong, and the remedy


def as_numbers(
    table: pd.DataFrame,
    names: Sequence[Hashable],
    *,
    keys: Sequence[str] = (),
    blanks: bool = False,
    called: str = "table",
) -> np.ndarray:
    """Return the named columns as finite floats, shaped (rows, names).

    The columns in `keys`, such as a unit and a period, must tell the rows apart. With
    `blanks`, an empty cell becomes NaN. One error lists all that is wrong.

    >>> as_numbers(pd.DataFrame({"lead": ["1.5", None]}), ["lead"], blanks=True).ravel()
    array([1.5, nan])
    """
    problems = ["It has no rows."] if len(table) == 0 else []
    for name in [*keys, *names]:
        if (count := list(table.columns).count(name)) == 0:
            hint = suggestion(name, table.columns)
            problems.append(f"It has no column {name!r}. {hint}")
        elif count > 1:
            remedy = "Rename all but one."
            problems.append(f"It has {count} columns called {name!r}. {remedy}")
    _raise(problems, called)
    cells = table[list(names)]
    if not all(kind.kind in "iuf" for kind in cells.dtypes):
        cells = cells.apply(pd.to_numeric, errors="coerce")
    values = cells.to_numpy(dtype=float, na_value=np.nan)
    faults = [(table[x].isna(), f"{x!r} is blank", "Fill it in.") for x in keys]
    if keys:
        fault = f"The same {listing(map(repr, keys))} is repeated"
        remedy = "Keep one row for each unit and period, and name the period column."
        faults.append((table.duplicated(list(keys), keep=False), fault, remedy))
    for name, column in zip(names, values.T, strict=True):
        if (unusable := ~np.isfinite(column)).any():
            empty = table[name].isna().to_numpy()
            texts = listing(map(repr, map(str, table[name][unusable & ~empty])), most=3)
            remedy = "Put a finite number there, or remove the row."
            faults.append((unusable & ~empty, f"{name!r} holds {texts}", remedy))
            if not blanks:
                faults.append((empty, f"{name!r} is blank", remedy))
    refuse(table, faults, keys[0] if keys else None, called)
    return values


def refuse(
    table: pd.DataFrame | pd.Series,
    faults: Iterable[Fault],
    unit: str | None = None,
    called: str = "table",
) -> None:
    """Raise one InputError for the faults that mark any rows, named by their `unit`."""
    problems = []
    for wrong, fault, remedy in faults:
        if wrong.any():
            rows = [str(label) for label in table.index[wrong]]
            if unit is not None:
                names = zip(rows, table[unit][wrong], strict=True)
                rows = [f"{row} ({name})" for row, name in names]
            noun = "row" if len(rows) == 1 else "rows"
            problems.append(f"{fault} in {noun} {listing(rows, most=20)}. {remedy}")
    _raise(problems, called)


def _raise(problems: list[str], called: str) -> None:
    if problems:
        raise InputError("\n- ".join([f"The {called} cannot be used:", *problems]))
