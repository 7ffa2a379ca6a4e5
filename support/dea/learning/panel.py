"""A panel with the scores to be predicted, and the two baselines for them."""

from typing import Any

import numpy as np
import pandas as pd

from support.dea import sbm
from support.dea.checks import Columns, Variables, as_points
from support.dea.learning.designs import DESIGNS, quartile_sets, ratio_features
from support.dea.learning.regressor import FOLDS, TunedRegressor
from support.errors import InputError, listing, one_of
from support.evaluation.folds import stages
from support.evaluation.ranges import outside_range

LAST, EXACT = "Same as last period", "Exact SBM, last frontier"
BASELINES = [LAST, EXACT]
ROLES = ["inputs", "outputs", "bad_outputs"]
FEWEST_UNITS = 5
MOST_RATIOS = 100


class Panel:
    """Units over time, each scored by the SBM against its own period's frontier.

    No score depends on another period, so the test period cannot leak into the rest.
    The parameters are those of `support.dea.sbm`, but `returns` defaults to the
    paper's ``"crs"``.

    Attributes
    ----------
    table : DataFrame
        The rows, in order of period and unit, under the table's own index.
    scores : Series
        Their scores, above 0 and at most 1.
    periods : list
        The periods in order of time. The last is for testing, the one before it for
        validation, and the rest for tuning.
    notes : list of str
        The SBM's cautions about the scores.

    References
    ----------
    Zhang, Xiao and Niu (2022). DEA and machine learning for performance prediction.
    *Mathematics* 10(10), 1776, Eq. 4 and section 4.4.

    Examples
    --------
    >>> from support.dea.learning import Panel
    >>> from support import datasets
    >>> world = datasets.load("world_panel").query("year >= 2014")
    >>> panel = Panel(world, ["energy"], ["gdp"], unit="country", period="year")
    >>> panel.periods, panel.baselines(2016).shape
    ([2014, 2015, 2016], (75, 2))
    """

    def __init__(
        self,
        table: pd.DataFrame,
        inputs: Columns,
        outputs: Columns,
        bad_outputs: Columns | None = None,
        returns: str = "crs",
        *,
        unit: str,
        period: str,
    ) -> None:
        self.variables = Variables(inputs, outputs, bad_outputs)
        self.roles = {role: getattr(self.variables, role) for role in ROLES}
        self.returns, self.unit, self.period = returns, unit, period
        as_points(table, self.variables, False, unit, period)
        # Sorted, so that no result depends on the order of the rows.
        by_unit = table.sort_values(unit)
        stage = stages(by_unit[period])
        self.table = by_unit.iloc[stage.argsort(kind="stable")]
        self._stages = np.sort(stage)
        self.periods = self.table[period].drop_duplicates().tolist()
        self._check_size()
        result = sbm(self.table, **self.roles, returns=returns, period=period)
        self.scores, self.notes = result.scores, result.notes
        if np.ptp(self.scores[self.before(self.periods[-2])]) < 1e-9:
            raise InputError(
                f"Every unit scores 1 before {self.periods[-2]}, so there is nothing "
                "to learn. Add units, name fewer inputs, or set returns to 'crs'."
            )

    def during(self, period: Any) -> np.ndarray:
        """Mark the rows of one period."""
        return (self.table[self.period] == period).to_numpy()

    def before(self, period: Any) -> np.ndarray:
        """Mark the rows of all earlier periods."""
        return self._stages < self.periods.index(period)

    def groups(self, folds: str, rows: Any = slice(None)) -> np.ndarray | None:
        """Label the rows that folds by ``"period"``, ``"unit"`` or ``"row"`` join."""
        column = {"period": self.period, "unit": self.unit}.get(folds)
        return None if column is None else pd.factorize(self.table[column])[0][rows]

    def choose_folds(self, folds: str) -> str:
        """Settle ``"auto"``: by period if five are there for tuning, else by unit."""
        folds = one_of("folds", folds, ["auto", "period", "unit", "row"])
        if folds != "auto":
            return folds
        return "period" if len(self.periods[:-2]) >= FOLDS else "unit"

    def fit(
        self,
        regressor: TunedRegressor,
        design: str,
        rows: np.ndarray,
        folds: str = "row",
    ) -> TunedRegressor:
        """Fit on the marked rows that a design keeps, cut at their own quartiles."""
        kept = rows.copy()
        kept[rows] = quartile_sets(self.scores[rows]).isin(DESIGNS[design])
        features = self._features(self.table[kept], design)
        return regressor.fit(features, self.scores[kept], self.groups(folds, kept))

    def predict(
        self, regressor: TunedRegressor, design: str, table: pd.DataFrame
    ) -> pd.Series:
        """Predict the scores of any rows, kept between 0 and 1 as scores are."""
        predicted = regressor.predict(self._features(table, design))
        return pd.Series(predicted.clip(0, 1), table.index)

    def exact(self, table: pd.DataFrame, period: Any) -> pd.Series:
        """Score any rows against one period's frontier; above 1 means beyond it."""
        return self.against(table, self.table[self.during(period)])

    def against(self, table: pd.DataFrame, peers: pd.DataFrame) -> pd.Series:
        """Score any rows against the frontier of any others."""
        return sbm(table, **self.roles, returns=self.returns, reference=peers).scores

    def last_scores(self, table: pd.DataFrame, period: Any) -> pd.Series:
        """Return each row's unit's latest score up to `period`, or NaN if it is new."""
        known = self.before(period) | self.during(period)
        latest = self.scores[known].groupby(self.table[self.unit][known].values).last()
        return latest.reindex(table[self.unit]).set_axis(table.index)

    def baselines(self, period: Any) -> pd.DataFrame:
        """Predict a period's scores in two ways that learn nothing.

        `LAST` repeats each unit's latest score, and gives a newcomer the last period's
        mean. `EXACT` is the SBM against the last period's frontier, capped at 1.
        """
        rows = self.table[self.during(period)]
        previous = self.periods[self.periods.index(period) - 1]
        mean = self.scores[self.during(previous)].mean()
        last = self.last_scores(rows, previous).fillna(mean)
        exact = self.exact(rows, previous).clip(upper=1)
        return pd.DataFrame({LAST: last, EXACT: exact})

    def outside_range(self, table: pd.DataFrame) -> pd.Series:
        """Mark the rows unlike any here.

        Units differ so much in size that a wrong amount can still be within range.
        So we also compare each amount per unit of the first output.
        """
        as_points(table, self.variables, False, called="new data")
        base = self.variables.outputs[0]

        def profile(rows: pd.DataFrame) -> pd.DataFrame:
            amounts = rows[self.variables.names].astype(float)
            ratios = amounts.drop(columns=base).div(amounts[base], axis=0)
            return pd.concat([amounts, ratios.add_suffix(f" ÷ {base}")], axis=1)

        return outside_range(profile(self.table), profile(table))

    def _features(self, table: pd.DataFrame, design: str) -> np.ndarray:
        if design == "ratios":
            return ratio_features(table, **self.roles).to_numpy()
        return table[self.variables.names].to_numpy(dtype=float)

    def _check_size(self) -> None:
        if len(self.periods) < 3:
            raise InputError(
                f"{self.period!r} holds only {listing(self.periods)}. Prediction needs "
                "at least three periods: one to learn from, one to choose the model "
                "and one to test it. Add periods, or score these with dea_sbm."
            )
        sizes = pd.Series(np.bincount(self._stages), self.periods)
        if len(thin := sizes[sizes < FEWEST_UNITS]):
            counts = listing(f"{size} in {name}" for name, size in thin.items())
            raise InputError(
                f"Each period needs at least {FEWEST_UNITS} units, and {self.unit!r} "
                f"has {counts}. Add units, or leave those periods out "
                "(in a study, with where)."
            )
        inputs = len(self.variables.inputs)
        if (ratios := inputs * (len(self.variables.names) - inputs)) > MOST_RATIOS:
            raise InputError(
                f"These inputs and outputs make {ratios:,} ratio features, and the "
                f"limit is {MOST_RATIOS}. Name fewer inputs or outputs."
            )
