"""Lays a program's rows out as the matrix that the solvers read."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

SUM, LIMIT, COST = -3, -2, -1  # the lines after the places; the cost is minus the gain
BEHIND = 1 - 1e-6  # a unit that scores less lies inside the hull of the others
# Each variable's coefficient: a number for one unit, or an array for many.
Row = dict[int, Any]


class Rows(NamedTuple):
    """A program without the peers' weights λ, which the solver adds.

    It maximises `gain`, with ``Σ λ z + blend[i] ≤ 0`` in each place i of the data z,
    and ``limit ≤ 1``. Under variable returns, the weights sum to variable 0. So all
    zeros is a solution, and no variable exceeds the larger of 1 and the gain.
    """

    gain: Row
    blend: list[Row]
    limit: Row


@dataclass
class Program(ABC):
    """The first `inputs` of `places` are inputs; `convex` means variable returns.

    The last `weak` places are weakly disposable: the peers must match them exactly.
    `fixed` lists the places of the inputs that a unit cannot change. The peers'
    weights are to be divided by variable 0.
    """

    inputs: int
    places: int
    convex: bool
    weak: int = 0
    fixed: tuple[int, ...] = ()
    by_input: bool = False  # the orientation, where there is one

    def __post_init__(self) -> None:
        self.free_inputs = [at for at in range(self.inputs) if at not in self.fixed]
        outputs = range(self.inputs, self.places - self.weak)
        # The variables of the inputs' and the outputs' slacks: i + 1 for place i.
        self.slacks = [i + 1 for i in self.free_inputs], [i + 1 for i in outputs]
        ones = [1] * self.places
        self.variables = 1 + max(number for _, number, _ in self.entries(ones, ones))
        # True for each row that must hold exactly.
        matched = np.arange(self.places) >= self.places - self.weak
        self.equalities = np.append(matched, [self.convex, False])

    @abstractmethod
    def rows(self, z: Any, size: Any) -> Rows:
        """Return the program of the point `z`, whose `size` is |z| but never zero."""

    def score(self, gain: Any) -> Any:
        """Turn the optimum into a score, which is infinite where there is no gain."""
        return 1 / np.asarray(gain, float)

    def entries(self, point: Any, magnitudes: Any) -> list[tuple[int, int, Any]]:
        """Return a point's coefficients as (line, variable, value)."""
        gain, blend, limit = self.rows(point, magnitudes)
        cost = {variable: -value for variable, value in gain.items()}
        lines = [*enumerate(blend), (LIMIT, limit), (COST, cost)]
        terms = [(at, *term) for at, row in lines for term in row.items()]
        return [*terms, (SUM, 0, -self.convex)]

    def own_columns(self, point: np.ndarray, magnitudes: np.ndarray) -> np.ndarray:
        """Return a point's coefficients, shaped (variables, rows and cost)."""
        own = np.zeros((self.variables, self.places + 3))
        for row, variable, value in self.entries(point, magnitudes):
            own[variable, row] = value
        return own

    def columns(self, reference: np.ndarray) -> np.ndarray:
        """Return each reference unit's coefficients, shaped (units, rows and cost)."""
        tail = np.tile([float(self.convex), 0, 0], (len(reference), 1))
        return np.hstack([reference, tail])


class Problem(NamedTuple):
    """A program for each of the `points`, whose `magnitudes` are |z| but never zero.

    ``barred[k]``, if given, lists the `reference` units that point k may not copy.
    """

    program: Program
    points: np.ndarray
    magnitudes: np.ndarray
    reference: np.ndarray
    barred: np.ndarray | None
