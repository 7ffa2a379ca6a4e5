"""How much radial scores flatter, and how sure they are.

The best units in a sample fall short of the best possible, so scores are too high. Two
ways of drawing the frontier again say by how much. Simar and Wilson's smoothed
bootstrap gives the better estimate, and subsampling the interval that holds the truth.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.random import Generator
from scipy.spatial import QhullError

from support.dea._solver.envelopment import envelop
from support.dea._solver.facets import Facets
from support.dea._solver.matrix import BEHIND
from support.dea._solver.proof import blocks
from support.dea.checks import Columns, Variables
from support.dea.scorer import Scorer
from support.errors import InputError, one_of

FEWEST_DRAWS = 100  # with fewer, the ends of a 95% interval rest on one or two
SUBSAMPLES = 200
# Facets are not proved as programs are, so a column of a draw may span only this much.
MOST_SPAN = 1e7
MOST_VARIABLES = 12  # with more, even a subsample has too many facets


def bootstrap(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    returns: str = "vrs",
    orientation: str = "input",
    draws: int = 2000,
    random_state: int | Generator | None = 0,
    *,
    interval: str = "subsampled",
    fixed: Columns | None = None,
) -> pd.DataFrame:
    """Return each row's radial `score`, its bias-`corrected` value and a 95% interval.

    All rows share one frontier, and count as independent units: pass one period at a
    time. The interval, from `low` to `high`, assumes that the figures are exact. It is
    too wide to rank by where over a quarter of the rows are efficient. A table in which
    every row is efficient has no scatter to draw from, and is refused.

    Parameters
    ----------
    draws : int
        The draws of the smoothed bootstrap behind `corrected`, at least 100.
    interval : {"subsampled", "smoothed"}
        "smoothed" gives the textbook's interval, which mostly misses the truth where
        there are many variables. The other parameters are those of `radial`.

    References
    ----------
    Simar and Wilson (1998), *Management Science* 44, 49–61. For subsampling, Simar and
    Wilson (2011), *Journal of Productivity Analysis* 36, 33–53. The subsamples' size
    and quantile are not their rule: we chose both by simulation.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea import bootstrap
    >>> farms = pd.DataFrame({"land": [2, 3, 5, 6, 9], "wheat": [4, 5, 6, 9, 10]})
    >>> result = bootstrap(farms, ["land"], ["wheat"], returns="crs", draws=200)
    >>> list(result.columns)
    ['score', 'corrected', 'low', 'high']
    >>> bool((result["low"] < result["score"]).all())
    True
    """
    check_draws(draws)
    interval = one_of("interval", interval, ["subsampled", "smoothed"])
    variables = Variables(inputs, outputs, None, fixed=fixed)
    scorer = Scorer(variables, "radial", returns, orientation)
    points = scorer.points(table)
    scores = scorer.solve(points).scores
    if scores.min() >= BEHIND:
        raise InputError(
            "Every unit is efficient, so the bootstrap has no inefficiency to draw "
            "from. Add units, or use fewer variables."
        )
    rng = np.random.default_rng(random_state)
    corrected, low, high = _smoothed(scorer, points, scores, draws, rng)
    if interval == "subsampled":
        low, high = _subsampled(scorer, points, scores, rng), scores
    columns = {"score": scores, "corrected": corrected, "low": low, "high": high}
    return pd.DataFrame(columns, table.index)


def _smoothed(
    scorer: Scorer, points: np.ndarray, scores: np.ndarray, draws: int, rng: Generator
) -> np.ndarray:
    """Return the corrected scores, and the two ends of the textbook's intervals.

    Each draw treats our frontier as the truth, and scatters the units behind it afresh.
    The scatter's frontier hides part of each distance δ = 1/θ, and leaves δ*. We take
    ours to hide as much, so that the truth is δ + (δ − δ*).
    """
    distances = 1 / scores
    drawn = _resample(distances, draws, rng)
    scatters = (scorer.step(points, scores * fresh) for fresh in drawn)
    by_facets, by_programs = seconds_a_draw(points, scores.min(), scorer.inside.convex)
    rescored = _rescored(scorer, points, scatters, by_facets < by_programs)
    hidden = distances - 1 / rescored
    most, least = np.quantile(hidden, [0.975, 0.025], axis=0)
    return 1 / (distances + np.array([hidden.mean(axis=0), most, least]))


def _subsampled(
    scorer: Scorer, points: np.ndarray, scores: np.ndarray, rng: Generator
) -> np.ndarray:
    """Return the low end of each interval, from subsamples of m = √n of the n units.

    A frontier of m units flatters a score θ by a ratio, whose 97.5% quantile is r. The
    error of a frontier falls as its units to the power κ, so::

        low = θ / (1 + (m / n)^κ (r − 1))

    With d variables, κ is 2 / (d + 1) under variable returns, and 2 / d under constant.
    """
    n, d = points.shape
    m, kappa = round(np.sqrt(n)), 2 / (d + scorer.inside.convex)
    samples = (rng.choice(points, m, replace=False) for _ in range(SUBSAMPLES))
    by_facets = d <= MOST_VARIABLES and _span(points) <= MOST_SPAN
    ratios = _rescored(scorer, points, samples, by_facets) / scores
    ratios[np.isinf(ratios)] = np.nan  # the subsample has no blend that can match
    known = np.isfinite(ratios).mean(axis=0) >= 0.2
    r = np.nanquantile(np.where(known, ratios, 1), 0.975, axis=0).clip(1)
    low = scores / (1 + (m / n) ** kappa * (r - 1))
    # A unit that few subsamples can match might be as bad as any.
    return np.where(known, low, low.min())


def _rescored(
    scorer: Scorer, points: np.ndarray, frontiers: Iterable[np.ndarray], by_facets: bool
) -> np.ndarray:
    """Score the points against each frontier, shaped (frontiers, points)."""
    facets = Facets(scorer.inside, points)

    def against(reference: np.ndarray) -> np.ndarray:
        if by_facets:
            with suppress(QhullError):  # a hull too flat to build
                return facets.scores(reference)
        return envelop(scorer.inside, points, reference).scores

    # Qhull lets other threads run meanwhile, but the programs are mostly Python.
    run = Parallel(-1 if by_facets else 1, prefer="threads", batch_size=10)
    return np.array(run(map(delayed(against), frontiers)))


def check_draws(draws: int) -> None:
    """Refuse a number of draws that cannot give an interval."""
    if not isinstance(draws, int | np.integer) or draws < FEWEST_DRAWS:
        raise InputError(f"draws must be a whole number, {FEWEST_DRAWS} or more.")


def seconds_a_draw(points: np.ndarray, lowest: float, convex: bool) -> list[float]:
    """Return the time of one smoothed draw by facets, and by programs.

    `lowest` is the least score. The formulas were fitted to timings once, so the answer
    is the same on every machine.
    """
    units, sides = len(points), points.shape[1] + convex
    facets = 3e-4 + 0.02 * 6.0 ** (max(sides, 4) - 6) * (units / 500) ** 1.35
    programs = 3e-3 + 1.4e-5 * sides**2 * units * (1 + units / 20_000)
    return [facets if _span(points) / lowest <= MOST_SPAN else np.inf, programs]


def _span(points: np.ndarray) -> float:
    """Return the largest ratio of two amounts in one column, apart from zeros."""
    sizes = np.abs(points)
    return (sizes.max(axis=0) / np.where(sizes > 0, sizes, np.inf).min(axis=0)).max()


def _bandwidth(distances: np.ndarray) -> float:
    """Silverman's rule on the inefficient units and their mirror images about 1.

    It is then rescaled to the size and spread of the sample itself.
    """
    behind = distances[distances > 1 / BEHIND]
    mirrored = np.r_[behind, 2 - behind]
    quartiles = np.ptp(np.quantile(mirrored, [0.25, 0.75]))
    robustness = min(1, quartiles / 1.349 / mirrored.std(ddof=1))
    return 0.9 * robustness * distances.std(ddof=1) * len(distances) ** -0.2


def _resample(
    distances: np.ndarray, draws: int, rng: Generator
) -> Iterator[np.ndarray]:
    """Draw distances from their smoothed density, reflected so that none is below 1."""
    width, mirrored = _bandwidth(distances), np.r_[distances, 2 - distances]
    # Smoothing adds variance, which this takes out again.
    shrinkage = np.sqrt(1 + width**2 / mirrored.var())
    for block in blocks(draws, len(distances)):
        drawn = rng.choice(mirrored, (block.stop - block.start, len(distances)))
        centres = drawn.mean(axis=1, keepdims=True)
        shrunk = centres + (rng.normal(drawn, width) - centres) / shrinkage
        yield from 1 + np.abs(shrunk - 1)
