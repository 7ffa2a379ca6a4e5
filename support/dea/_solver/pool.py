"""Solves one small linear program for each of many units, in floating point.

A unit has only a few peers, and similar units share them. So we visit similar units
in turn, keep one model that holds only recent peers, and start each solve from the
last basis. The duals then price every reference unit at once, and any unit that would
lower the objective joins the model. When none would, the optimum is the full one.
"""

from contextlib import suppress

import numpy as np

from support import lp
from support.dea._solver.matrix import BEHIND, COST, Problem, Program
from support.dea._solver.proof import NOISE, TOLERANCE, Attempt

MOST_COLUMNS = 80  # past this, a fresh model is cheaper than the idle columns
MOST_DRIFT = 100  # a unit this many times a model's scale gets a fresh model


def attempt(problem: Problem, prune: bool) -> Attempt:
    """Solve every point's program. One at which the solver fails is left at zero."""
    program, points, magnitudes, reference, barred = problem
    # Under constant returns size does not matter, so all units get the same size.
    sizes = np.where(program.convex, 1, np.exp(np.log(magnitudes).mean(axis=1)))
    points, magnitudes = points / sizes[:, None], magnitudes / sizes[:, None]

    # Only the places' rows differ from point to point.
    entries = [x for x in program.entries(points.T, magnitudes.T) if x[0] >= 0]
    rows, variables, terms = map(np.array, zip(*entries, strict=True))
    cells = list(zip(rows.tolist(), variables.tolist(), strict=True))

    values = np.zeros((len(points), program.variables))
    prices = np.zeros((len(points), program.places + 2))
    columns, eligible = program.columns(reference), np.ones(len(reference), dtype=bool)
    links: list[tuple[int, int, float]] = []
    peers: dict[int, float] = {}
    pool = None
    for k in _tour(np.log(magnitudes)):
        if barred is not None:
            eligible[:], eligible[barred[k]], pool = True, False, None
        with suppress(lp.SolverError):
            if pool is None or not pool.suits(magnitudes[k]):
                pool = _Pool(program, columns, eligible, magnitudes[k], list(peers))
            own = (terms[:, k] / pool.scale[rows]).tolist()
            gain, values[k], prices[k], peers = pool.solve(cells, own)
            links += [(k, peer, weight) for peer, weight in peers.items()]
            if prune and 0 < program.score(gain) < BEHIND:
                eligible[k] = False

    values[values < NOISE] = 0
    prices[:, : program.places] /= sizes[:, None]
    linked, peer, weight = np.array(links).reshape(-1, 3).T
    at = linked.astype(int)
    return Attempt(values, prices, at, peer.astype(int), weight * sizes[at])


def _tour(places: np.ndarray) -> list[int]:
    """Order rows so that neighbours are alike: halve each part by its widest side."""
    order = rows = np.arange(len(places))
    for level in range(len(rows).bit_length() - 1):
        part, here = rows * 2**level // len(rows), places[order]
        starts = np.searchsorted(part, np.arange(2**level))
        widths = np.maximum.reduceat(here, starts) - np.minimum.reduceat(here, starts)
        order = order[np.lexsort((here[rows, widths.argmax(axis=1)[part]], part))]
    return order.tolist()


class _Pool:
    """A model that holds a few reference units, measured in multiples of `scale`."""

    def __init__(
        self,
        program: Program,
        columns: np.ndarray,
        eligible: np.ndarray,
        scale: np.ndarray,
        seeds: list[int],
    ) -> None:
        self.scale, self.row_scale = scale, np.append(scale, [1, 1])
        self.units = np.flatnonzero(eligible)
        self.model = lp.new_model(TOLERANCE)
        # The data is scaled already, and the primal simplex suits added columns.
        self.model.setOptionValue("simplex_scale_strategy", 0)
        self.model.setOptionValue("simplex_strategy", 4)
        lower, upper = np.where(program.equalities, 0, -np.inf), 0 * self.row_scale
        upper[-1] = 1
        lp.add_rows(self.model, np.empty((len(upper), 0)), lower, upper)
        own = program.own_columns(*np.ones((2, len(scale))))
        lp.add_columns(self.model, own[:, :COST], own[:, COST])
        self.first_weight = len(own)

        # Each column is divided by its largest input, which keeps its weight near 1.
        self.columns = (columns[self.units, :COST] / self.row_scale).T.copy()
        largest = self.columns[: program.inputs].max(axis=0)
        self.sizes = np.maximum(largest, program.convex)
        self.columns /= self.sizes

        self.held: list[int] = []
        seeds = [seed for seed in seeds if eligible[seed]]
        self._hold(np.searchsorted(self.units, seeds).tolist() or [0])

    def suits(self, magnitudes: np.ndarray) -> bool:
        drift = (magnitudes / self.scale).tolist()
        near = max(drift) < MOST_DRIFT and min(drift) > 1 / MOST_DRIFT
        return near and len(self.held) <= MOST_COLUMNS

    def solve(
        self, cells: list[tuple[int, int]], own: list[float]
    ) -> tuple[float, list[float], np.ndarray, dict[int, float]]:
        """Put a point's `own` coefficients in their `cells`, and solve.

        Returns the gain, the variables, the rows' prices and the peers' weights.
        """
        for (row, variable), value in zip(cells, own, strict=True):
            self.model.changeCoeff(row, variable, value)
        while True:
            lp.solve(self.model)
            solution = self.model.getSolution()
            duals = np.array(solution.row_dual)
            profits = duals @ self.columns
            best = int(profits.argmax())
            if profits[best] <= TOLERANCE or best in self.held:
                break
            self._hold([best])

        values = solution.col_value
        weights = zip(self.held, values[self.first_weight :], strict=True)
        peers = {
            self.units[at]: weight / self.sizes[at]
            for at, weight in weights
            if weight > NOISE
        }
        gain = -self.model.getObjectiveValue()
        return gain, values[: self.first_weight], duals / -self.row_scale, peers

    def _hold(self, new: list[int]) -> None:
        lp.add_columns(self.model, self.columns[:, new].T)
        self.held += new
