"""Scores points against a frontier, taking no answer on trust.

`pool` solves quickly, `proof` checks each answer, and `exact` redoes any that fails.
"""

from typing import NamedTuple

import numpy as np

from support.dea._solver import pool, proof
from support.dea._solver.exact import solve_exactly
from support.dea._solver.matrix import BEHIND, Problem, Program


class Solution(NamedTuple):
    """A score for each point, and its peers as (point, reference unit, weight)."""

    scores: np.ndarray
    points: np.ndarray
    peers: np.ndarray
    weights: np.ndarray

    def updated(self, redone: np.ndarray, new: "Solution") -> "Solution":
        """Return this solution with the points `redone` taken from `new`."""
        scores, kept = self.scores.copy(), ~np.isin(self.points, redone)
        scores[redone] = new.scores
        return Solution(
            scores,
            np.r_[self.points[kept], redone[new.points]],
            np.r_[self.peers[kept], new.peers],
            np.r_[self.weights[kept], new.weights],
        )


@np.errstate(all="ignore")  # an infinity or a NaN fails the proof
def envelop(
    program: Program,
    points: np.ndarray,
    reference: np.ndarray,
    barred: np.ndarray | None = None,
) -> Solution:
    """Score `points` against `reference`, which may be the very same array."""
    # Under weak disposability a unit that is behind can still shape the frontier.
    prune = reference is points and not program.weak
    floor = np.where(reference != 0, np.abs(reference), np.inf).min(axis=0)
    magnitudes = np.where(points != 0, np.abs(points), np.nan_to_num(floor, posinf=1))
    problem = Problem(program, points, magnitudes, reference, barred)
    attempt = pool.attempt(problem, prune)

    gains = proof.achieved(problem, attempt)
    scores = program.score(gains)
    needed = np.flatnonzero(scores >= BEHIND) if prune else np.arange(len(reference))
    pruned = problem._replace(reference=reference[needed])
    proven = proof.is_best(pruned, gains, attempt.prices)
    kept = (proven & (gains > 0))[attempt.points]
    weights = attempt.weights / attempt.values[attempt.points, 0]
    links = [(attempt.points[kept], attempt.peers[kept], weights[kept])]
    for k in np.flatnonzero(~proven):
        units = needed if barred is None else np.delete(needed, barred[k])
        scores[k], weights = solve_exactly(
            program, points[k], magnitudes[k], reference[units]
        )
        used = np.flatnonzero(weights)
        links.append((np.full(len(used), k), units[used], weights[used]))
    scores[np.abs(scores - 1) < 1e-8] = 1
    return Solution(scores, *map(np.concatenate, zip(*links, strict=True)))
