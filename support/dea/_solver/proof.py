"""Checks the solver's answers against the data itself, trusting none of its tolerances.

A blend of peers that meets every constraint shows that a gain can be had. Prices at
which no reference unit makes a profit show that no larger one can.
"""

from typing import NamedTuple

import numpy as np

from support.dea._solver.matrix import COST, LIMIT, SUM, Problem

ACCURACY = 1e-7  # of a score, as a share of it
ROUNDING = 1e-15
TOLERANCE = 1e-9  # of the floating-point solver
NOISE = 1e-13  # it takes a variable below this for zero
MOST_CELLS = 200_000  # in one block of a product, so that memory stays small


class Attempt(NamedTuple):
    """Each point's variables and row prices, and peers as (point, unit, weight)."""

    values: np.ndarray
    prices: np.ndarray
    points: np.ndarray
    peers: np.ndarray
    weights: np.ndarray


def achieved(problem: Problem, attempt: Attempt) -> np.ndarray:
    """Return the gain that each attempt achieves, or 0 if it breaks a constraint."""
    program, points, magnitudes, reference, _ = problem
    parts = attempt.weights[:, None] * program.columns(reference[attempt.peers])
    totals = np.zeros((len(points), program.places + 3))
    np.add.at(totals, attempt.points, parts)
    totals[:, LIMIT] = -1
    sizes = np.abs(totals)
    for row, variable, value in program.entries(points.T, magnitudes.T):
        totals[:, row] += value * attempt.values[:, variable]
        sizes[:, row] += np.abs(value) * attempt.values[:, variable]
    breaches = np.where(program.equalities, np.abs(totals[:, :COST]), totals[:, :COST])
    breach = np.fmax.reduce(breaches / sizes[:, :COST], axis=1, initial=0)
    # A speck of a huge peer can move a score far and a constraint hardly at all. So
    # a breach must be small beside the least that any peer adds to any row.
    shares = np.where(parts != 0, np.abs(parts) / sizes[attempt.points], 1)
    # Where a peer nearly ties with the point, only their difference counts.
    gaps = np.abs(reference[attempt.peers] / points[attempt.points] - 1)
    shares[:, : program.places] *= np.where(gaps > 0, np.fmin(gaps, 1), 1)
    least = np.full(len(points), 1e-6)
    np.minimum.at(least, attempt.points, shares.min(axis=1))
    return np.where(breach + ROUNDING < 1e-6 * least, np.fmax(-totals[:, COST], 0), 0)


def is_best(problem: Problem, gains: np.ndarray, prices: np.ndarray) -> np.ndarray:
    """Say for each point whether its prices prove its gain the largest."""
    program, points, magnitudes, reference, barred = problem
    prices = np.where(program.equalities, prices, np.maximum(prices, 0))
    prices = np.column_stack([prices, np.ones(len(points))])
    profits = np.zeros((len(points), program.variables))
    for row, variable, value in program.entries(points.T, magnitudes.T):
        cost = value * prices[:, row]
        profits[:, variable] += ROUNDING * np.abs(cost) - cost
    spare = np.maximum(profits, 0).sum(axis=1)

    # The point's inputs limit how much of the reference units a blend can hold.
    columns = program.columns(reference).T
    usage = np.zeros_like(prices)
    usage[:, : program.inputs], usage[:, SUM] = 1 / magnitudes[:, : program.inputs], 1
    rates = ROUNDING * np.abs(prices) * np.sign(columns.sum(axis=1)) - prices
    for block in blocks(len(points), len(reference)):
        returns = (rates[block] @ columns) / (usage[block] @ columns)
        if barred is not None:
            np.put_along_axis(returns, barred[block], 0, axis=1)
        spare[block] += (program.inputs + 1) * returns.max(axis=1, initial=0)

    bounds = prices[:, LIMIT] + (spare + ROUNDING) * np.maximum(gains, 1)
    return np.abs(program.score(bounds) / program.score(gains) - 1) < ACCURACY


def blocks(rows: int, columns: int) -> list[slice]:
    """Split the rows of a large product into blocks."""
    step = max(1, MOST_CELLS // columns)
    return [slice(at, min(at + step, rows)) for at in range(0, rows, step)]
