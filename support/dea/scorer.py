"""The steps from points to their scores, which all the DEA models share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from support.checks import refuse
from support.dea._solver.envelopment import Solution, envelop
from support.dea._solver.matrix import BEHIND, Program
from support.dea.checks import Variables, as_points
from support.dea.programs import Radial, SlackBased, SuperSlackBased
from support.errors import InputError, one_of

MODELS = ["sbm", "radial", "directional"]


def frontiers(table: pd.DataFrame, *keys: str | None) -> list[np.ndarray]:
    """Return the row numbers of each set of rows that agree in the columns given."""
    if names := [key for key in keys if key is not None]:
        return list(table.groupby([table[name] for name in names]).indices.values())
    return [np.arange(len(table))]


class Scorer:
    """One model with its settings, which scores points against a frontier.

    Until they are `reported`, scores are 1 on the frontier and less behind it in
    every model: the directional one's is 1 / (1 + β).
    """

    def __init__(
        self, variables: Variables, model: str, returns: str, orientation: str = "input"
    ) -> None:
        self.model = one_of("model", model, MODELS)
        convex = one_of("returns", returns, ["crs", "vrs"]) == "vrs"
        by_input = one_of("orientation", orientation, ["input", "output"]) == "input"
        by_input = by_input and self.model == "radial"
        if self.model == "radial":
            inputs = variables.inputs + variables.bad_outputs
            variables = Variables(inputs, variables.outputs, [], fixed=variables.fixed)
        self.variables = variables
        self.weak = len(variables.bad_outputs) if self.model == "directional" else 0
        shape = len(variables.inputs), len(variables.names), convex, self.weak
        fixed = tuple(map(variables.inputs.index, variables.fixed))
        self.slack_based = SlackBased(*shape, fixed)
        self.inside: Program = self.slack_based
        self.outside: Program = SuperSlackBased(*shape, fixed)
        if self.model != "sbm":
            self.inside = self.outside = Radial(*shape, fixed, by_input)
        if by_input and not self.inside.free_inputs:
            raise InputError("Every input is fixed: set orientation to output.")

    def points(
        self, table: pd.DataFrame, unit: str | None = None, **more: Any
    ) -> np.ndarray:
        """Check a table for this model, as `as_points` does, and return its points."""
        points = as_points(table, self.variables, self.model != "sbm", unit, **more)
        if self.inside.by_input:
            idle = points[:, self.inside.free_inputs].sum(axis=1) == 0
            fault = idle, "Every input that is not fixed is zero", "Remove the row."
            refuse(table, [fault], unit, more.get("called", "table"))
        return points

    def reported(self, scores: np.ndarray) -> np.ndarray:
        """Return scores as the model states them."""
        if self.model != "directional":
            return scores
        return np.where(np.isinf(scores), -np.inf, 1 / scores - 1)

    def solve(
        self,
        points: np.ndarray,
        reference: np.ndarray | None = None,
        super_efficiency: bool = False,
    ) -> Solution:
        """Score points, then look again at those that may lie beyond the frontier."""
        technology = self.technology(points if reference is None else reference)
        solution = envelop(self.inside, points, technology)
        edge = np.flatnonzero(solution.scores == 1)
        if reference is None and not super_efficiency:
            ones = np.ones(len(edge))
            again = Solution(ones, np.arange(len(edge)), edge, ones)
        else:
            barred = None
            if reference is None:  # each unit itself, and its idle twin if it has one
                barred = edge[:, None] + np.arange(0, len(technology), len(points))
            again = envelop(self.outside, points[edge], technology, barred)
        return solution.updated(edge, again)

    def project(
        self,
        points: np.ndarray,
        reference: np.ndarray | None = None,
        super_efficiency: bool = False,
    ) -> tuple[Solution, np.ndarray]:
        """Score points, and find each one's target on the frontier."""
        solution = self.solve(points, reference, super_efficiency)
        own = reference is None
        technology = self.technology(points if reference is None else reference)
        if self.model != "sbm":
            solution = self._use_up_slacks(solution, points, technology, own)
        return solution, self._targets(solution, points, technology)

    def within(self, points: np.ndarray, groups: Iterable[np.ndarray]) -> np.ndarray:
        """Score each group of rows against its own frontier."""
        scores = np.empty(len(points))
        for rows in groups:
            scores[rows] = self.solve(points[rows]).scores
        return scores

    def step(self, points: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Shrink the inputs, or move the outputs, as far as the score says."""
        factors = np.where(np.isfinite(scores), scores, np.nan)[:, None]
        places = np.arange(points.shape[1])
        if self.inside.by_input:
            shrinks = np.isin(places, self.inside.free_inputs)
            return np.where(shrinks, points * factors, points)
        moved = np.where(self.variables.signs < 0, 1 / factors, 2 - 1 / factors)
        return np.where(places < self.inside.inputs, points, points * moved)

    def technology(self, reference: np.ndarray) -> np.ndarray:
        """Return the points that may be blended: the units, then any idle twins.

        Weak disposability lets a unit scale down all its outputs together. Under
        variable returns that takes a twin with the same inputs and no outputs.
        """
        if not (self.weak and self.inside.convex):
            return reference
        is_input = np.arange(reference.shape[1]) < self.inside.inputs
        return np.vstack([reference, reference * is_input])

    def _targets(
        self, solution: Solution, points: np.ndarray, technology: np.ndarray
    ) -> np.ndarray:
        """Return each point's blend of peers, but with its own fixed inputs."""
        targets = np.zeros(points.shape)
        parts = solution.weights[:, None] * technology[solution.peers]
        np.add.at(targets, solution.points, parts)
        targets[:, self.inside.fixed] = points[:, self.inside.fixed]
        targets[np.isinf(solution.scores)] = np.nan
        return targets

    def _use_up_slacks(
        self, solution: Solution, points: np.ndarray, technology: np.ndarray, own: bool
    ) -> Solution:
        """The second stage: move each target on until nothing can improve.

        `own` says that the technology is that of the scored points themselves.
        """
        behind = np.flatnonzero(solution.scores <= 1)
        units = np.arange(len(technology))
        if own and not self.weak:
            units = units[solution.scores >= BEHIND]
        targets = self._targets(solution, points, technology)[behind]
        second = envelop(self.slack_based, targets, technology[units])
        moved = second.scores < 1
        kept = moved[second.points]
        better = Solution(
            solution.scores[behind[moved]],
            (np.cumsum(moved) - 1)[second.points[kept]],
            units[second.peers[kept]],
            second.weights[kept],
        )
        return solution.updated(behind[moved], better)
