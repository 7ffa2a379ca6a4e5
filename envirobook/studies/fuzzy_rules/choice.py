"""The back-test of every method, and the choice of one from it."""

from collections.abc import Sequence
from math import ceil

import pandas as pd
from scipy.special import stdtrit

from envirobook.studies.fuzzy_rules.setup import Setup
from support.evaluation.gaps import Verdict
from support.fuzzy_rules.evaluation import least, losses
from support.fuzzy_rules.forecasting import backtest

FEWEST_PERIODS = 4
CONFIDENCE = 0.95


class BackTest:
    """Every method's errors in the latest periods, as far ahead as the forecasts look.

    `error` is each method's mean loss before the last period, and `ratios` sets that
    against the last value's.
    """

    def __init__(self, setup: Setup) -> None:
        panel, units, ahead = setup.panel, setup.compared, ceil(setup.furthest - 1e-6)
        self.rows = losses(backtest(panel, setup.settings, units=units, ahead=ahead))
        self.next = _next(self.rows)
        self.final = self.next[self.next["time"] == self.next["time"].max()]
        earlier = self.next.drop(self.final.index)
        self.error = earlier.pivot_table("loss", "method", "target", sort=False)
        self.ratios = (self.error / self.error.loc["last value"]).drop("last value")

    def beside(self, left_out: pd.DataFrame) -> pd.DataFrame:
        """Return the level rules' mean errors under both tests, on the rows in both."""
        keys = ["unit", "period", "target", "method", "measure"]
        rows = self.next.merge(losses(left_out), on=keys, suffixes=("", "_left_out"))
        return rows.groupby("target", sort=False)[["loss", "loss_left_out"]].mean()


class MethodChoice:
    """A choice made afresh in each period, on the periods before it alone.

    A winner's own errors flatter it. These `rows` were all predicted after the choice.
    `methods` is the latest choice for each target, and `loss` each period's mean.
    """

    def __init__(self, rows: pd.DataFrame, among: Sequence[str]) -> None:
        loss = _next(rows).groupby(["target", "origin", "method"])["loss"]
        totals = loss.agg(["sum", "count"]).unstack().groupby("target").cumsum()
        means = (totals["sum"] / totals["count"]).groupby("target").shift()
        chosen = least(means.dropna(how="all"), among).rename("chosen")
        self.methods = chosen.groupby("target").last().to_dict()
        rows = rows.join(chosen, on=["target", "origin"])
        self.rows = rows[rows["method"] == rows["chosen"]]
        self.next = _next(self.rows)
        self.loss = self.next.groupby(["target", "time"])["loss"].mean()

    def against(self, rival: "MethodChoice") -> pd.Series:
        """Say for each target whether this choice is clearly ahead of the rival.

        Units share their good and bad periods, so each period counts as one test.
        """
        return (rival.loss - self.loss).round(9).groupby("target").agg(_verdict)


def _verdict(leads: pd.Series) -> Verdict:
    """Judge the periods' leads by Student's interval for their mean."""
    if len(leads) < FEWEST_PERIODS:
        return "too few"
    margin = stdtrit(len(leads) - 1, (1 + CONFIDENCE) / 2) * leads.sem()
    if abs(leads.mean()) <= margin:
        return "unclear"
    return "ahead" if leads.mean() > 0 else "behind"


def _next(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that come straight after those learnt from."""
    return rows[rows["time"] == rows["origin"]]
