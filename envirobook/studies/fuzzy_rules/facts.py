"""What the forecasting study found: its results for comparisons, and its tables."""

from typing import Any

import pandas as pd

from envirobook.studies.fuzzy_rules.outlook import Outlook
from support import fuzzy_rules as fr
from support.errors import listing
from support.fuzzy_rules.forecasting import FORECAST, TESTED

MISS_IN = {"MAPE": "%", "MAE": "in its own unit"}
SAVED = [*FORECAST, "low", "high", "baseline_method", "baseline", "advice"]


class Facts:
    """The `outlook`, and the paper's test of periods `left_out`, if it could be run."""

    def __init__(self, outlook: Outlook, left_out: pd.DataFrame | None = None) -> None:
        self.setup, self.outlook, self.left_out = outlook.setup, outlook, left_out
        self.advised = outlook.shown[outlook.shown["advice"] != "none"]

    @property
    def settings(self) -> dict[str, Any]:
        methods = listing(self.outlook.summary["method"].unique())
        focus = self.setup.focus if self.setup.panel.unit else None
        idle = {} if self.setup.others else {"seed": None}  # it only draws the sample
        return {"method": methods, "focus": focus} | idle

    @property
    def outcomes(self) -> dict[str, str]:
        summary, error, found = self.outlook.summary, self.outlook.tested.error, {}
        for row in self.outlook.shown.drop_duplicates("target").head(3).itertuples():
            label, about = self.setup.labels[row.target], summary.loc[row.target]
            case = f"{row.unit} in {row.period}"
            miss = f"miss in tests for {label.name} ({MISS_IN[about.measure]})"
            value = "no advice" if row.advice == "none" else f"{row.predicted:,.7g}"
            found[f"Forecast of {label} for {case}"] = value
            found[f"Method for {label.name}"] = row.method
            found[f"Average {miss}"] = f"{about.error:.3g}"
            if self.setup.panel.indicators:
                levels = error.at["level rules", row.target]
                found[f"The paper's method's {miss}"] = f"{levels:.3g}"
        return found

    @property
    def by_row(self) -> pd.Series:
        rows = self.advised[self.advised["target"] == self.setup.target]
        values = rows.set_index(["unit", "period"])["predicted"]
        return values.rename(f"Forecast of {self.setup.labels[self.setup.target]}")

    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the result tables, under the user's headings where those are free."""
        setup, outlook, panel = self.setup, self.outlook, self.setup.panel
        paper = ["level rules"] if panel.indicators else []
        used = list(dict.fromkeys([*paper, *outlook.summary["method"], *fr.BASELINES]))
        last = fr.backtest(panel, setup.settings, methods=used, n_periods=1)
        chosen = last["target"].map(outlook.summary["method"])
        ahead = "new_predictions" if setup.planned else "forecasts"
        found = {
            ahead: outlook.forecasts[SAVED],
            "choices": outlook.summary.drop(columns="plan_verdict"),
            "ranges": outlook.record,
            "predictions": last.assign(chosen=last["method"] == chosen),
            "accuracy": fr.score_table(outlook.tested.final),
            "backtest": outlook.tested.next[[*TESTED, "measure", "loss"]],
        }
        if panel.indicators:
            ruled = [method for method in used if method in fr.RULE_METHODS]
            opened = [fr.describe(panel, setup.settings, method) for method in ruled]
            found["leave_one_out"] = self.left_out
            found["eigenvalues"] = pd.concat(eigen for eigen, _ in opened)
            found["rules"] = pd.concat(rules for _, rules in opened)
        found["statistics"] = setup.statistics.rename_axis("column")
        own = {"unit": panel.unit or "unit", "period": panel.period}
        return {
            name: table.rename(columns={k: v for k, v in own.items() if v not in table})
            for name, table in found.items()
        }
