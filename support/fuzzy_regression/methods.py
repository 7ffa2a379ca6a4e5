"""The eight methods. Each takes a problem and k = 1 − h, and returns the best point.

For a row with centre y and spread e, r is y less the fitted centre and s is the
fitted spread. Ties go to the fit with the least Σr² + Σ(s − e)².
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from support.errors import InputError
from support.fuzzy_regression.problem import Problem
from support.fuzzy_regression.regions import TOLERANCE, Region, least_absolute, lowest
from support.fuzzy_regression.squares import least_squares

# Squared, this leaves the centres a say of 1e-8: enough to break ties and no more.
TIE_WEIGHT = 1e-4


def tanaka_min(problem: Problem, k: float) -> np.ndarray:
    """Minimise Σs with |r| ≤ k(s − e): each fitted cut holds the observed one."""
    return _narrowest(problem, _within(problem, -1, k))


def tanaka_max(problem: Problem, k: float) -> np.ndarray:
    """Maximise Σs with |r| ≤ k(e − s): each observed cut holds the fitted one."""
    # Residuals far smaller than the spreads need no search, and would upset the solver.
    plain_fits = (np.abs(problem.r[:, -1]) <= k * problem.e).all()
    least = k if plain_fits else _least_k_for_max(problem)
    if k < least - TOLERANCE:
        remedy = "No h would help. Try"
        if least <= 1 + TOLERANCE:
            highest = int(1000 * (1 - least + TOLERANCE / 2)) / 1000
            remedy = f"Try an h of at most {highest:g}, or"
        raise InputError(
            f"The Max problem has no solution at h = {1 - k:g}: no straight line "
            f"passes through every observation's h-cut. {remedy} the method 'tanaka' "
            "or 'conjunction', which always has one."
        )
    k = max(k, least)
    region = _within(problem, -1, -k, -k * problem.s_plus(-1).mean(axis=0))
    return _break_ties(problem, lowest(region, -problem.s.mean(axis=0)))


def conjunction(problem: Problem, k: float) -> np.ndarray:
    """Minimise Σs with |r| ≤ k(s + e): the fitted and observed cuts meet."""
    return _narrowest(problem, _within(problem, 1, k))


def diamond(problem: Problem, k: float) -> np.ndarray:
    """Minimise the squared gaps between left ends, centres and right ends."""
    floors, origin = problem.floors, np.eye(problem.s.shape[1])[-1]
    region = Region(floors, np.zeros(len(floors), bool), len(floors), origin)
    return _break_ties(problem, region)


def savic_pedrycz(problem: Problem, k: float) -> np.ndarray:
    """Keep the centres of least squares, and solve the Min problem for the spreads."""
    shifts = np.eye(problem.s.shape[1])[problem.shift]
    region = _within(problem, -1, k, *shifts)
    region.tight[: len(shifts)] = True
    return _narrowest(problem, region)


def modarres(problem: Problem, k: float) -> np.ndarray:
    """Minimise Σ(s − e)² with |r| ≤ k(s + e)."""
    region = _within(problem, 1, k)
    region.point = problem.floors[0] / k + np.eye(problem.s.shape[1])[-1]
    return least_squares(region, problem.squares(TIE_WEIGHT))


def shakouri_nadimi(problem: Problem, k: float) -> np.ndarray:
    """Minimise Z, the total gap between the ends of the cuts, with |r| ≤ k(s + e)."""
    # With shift and r in multiples of k, the rows stay near 1 however small k is.
    r, gap = problem.r.copy(), problem.s_plus(-1)
    r[:, -1] /= k
    region = Region.within(problem.floors, r, problem.s, problem.e, 1)
    optima = least_absolute(region, np.vstack([r + gap, r - gap]))
    if optima.directions().size:
        optima = least_absolute(optima, gap)
    point = _break_ties(problem, optima, max(k, TIE_WEIGHT))
    point[problem.shift] *= k
    return point


def optimal_k(problem: Problem) -> float | None:
    """Return the k that minimises Z, or None if the data does not settle it.

    With d = k·c, Z is linear in (shift, d, k). Ties go to the least Σ|s − e|, and
    then to the least k.
    """
    noise = np.abs(problem.r[:, -1]).max()
    if not noise or not problem.e.any():
        return None
    # Here shift, d and k are in multiples of the noise, which keeps them near 1.
    r = np.insert(problem.r, -1, 0, axis=1)
    r[:, -1] /= noise
    gap, reach = (np.pad(problem.s_plus(sign), [(0, 0), (0, 1)]) for sign in (-1, 1))
    *_, k, one = np.eye(r.shape[1])
    bounds = np.vstack([np.pad(problem.floors, [(0, 0), (0, 1)]), k, one - noise * k])
    region = Region.within(bounds, r, reach, 0, 1)
    optima = least_absolute(region, np.vstack([r + gap, r - gap]))
    tied = optima.directions().size
    if (lowest(optima, -k) if tied else optima).point[-2] < TOLERANCE:
        return None
    if tied:
        # Charnes and Cooper: dividing by k makes k the constant, and 1/k a variable.
        swap = [*range(len(k) - 2), -1, -2]
        optima = replace(optima, rows=optima.rows[:, swap])
        optima = least_absolute(optima, gap[:, swap])
        optima = lowest(replace(optima, rows=optima.rows[:, swap]), k)
    best = float(optima.point[-2])
    return 1.0 if noise * best > 1 - TOLERANCE else noise * best


def _within(problem: Problem, sign: int, k: float, *bounds: np.ndarray) -> Region:
    """Return where |r| ≤ k(s + sign × e), and no spread or other bound is negative."""
    floors = np.vstack([*bounds, problem.floors])
    return Region.within(floors, problem.r, problem.s, sign * problem.e, k)


def _narrowest(problem: Problem, region: Region) -> np.ndarray:
    return _break_ties(problem, lowest(region, problem.s.mean(axis=0)))


def _break_ties(problem: Problem, optima: Region, weight: float = 1.0) -> np.ndarray:
    if not optima.directions().size:
        return optima.point
    return least_squares(optima, problem.squares(weight))


def _least_k_for_max(problem: Problem) -> float:
    """Return the least k at which some line has |r| ≤ k·e in every row."""
    # We magnify r by t = 1/k as far as the observed spreads allow.
    r = np.pad(problem.r[:, [*range(problem.rank), -1]], [(0, 0), (0, 1)])
    *_, t, one = np.eye(r.shape[1])
    region = Region.within(np.array([t, 1e5 * one - t]), r, 0 * r, problem.e, 1)
    return 1 / max(lowest(region, -t).point[-2], TOLERANCE)


class Method(NamedTuple):
    """A method's name in print, its solver, and its objective from r, s, e and k."""

    title: str
    solve: Callable[[Problem, float], np.ndarray]
    objective: Callable[[np.ndarray, np.ndarray, np.ndarray, float], np.ndarray]


METHODS = {
    "tanaka": Method("Tanaka Min", tanaka_min, lambda r, s, e, k: s),
    "tanaka_max": Method("Tanaka Max", tanaka_max, lambda r, s, e, k: s),
    "conjunction": Method("Conjunction", conjunction, lambda r, s, e, k: s),
    "diamond": Method(
        "Diamond", diamond, lambda r, s, e, k: 3 * r**2 + 2 * (s - e) ** 2
    ),
    "savic_pedrycz": Method("Savic-Pedrycz", savic_pedrycz, lambda r, s, e, k: s),
    # On symmetric triangles the sum splits into a part in r and a part in s, so
    # taking the ends of the h-cuts changes its value but not Diamond's optimum.
    "kim_bishu": Method(
        "Kim-Bishu", diamond, lambda r, s, e, k: 3 * r**2 + 2 * (k * (s - e)) ** 2
    ),
    "modarres": Method("Modarres", modarres, lambda r, s, e, k: (s - e) ** 2),
    "shakouri_nadimi": Method(
        "Shakouri-Nadimi",
        shakouri_nadimi,
        lambda r, s, e, k: 2 * np.maximum(np.abs(r), k * np.abs(s - e)),
    ),
}
