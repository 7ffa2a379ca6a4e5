"""The forecasts, their ranges, and the advice that each can bear."""

import numpy as np
import pandas as pd

from envirobook.studies.fuzzy_rules import plans, ranges
from envirobook.studies.fuzzy_rules.choice import BackTest, MethodChoice
from envirobook.studies.fuzzy_rules.setup import Setup
from support.fuzzy_rules.forecasting import forecast
from support.fuzzy_rules.methods import BASELINES, PLAN_METHODS


class Outlook:
    """`forecasts` by the best of the candidates, each with its range and its `advice`.

    `summary` has a row for each target, and `record` says how often the ranges held.
    `shown` puts the leading unit first, and `series` is its first target alone.
    """

    level = ranges.LEVEL

    def __init__(self, setup: Setup, tested: BackTest) -> None:
        self.setup, self.tested, panel = setup, tested, setup.panel
        ours = MethodChoice(tested.rows, setup.candidates)
        rival = MethodChoice(tested.rows, ["last value"] if setup.simple else BASELINES)
        self.summary = self._summary(ours, rival)
        self.record = ranges.record(ours.rows).loc[self.summary.index]

        rows = forecast(panel, ours.methods, setup.plan, setup.settings, detailed=True)
        beside = forecast(panel, rival.methods, setup.plan, setup.settings)
        rows["baseline_method"], rows["baseline"] = beside.method, beside.predicted
        rows = ranges.with_ranges(rows.assign(origin=np.inf), ours.rows)
        rows = rows.join(self.record, ranges.KIND)
        rows["breaks_on"] = ""
        if setup.planned and panel.indicators:
            names = plans.breaks(setup.pasts, setup.futures, panel.indicators)
            rows["breaks_on"] = names.repeat(len(panel.targets))
        rows["advice"] = self._advice(rows)
        rows.loc[rows["advice"] == "none", ["low", "high"]] = np.nan
        self.forecasts = rows
        lead_first = (rows["unit"] != setup.lead).argsort(kind="stable")
        self.shown = rows.iloc[lead_first].astype({"period": str})
        own = (self.shown["unit"] == setup.lead) & (self.shown["column"] == 0)
        self.series = self.shown[own]

    def _summary(self, ours: MethodChoice, rival: MethodChoice) -> pd.DataFrame:
        panel, own = self.setup.panel, ours.next.groupby("target")
        summary = {
            "method": ours.methods,
            "measure": own["measure"].first(),
            "periods": own["time"].nunique(),
            "error": own["loss"].mean(),
            "baseline_method": rival.methods,
            "baseline_error": rival.next.groupby("target")["loss"].mean(),
            "verdict": ours.against(rival),
            "plan_verdict": "too few",
        }
        if panel.indicators:
            with_plan = MethodChoice(self.tested.rows, PLAN_METHODS)
            summary["plan_verdict"] = with_plan.against(ours)
        return pd.DataFrame(summary, pd.Index(panel.targets, name="target"))

    def _advice(self, rows: pd.DataFrame) -> np.ndarray:
        """Say what to make of each forecast. The first that applies is given."""
        breaks = rows["breaks_on"] != ""
        # A plan that breaks with most units' past is like nothing that was tested.
        far = breaks | (breaks.mean() > 0.5) | rows["method"].isin(plans.ON_LEVELS)
        applies = {
            "none": rows["outside_range"] & far,
            "use the baseline": rows["target"].map(self.summary["verdict"]) == "behind",
            "range has failed": rows["failed"].eq(True) & rows["high"].notna(),
            "rough guide": rows["high"].isna() | rows["no_rule_fired"],
        }
        return np.select(list(applies.values()), list(applies), "use the range")
