"""Turns a table into points that DEA can score, or says all that is wrong with it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from support.checks import Fault, as_numbers, refuse
from support.errors import InputError, listing

Columns = Sequence[str] | str
# Past this, one value vanishes in the rounding of another, so targets cannot be stated.
MOST_RATIO = 1e15
FOR_NEGATIVE = "DEA compares amounts: use a gross measure, or remove the row."
FOR_ZERO = (
    "The SBM divides by each value. The radial and directional models take zeros: "
    "set model to one of them. Or merge the column with a related one, or leave the "
    "row out (in a study, with where or incomplete)."
)


class Variables:
    """The `inputs`, good `outputs` and `bad_outputs`, and all their `names` in turn.

    `fixed` names those of the inputs that a unit cannot change. `signs` is −1 for good
    outputs and 1 for the rest: times these, less is better.
    """

    def __init__(self, *roles: Columns | None, fixed: Columns | None = None) -> None:
        given = (() if role is None else role for role in (*roles, fixed))
        lists = ([role] if isinstance(role, str) else list(role) for role in given)
        self.inputs, self.outputs, self.bad_outputs, self.fixed = lists
        if not self.inputs or not self.outputs:
            raise InputError("DEA needs at least one input and one good output.")
        self.names = names = self.inputs + self.outputs + self.bad_outputs
        if twice := sorted({name for name in names if names.count(name) > 1}):
            raise InputError(f"Give each column one role: {listing(twice)} has two.")
        if strays := [name for name in self.fixed if name not in self.inputs]:
            raise InputError(f"fixed names {listing(strays)}: add that to inputs too.")
        self.signs = np.array([-1.0 if n in self.outputs else 1.0 for n in names])


def as_points(
    table: pd.DataFrame,
    variables: Variables,
    zeros: bool,
    unit: str | None = None,
    period: str | None = None,
    called: str = "table",
    group: str | None = None,
) -> np.ndarray:
    """Return the signed data, shaped (rows, variables). `zeros` allows zero values."""
    keys = [key for key in (unit, period) if key is not None and unit is not None]
    values = as_numbers(table, variables.names, keys=keys, called=called)
    faults = list(_value_faults(values, variables, zeros))
    if labels := [key for key in (period, group) if key is not None]:
        blanks = as_numbers(table.isna(), labels).T == 1
        for key, blank in zip(labels, blanks, strict=True):
            faults.append((blank, f"{key!r} is blank", "Fill it in."))
    refuse(table, faults, unit, called)
    return values * variables.signs


def _value_faults(
    values: np.ndarray, variables: Variables, zeros: bool
) -> Iterator[Fault]:
    for name, column in zip(variables.names, values.T, strict=True):
        yield column < 0, f"{name!r} is negative", FOR_NEGATIVE
        yield (column == 0) & (not zeros), f"{name!r} is zero", FOR_ZERO
        if (positive := column > 0).any():
            ratios = column / np.median(column[positive])
            yield (
                positive & ((ratios > MOST_RATIO) | (ratios < 1 / MOST_RATIO)),
                f"{name!r} spans too wide a range to be solved: it is over "
                f"{MOST_RATIO:.0e} times larger or smaller than its median",
                "Check for a slip, mixed units, or a stand-in for zero.",
            )
    if zeros:
        sides = np.split(values, [len(variables.inputs)], axis=1)
        for side, block in zip(["input", "output"], sides, strict=True):
            yield (block == 0).all(axis=1), f"Every {side} is zero", "Remove the row."
