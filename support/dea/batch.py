"""The simplex method on many small programs at once, in floating point.

Against a few dozen reference units, a call to the solver costs more than its pivots.
Here each step pivots every point's tableau in one array. Where peers tie it may pick
others than `pool` does, so it serves only where scores alone are wanted.
"""

import numpy as np

from support.dea.programs import COST, LIMIT, Program
from support.dea.proof import NOISE, TOLERANCE, Attempt, blocks

MOST_UNITS = 150  # with more reference units, `pool` is quicker
MOST_STEPS = 200


def attempt(
    program: Program, points: np.ndarray, magnitudes: np.ndarray, reference: np.ndarray
) -> Attempt:
    """Solve every point's program, which must have no equalities."""
    lines, own = program.places + 3, program.variables
    values = np.zeros((len(points), own + len(reference)))
    prices = np.zeros((len(points), lines))
    scales = np.column_stack([magnitudes, np.ones((len(points), 3))])
    for block in blocks(len(points), lines * values.shape[1]):
        matrices = np.zeros((*scales[block].shape, values.shape[1]))
        matrices[:, :, own:] = program.columns(reference).T
        for row, at, value in program.entries(points[block].T, magnitudes[block].T):
            matrices[:, row, at] = value
        matrices /= scales[block, :, None]
        sizes = np.abs(matrices).max(axis=1)
        scaled, prices[block] = _maximise(matrices / sizes[:, None])
        values[block] = np.where(scaled > NOISE, scaled / sizes, 0)
    values, weights = np.hsplit(values, [own])
    units, peers = links = np.nonzero(weights)
    return Attempt(values, (prices / scales)[:, :COST], units, peers, weights[links])


def _maximise(matrices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the values and prices of programs shaped (points, lines, variables)."""
    count, lines, variables = matrices.shape
    # The basis's inverse, then a right-hand side that is nudged, to prevent cycles.
    tail = np.column_stack([np.eye(lines), 1e-11 * np.sqrt(2 + np.arange(lines))])
    tail[LIMIT, -1] = 1
    tableaux = np.concatenate([matrices, np.tile(tail, (count, 1, 1))], axis=2)
    basis, each = np.tile(variables + np.arange(lines), (count, 1)), np.arange(count)
    for _ in range(MOST_STEPS):
        entering = tableaux[:, COST, :-1].argmin(axis=1)
        column = tableaux[each, :, entering]
        if not (going := column[:, COST] < -TOLERANCE).any():
            break
        leaving = np.where(column > TOLERANCE, tableaux[..., -1] / column, np.inf)
        at = each[going], leaving[going].argmin(axis=1)
        pivot = tableaux[at] / column[at][:, None]
        tableaux[going] -= column[going, :, None] * pivot[:, None]
        tableaux[at], basis[at] = pivot, entering[going]
    inverses = tableaux[:, :, variables:-1]
    values = np.zeros((count, variables + lines))
    np.put_along_axis(values, basis, inverses[:, :, LIMIT], axis=1)
    return values[:, :variables], inverses[:, COST]
