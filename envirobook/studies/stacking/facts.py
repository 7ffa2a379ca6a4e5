"""All that the stacking study found, and the tables that it saves."""

from dataclasses import dataclass
from math import ceil
from typing import Any

import pandas as pd

from envirobook.studies.stacking.catch import LISTED, Catch
from envirobook.studies.stacking.reasons import Reasons
from envirobook.studies.stacking.setup import Setup
from envirobook.studies.stacking.visits import Visits
from support.stacking.comparison import STACK, Comparison


@dataclass(frozen=True)
class Facts:
    """The results of the study's steps."""

    setup: Setup
    result: Comparison
    caught: Catch
    listed: Visits
    why: Reasons

    @property
    def withheld(self) -> pd.Index:
        """The new rows that would be visited, but lie beyond the range of the data."""
        top = self.listed.ranked.head(ceil(len(self.listed.ranked) * LISTED / 100))
        return top.index[top["visit"].isna()]

    @property
    def safer(self) -> bool:
        """Whether the stack's top chances are under half those in the test."""
        chance = self.listed.ranked[f"probability_{self.setup.riskiest}"]
        tested, top = self.result.probabilities.iloc[:, -1], 1 - LISTED / 100
        return chance.quantile(top) < tested.quantile(top) / 2

    @property
    def settings(self) -> dict[str, Any]:
        return {
            "levels": self.setup.labels.cat.categories.tolist(),
            "cuts": self.setup.levels.cuts or None,
            "folds": len(self.setup.parts),
            "explained": len(self.why.all.rows),
        }

    @property
    def outcomes(self) -> dict[str, str]:
        share = self.caught.found[self.caught.advised or "stack"] / self.caught.total
        f1 = self.result.metrics().at[STACK, "f1"]
        return {
            "Riskiest cases found": f"{share:.0%}",
            "Skill at naming each level, from 0 to 1": f"{f1:.3f}",
        }

    @property
    def by_row(self) -> pd.Series:
        top, new = self.setup.riskiest, self.setup.new is not None
        chance = self.listed.ranked[f"probability_{top}"].rename("row {}".format)
        return chance.rename(f"Each {'new ' * new}row's probability of {top}")

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the result tables. A row that was never tested has no prediction."""
        found = {
            "visit_first": self.listed.ranked,
            "catch": self.caught.by_length.rename_axis("per_cent_listed"),
            "metrics": self.result.metrics(),
            "predictions": self.listed.predictions,
            "shap": self.why.table,
            "fold_metrics": self.result.fold_metrics(),
            "new_predictions": self.listed.new_predictions,
        }
        return {name: table for name, table in found.items() if table is not None}
