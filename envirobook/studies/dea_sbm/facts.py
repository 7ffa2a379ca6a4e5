"""All that the efficiency study found, and the tables that it saves."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from envirobook.studies.dea_sbm.change import Change
from envirobook.studies.dea_sbm.doubts import BothReturns, Influence
from envirobook.studies.dea_sbm.gains import Gains
from envirobook.studies.dea_sbm.groups import Groups
from envirobook.studies.dea_sbm.noise import Noise
from envirobook.studies.dea_sbm.scored import Scored
from envirobook.studies.dea_sbm.uncertainty import Intervals
from support.dea import ranks


@dataclass(frozen=True)
class Facts:
    """The results of the study's steps."""

    scored: Scored
    gains: Gains
    noise: Noise
    both: BothReturns
    influence: Influence
    change: Change | None
    groups: Groups | None
    intervals: Intervals | None

    @property
    def settings(self) -> dict[str, Any]:
        setup = self.scored.setup
        return {
            "model": setup.model,
            "returns": setup.returns,
            "pooled": setup.pooled if setup.several else None,
            "focus": self.gains.focus,
            "draws": self.intervals.draws if self.intervals else None,
        }

    @property
    def outcomes(self) -> dict[str, str]:
        setup, behind = self.scored.setup, self.scored.behind
        found = {
            "Furthest behind": str([*behind, "none"][0]),
            "How many are unbeaten": f"{len(setup.latest) - len(behind):,}",
            f"Typical {setup.measure}": f"{self.by_row.median():.2f}",
        }
        for column, share in self.gains.together["share"].head(8).items():
            name = f"{self.gains.kinds[column]} {setup.labels[column].name}"
            found[f"Change in {name}, if all matched the best"] = f"{share:+z.0%}"
        if (change := self.change) and len(change.rates):
            found[f"Productivity change a {change.per}"] = f"{change.rate:+z.1%}"
        if self.groups:
            found["Group furthest behind"] = str([*self.groups.laggards, "none"][0])
        if self.intervals and self.intervals.frontiers:
            corrected = self.intervals.latest["corrected"].median()
            found["Typical efficiency, against the best possible"] = f"{corrected:.2f}"
        return found

    @property
    def by_row(self) -> pd.Series:
        measure, when = self.scored.setup.measure, self.scored.setup.when
        label = f"Each one's {measure}" + ("" if when is None else f" in {when}")
        return self.scored.league["score"].rename(label)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the result tables, each row under the user's own unit and period."""
        setup, result = self.scored.setup, self.scored.result

        def named(*parts: pd.DataFrame | pd.Series) -> pd.DataFrame:
            keys = setup.table.loc[parts[0].index, setup.keys]
            return pd.concat([keys, *parts], axis=1).reset_index(drop=True)

        name = "beta" if setup.model == "directional" else "efficiency"
        periods = setup.merit(result.scores).groupby(setup.periods, observed=True)
        places = periods.transform(ranks).rename("rank")
        found = {
            "scores": named(result.scores.rename(name), places),
            "slacks": named(result.slacks),
            "targets": named(result.targets),
            "peers": named(self.scored.peers),
            "influence": self.influence.table,
        }
        if self.change:
            found["scores_by_period"] = self.scored.by_period
            found["productivity"] = self.change.indices
        if self.intervals and self.intervals.frontiers:
            found["intervals"] = named(self.intervals.rows)
        if self.groups:
            found["groups"] = named(setup.table[setup.group], self.groups.rows)
        return found
