"""Malmquist indices: how productivity changed, and why."""

from itertools import pairwise

import numpy as np
import pandas as pd

from support.dea.checks import Columns, Variables
from support.dea.results import NO_BETA, NO_FINITE_SCORE
from support.dea.scorer import Scorer
from support.errors import InputError, one_of
from support.timeline import timeline

ABSENT = "the unit has no row in the period before"


def malmquist(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None = None,
    *,
    unit: str,
    period: str,
    returns: str = "crs",
    frontier: str = "adjacent",
    model: str | None = None,
    orientation: str = "input",
) -> pd.DataFrame:
    """Return each unit's productivity change from one period to the next.

    Periods are taken in their true order, however they are spelt. An index is the whole
    change since the period before, however long ago that was. With a unit's data z₀
    and z₁, and its scores θ₀ and θ₁ against the earlier and the later frontier::

        malmquist = √( θ₀(z₁) / θ₀(z₀) · θ₁(z₁) / θ₁(z₀) )
        catch_up  = θ₁(z₁) / θ₀(z₀)

    Parameters
    ----------
    frontier : {"adjacent", "global"}
        Measure against both periods' frontiers and take the geometric mean, or
        against one frontier of all periods. Only global indices chain over periods.
    model : {"sbm", "radial", "directional"}, optional
        By default the SBM if there are bad outputs, and the radial model if not.
        The directional model gives the Malmquist-Luenberger index, which puts
        1 / (1 + β) in the place of each score.

    Returns
    -------
    DataFrame
        Indexed by unit and the later period. `malmquist` (above 1 is growth) is
        `catch_up` times `frontier_shift`. Where it is blank, `note` says why. The
        two parts are far less sure than their product.

    References
    ----------
    Färe, Grosskopf, Norris and Zhang (1994), *American Economic Review* 84(1), 66–83.
    For the global index, Oh (2010), *Journal of Productivity Analysis* 34, 183–197.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea import malmquist
    >>> farm = pd.DataFrame({"farm": "A", "year": [1, 2], "land": 2, "wheat": [4, 5]})
    >>> change = malmquist(farm, ["land"], ["wheat"], unit="farm", period="year")
    >>> change["malmquist"].round(2).tolist()
    [1.25]
    """
    variables = Variables(inputs, outputs, bad_outputs)
    model = model or ("sbm" if variables.bad_outputs else "radial")
    scorer = Scorer(variables, model, returns, orientation)
    frontier = one_of("frontier", frontier, ["adjacent", "global"])
    return Frontiers(scorer, table, unit, period).indices(frontier)


class Frontiers:
    """A panel scored against each period's own frontier, which both indices need."""

    def __init__(
        self, scorer: Scorer, table: pd.DataFrame, unit: str, period: str
    ) -> None:
        self.scorer, self.points = scorer, scorer.points(table, unit, period=period)
        self.keys = pd.MultiIndex.from_frame(table[[unit, period]])
        periods = timeline(table[period]).times.index
        if len(periods) < 2:
            raise InputError(f"The index needs two or more values of {period!r}.")
        self.stage = periods.get_indexer(table[period].tolist())
        self.groups = [np.flatnonzero(self.stage == at) for at in range(len(periods))]
        self.own = scorer.within(self.points, self.groups)

    def indices(self, frontier: str) -> pd.DataFrame:
        """Return the table that `malmquist` describes."""
        own, units = self.own, self.keys.get_level_values(0)
        earlier = np.full(len(own), -1)  # the same unit's row in the period before
        for before, after in pairwise(self.groups):
            match = units[before].get_indexer(units[after])
            earlier[after] = np.where(match >= 0, before[match], -1)
        own_before = np.where(earlier >= 0, own[earlier], np.nan)  # θ₀(z₀)
        catch_up = own / own_before
        if frontier == "global":
            overall = self._against(np.arange(len(own)), np.arange(len(own)))
            index = np.where(earlier >= 0, overall / overall[earlier], np.nan)
        else:
            on_earlier, on_later = self._crossed(earlier)
            index = np.sqrt(on_earlier / own_before * own / on_later)

        unsolved = NO_BETA if self.scorer.weak else NO_FINITE_SCORE
        note = np.select([np.isnan(catch_up), np.isnan(index)], [ABSENT, unsolved], "")
        found = pd.DataFrame({"malmquist": index, "catch_up": catch_up}, self.keys)
        return found.assign(frontier_shift=index / catch_up, note=note)[self.stage > 0]

    def _crossed(self, earlier: np.ndarray) -> np.ndarray:
        """Return θ₀(z₁) and θ₁(z₀) for each row that has an `earlier` one."""
        crossed = np.full((2, len(earlier)), np.nan)
        for at, rows in enumerate(self.groups):
            coming = np.flatnonzero((self.stage == at + 1) & (earlier >= 0))
            stays = rows[earlier[rows] >= 0]
            scores = self._against(np.r_[coming, earlier[stays]], rows)
            crossed[0, coming], crossed[1, stays] = np.split(scores, [len(coming)])
        return crossed

    def _against(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        reference = self.points[others]
        if not self.scorer.weak:  # then only efficient rows can shape a frontier
            reference = reference[self.own[others] == 1]
            if len(others) == len(self.points):  # few lead among all periods' leaders
                reference = reference[self.scorer.solve(reference).scores == 1]
        scores = self.scorer.solve(self.points[rows], reference).scores
        return np.where(np.isfinite(scores), scores, np.nan)
