"""All that the fuzzy regression study found, and the tables that it saves."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from envirobook.studies.fuzzy_regression.doubts import ErrorTrend
from envirobook.studies.fuzzy_regression.links import odd_mix
from envirobook.studies.fuzzy_regression.setup import Models, Setup
from envirobook.studies.fuzzy_regression.unseen import COVERING, BandTrial
from support.evaluation.ranges import outside_range
from support.fuzzy_regression import CoveringBand, FuzzyLinearRegression

FITTED = [f"predicted_{part}" for part in ("center", "spread", "low", "high")]


@dataclass(frozen=True)
class Facts:
    """The results of the study's steps."""

    setup: Setup
    models: Models
    relation: pd.DataFrame
    hinges: pd.DataFrame
    suspect: bool
    comparison: pd.DataFrame
    covering: CoveringBand
    trial: BandTrial | None
    trend: ErrorTrend
    ahead: pd.DataFrame | None

    @property
    def dependable(self) -> bool:
        """Whether to plan with the covering band: it exists, and nothing belies it."""
        short = self.trial is not None and self.trial.short
        broken = short or self.trend.drift or self.trend.grow
        return bool(np.isfinite(self.covering.margin_) and not broken)

    @property
    def poor_center(self) -> bool:
        """Whether the centre misses by half as much again as least squares does."""
        miss, size = self.comparison["mae"], np.abs(self.setup.observed.center).max()
        return miss[self.setup.covered] > 1.5 * miss["diamond"] + 1e-9 * size

    @property
    def try_diamond(self) -> bool:
        """Whether to advise a band round the centres of least squares."""
        beaten = self.poor_center or bool(self.trial and self.trial.lead == "behind")
        return beaten and self.setup.covered not in ["diamond", "kim_bishu"]

    @property
    def supposed(self) -> pd.DataFrame:
        """One row to plan for: a series' next period at its mean pace, or medians."""
        X = self.setup.X.iloc[self.setup.distinct]
        usual = X.iloc[-1] + X.diff().mean() if self.setup.series else X.median()
        return usual.to_frame().T

    @property
    def settings(self) -> dict[str, Any]:
        setup, h = self.setup, round(self.models[self.setup.method].h_, 4)
        by_time = setup.periods[~setup.tested].nunique() > 1
        return {"method": setup.method, "h": h, "seed": None if by_time else setup.seed}

    @property
    def outcomes(self) -> dict[str, str]:
        method, trial, margin = self.setup.method, self.trial, self.covering.margin_
        own = self.comparison.loc[method]
        found = {
            "Mean width before any margin": f"{own['width']:,.4g}",
            "Mean miss of the fitted centre": f"{own['mae']:,.4g}",
            "Safety margin on each side": f"{margin:,.4g}",
        }
        for name, called in [(method, "fitted"), (COVERING, "advised")]:
            if trial and name in trial.bands:
                held = f"{trial.scores.at[name, 'ranges_inside']:.0%}"
                found[f"Test rows inside the {called} range"] = held
        return found

    @property
    def by_row(self) -> pd.Series:
        X = self.setup.X if self.setup.new is None else self.setup.new
        label = f"Each {'' if self.setup.new is None else 'new '}row's predicted middle"
        centers = self.covering.model_.predict(X)
        return pd.Series(centers, "row " + X.index.astype(str), name=label)

    def tables(self) -> dict[str, Any]:
        """Return the result tables."""
        setup, terms = self.setup, {k: m.coefficients() for k, m in self.models.items()}
        fitted = _fitted(self.models[setup.method], setup.X)
        found = {
            "coefficients": pd.concat(terms, names=["method"]).reset_index(),
            "comparison": self.comparison,
            "predictions": pd.concat([setup.table, fitted], axis=1),
            "hinges": self.hinges,
        }
        if self.trial:
            found["holdout"] = self.trial.scores
        if self.ahead is not None:
            found["new_predictions"] = pd.concat([setup.new, self.ahead], axis=1)
        return found


def predict(setup: Setup, models: Models, band: CoveringBand) -> pd.DataFrame | None:
    """Return both bands for the new rows, if there are any."""
    if setup.new is None:
        return None
    outside = outside_range(setup.X, setup.new) | odd_mix(setup.X, setup.new)
    ahead = _fitted(models[setup.method], setup.new).assign(extrapolated=outside)
    ahead[["covering_low", "covering_high"]] = band.predict_interval(setup.new)
    return ahead.assign(outside_range=outside)


def _fitted(model: FuzzyLinearRegression, X: pd.DataFrame) -> pd.DataFrame:
    band = model.predict_fuzzy(X)
    return pd.DataFrame(np.c_[band.center, band.spread, *band.cut(0)], X.index, FITTED)
