"""What the study found, and the tables that it saves."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from envirobook.studies.dea_ml.league import League
from envirobook.studies.dea_ml.setup import Setup
from envirobook.studies.dea_ml.turnover import Turnover
from envirobook.studies.dea_ml.ways import MODEL, Ways
from support.dea.learning import BASELINE, EXACT, LAST


@dataclass(frozen=True)
class Facts:
    """The results of the study's steps."""

    setup: Setup
    league: League
    hidden: pd.Series  # the chosen model's RMSE on hidden rows, periods and units
    new: Ways
    known: Ways
    turnover: list[Turnover]
    scored: pd.DataFrame | None

    @property
    def settings(self) -> dict[str, Any]:
        setup = self.setup
        return {"models": setup.models, "grid": setup.grid, "folds": setup.folds}

    @property
    def outcomes(self) -> dict[str, str]:
        way = "machine learning" if self.new.way == MODEL else "direct comparison"
        return {
            "Best way to score a newcomer": way,
            "Give or take, in score": f"{self.new.table['bound'][self.new.way]:.3f}",
            "Kind of machine learning": ", ".join(self.league.result.chosen),
        }

    @property
    def by_row(self) -> pd.Series:
        if self.scored is None:
            when = self.setup.panel.periods[-1]
            return self.new.test[self.new.way].rename(f"Each unit's miss in {when}")
        names = [f"{at}. {name}" for at, name in enumerate(self.scored.index, 1)]
        return self.scored["score"].set_axis(names).rename("Each new row's score")

    def tables(self) -> dict[str, Any]:
        """Return the result tables, each row under the user's own unit and period."""
        result = self.league.result
        panel, scores, guesses = result.panel, result.scores, result.predictions
        keys = pd.MultiIndex.from_frame(panel.table[[panel.unit, panel.period]])
        answers = {
            "actual": result.actual,
            "predicted": guesses[result.chosen],
            "last_score": guesses[LAST, BASELINE],
            "exact_capped": guesses[EXACT, BASELINE],
        }
        ways = {"new": self.new.table, "known": self.known.table}
        return {
            **({} if self.scored is None else {"new_predictions": self.scored}),
            "ways": pd.concat(ways, names=["kind"]),
            "models": scores.assign(chosen=scores.index.isin([result.chosen])),
            "predictions": pd.DataFrame(answers).set_axis(keys[-len(guesses) :]),
            "gaps": pd.concat(self.league.gaps, names=["baseline"]),
            "folds": self.hidden.rename("rmse").rename_axis("folds"),
            "scores": panel.scores.set_axis(keys),
        }
