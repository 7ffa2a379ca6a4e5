"""The study's table and settings, checked before any unit is scored."""

from typing import Any

import pandas as pd

from envirobook.studies import Study
from envirobook.studies.dea_sbm.rescaled import refuse_rescaled
from envirobook.studies.labels import labels
from support.dea import Efficiency, intervals, models
from support.dea.checks import Variables
from support.dea.scorer import MODELS, Scorer
from support.errors import InputError, one_of
from support.timeline import timeline

MOST_SECONDS = 1800  # for the draws that a user asks for
SHORTFALL, EFFICIENCY = "shortfall (0 is best)", "efficiency (1 is best)"


class Setup:
    """A table, the roles of its columns, and the model that is to score it.

    `latest` holds the last period's rows, and `frontier` those that they are scored
    against. `changeable` lists the columns that advice may speak of, pollution first.
    `options` are the keywords of `score`, and `model_options` those for one period.
    """

    def __init__(self, study: Study) -> None:
        given, self.table = study.given, study.table
        self.unit, self.period = study["unit"], study["period"]
        self.keys = [self.unit, self.period] if self.period else [self.unit]
        self.roles = study["inputs"], study["outputs"], study["bad_outputs"]
        self.inputs, self.outputs, self.bad_outputs = self.roles
        self.fixed = [one_of("fixed", name, self.inputs) for name in given.fixed or []]
        order = self.bad_outputs + self.inputs + self.outputs
        self.changeable = [name for name in order if name not in self.fixed]
        self.variables = Variables(*self.roles, fixed=self.fixed)
        self.labels = labels(study)

        self.model = one_of("model", given.model, MODELS)
        self.measure = SHORTFALL if self.model == "directional" else EFFICIENCY
        self.returns = one_of("returns", given.returns, ["vrs", "crs"])
        self.orientation = one_of("orientation", given.orientation, ["input", "output"])
        self.scorer = Scorer(self.variables, self.model, self.returns, self.orientation)
        if self.orientation == "output" and self.model != "radial":
            raise InputError("Only one model has an orientation: set model to radial.")

        # A table without periods is all of one.
        self.periods = self.table.get(self.period, pd.Series(0, self.table.index))
        self.calendar = timeline(self.periods)
        times = self.calendar.times.index
        rows = dict(list(self.table.groupby(self.periods, observed=True)))
        self.by_period = {period: rows[period] for period in times}
        self.latest, self.when = rows[times[-1]], times[-1] if self.period else None
        self.several = len(times) > 1
        self.pooled = given.pooled and self.several
        self.super_efficiency = given.super_efficiency
        self.frontier = self.table if self.pooled else self.latest

        shared = ["model", "returns", "orientation", "fixed"]
        self.model_options = {name: getattr(self, name) for name in shared}
        panel = {"unit": self.unit, "period": self.period, "pooled": self.pooled}
        self.options = self.model_options | panel

        self.group, self.draws, self.seed = study["group"], given.draws, given.seed
        names = list(self.latest[self.unit])
        self.focus = given.focus and one_of("focus", given.focus, names)
        self.check_draws()
        refuse_rescaled(study, order, len(times))

    def score(self, rows: pd.DataFrame, **changes: Any) -> Efficiency:
        """Score some of the table's rows."""
        changes["super_efficiency"] = self.super_efficiency
        return models.score(rows, *self.roles, **self.options | changes)

    def of_latest(self, values: Any) -> Any:
        """Return the latest period's part of a result, by the units' names."""
        return values.loc[self.latest.index].set_axis(self.latest[self.unit])

    def merit(self, scores: pd.Series) -> pd.Series:
        """Turn scores so that more is better, and 1 is the frontier, as β does not."""
        return 1 - scores if self.model == "directional" else scores

    def affordable(self, rows: pd.DataFrame, lowest: float, seconds: float) -> float:
        """Estimate how many draws fit in `seconds`, given the rows' `lowest` score."""
        points, convex = rows[self.variables.names].to_numpy(), self.returns == "vrs"
        return seconds / min(intervals.seconds_a_draw(points, lowest, convex))

    def check_draws(self, lowest: float = 1) -> None:
        """Refuse too few draws, or too many."""
        if not self.draws:
            return
        intervals.check_draws(self.draws)
        rows = self.frontier
        most = int(min(self.affordable(rows, lowest, MOST_SECONDS), 1e8 / len(rows)))
        if self.model == "radial" and self.draws > most:
            raise InputError(
                f"On {len(rows):,} rows, so many draws pass the limit of {most:,}. "
                "Set draws lower, or to 0, or pick fewer rows with where."
            )
