"""Every model under every design, beside the baselines, on a held-out period."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.base import clone

from support.dea.learning.designs import DESIGNS
from support.dea.learning.models import GRIDS, MODELS
from support.dea.learning.panel import Panel
from support.dea.learning.regressor import TunedRegressor, make_folds
from support.errors import one_of
from support.evaluation.folds import Fold
from support.scoring import Interval, mean_interval, regression_scores

Key = tuple[str, str]  # a model and a design
BASELINE = "baseline"  # the baselines' entry in place of a design
# Our own grids need no checking again for each of thousands of trees.
UNCHECKED = {"skip_parameter_validation": True, "assume_finite": True}


@dataclass(frozen=True)
class Comparison:
    """What `compare` found. Every table is labelled by model and design.

    Attributes
    ----------
    scores : DataFrame
        `r2`, `rmse` and `mae` in the test period (Eqs. 7 to 9), `validation_rmse`
        and the winning `settings`, with a row for each baseline too.
    predictions : DataFrame
        A row for each unit of the test period, and a column for each row of `scores`.
    actual : Series
        Those units' scores against their own period's frontier.
    chosen : tuple
        The model and design with the least validation RMSE.
    seconds : dict
        CPU time of all the `learning`, of the chosen model's `predicting`, and of
        the `exact` SBM baseline, the last two for the test period.
    """

    panel: Panel
    scores: pd.DataFrame
    predictions: pd.DataFrame
    actual: pd.Series
    chosen: Key
    seconds: dict[str, float]
    regressors: dict[Key, TunedRegressor]
    random_state: int | None

    @property
    def errors(self) -> pd.DataFrame:
        """Each prediction minus the actual score."""
        return self.predictions.sub(self.actual, axis=0)

    def gaps(self, baseline: str) -> pd.DataFrame:
        """Return each model's test MAE minus a baseline's, with a 95% interval."""
        sizes = self.errors.abs()
        extra = sizes[list(self.regressors)].sub(sizes[baseline, BASELINE], axis=0)
        return pd.DataFrame([self._interval(extra[x]) for x in extra], extra.columns)

    def design_gap(self, design: str, other: str) -> Interval:
        """Return one design's test MAE minus another's, averaged over the models."""
        sizes = self.errors.abs().T.groupby(level="design").mean()
        return self._interval(sizes.loc[design] - sizes.loc[other])

    def fold_errors(self, key: Key) -> pd.Series:
        """Return a model's cross-validated RMSE with folds by row, period and unit.

        The rows are those before the test period, and the settings stay as tuned.
        """
        rows = self.panel.before(self.panel.periods[-1])  # the table's first rows
        errors = {}
        for kind in ["row", "period", "unit"]:
            groups = self.panel.groups(kind, rows)
            folds = make_folds(rows.sum(), groups, self.random_state)
            errors[kind] = np.sqrt(np.mean(held_out(self, key, folds) ** 2))
        return pd.Series(errors)

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """Score new rows by the chosen model, refitted on all periods, and exactly.

        `exact` is the SBM against the latest frontier, above 1 where a row lies
        `beyond` it. `last_score` is the unit's latest score, blank for a new unit.
        `outside_range` is as in `Panel.outside_range`.
        """
        panel, design, latest = self.panel, self.chosen[1], self.panel.periods[-1]
        outside, exact = panel.outside_range(table), panel.exact(table, latest)
        everything = np.ones(len(panel.table), dtype=bool)
        regressor = panel.fit(clone(self.regressors[self.chosen]), design, everything)
        columns = {
            "predicted": panel.predict(regressor, design, table),
            "exact": exact,
            "beyond": exact > 1,
            "last_score": panel.last_scores(table, latest),
            "outside_range": outside,
        }
        return pd.DataFrame(columns)

    def _interval(self, differences: pd.Series) -> Interval:
        # Rounding noise between two equal predictions is no evidence for either.
        return mean_interval(differences.round(9), random_state=self.random_state)


def compare(
    panel: Panel,
    grid: str = "book",
    folds: str = "auto",
    models: Sequence[str] = tuple(MODELS),
    random_state: int | None = 0,
) -> Comparison:
    """Tune, validate and test each model under each design (sections 4.6 to 4.8).

    Settings are searched on all periods but the last two. The next period chooses
    among the tuned models. Each is then refitted with that period added, and
    predicts the last period, which has played no part until then. For actual scores y
    with mean ȳ, and predictions ŷ, the measures are those of Eqs. 7 to 9::

        R²   = 1 − Σ(ŷ − y)² / Σ(ȳ − y)²
        RMSE = √mean((ŷ − y)²)
        MAE  = mean(|ŷ − y|)

    Parameters
    ----------
    grid : {"quick", "book", "full"}
        How many settings to try.
    folds : {"auto", "period", "unit", "row"}
        What the search's folds keep together; see `Panel.choose_folds`.
    models : list of str
        Names in `MODELS`; by default all eleven.

    References
    ----------
    Zhang, Xiao and Niu (2022). DEA and machine learning for performance prediction.
    *Mathematics* 10(10), 1776, sections 4.5 to 4.8 and Fig. 2.
    """
    grid, folds = one_of("grid", grid, GRIDS), panel.choose_folds(folds)
    names = dict.fromkeys(one_of("models", name, list(MODELS)) for name in models)
    keys = list(product(names, DESIGNS))
    runs = Parallel(n_jobs=-1)(
        delayed(_run)(panel, TunedRegressor(model, grid, random_state), design, folds)
        for model, design in keys
    )
    trials = pd.DataFrame(runs, pd.MultiIndex.from_tuples(keys))

    validation, test = panel.periods[-2:]
    _, rehearsal = _judge(panel, validation, trials["validation"])
    predictions, scores = _judge(panel, test, trials["test"])
    scores["validation_rmse"] = rehearsal["rmse"]
    scores["settings"] = trials["settings"].reindex(scores.index, fill_value="")
    chosen = rehearsal["rmse"][keys].idxmin()

    start = process_time()
    panel.exact(panel.table[panel.during(test)], validation)
    seconds = {
        "exact": process_time() - start,
        "learning": trials["learning"].sum(),
        "predicting": trials["predicting"][chosen],
    }
    actual, regressors = panel.scores[panel.during(test)], dict(trials["regressor"])
    return Comparison(
        panel, scores, predictions, actual, chosen, seconds, regressors, random_state
    )


def _run(panel: Panel, regressor: TunedRegressor, design: str, folds: str) -> dict:
    """Tune one model under one design, and predict the last two periods."""
    validation, test = panel.periods[-2:]
    start = process_time()
    with config_context(**UNCHECKED):
        tuned = panel.fit(regressor, design, panel.before(validation), folds)
        final = panel.fit(tuned.settled(), design, panel.before(test))
    fitted = process_time()
    tested, checked = (panel.table[panel.during(at)] for at in (test, validation))
    return {
        "test": panel.predict(final, design, tested),
        "learning": fitted - start,
        "predicting": process_time() - fitted,
        "validation": panel.predict(tuned, design, checked),
        "regressor": tuned.settled(),
        "settings": ", ".join(f"{name} {at}" for name, at in tuned.settings_.items()),
    }


def _judge(panel: Panel, period: Any, guesses: pd.Series) -> tuple[pd.DataFrame, ...]:
    """Return a period's predictions, with those of the baselines, and their scores."""
    baselines = {(name, BASELINE): way for name, way in panel.baselines(period).items()}
    table = pd.DataFrame(dict(guesses) | baselines)
    table.columns.names = ["model", "design"]
    actual = panel.scores[panel.during(period)]
    rows = [regression_scores(actual, column) for _, column in table.items()]
    return table, pd.DataFrame(rows, table.columns)[["r2", "rmse", "mae"]]


def held_out(result: Comparison, key: Key, folds: list[Fold]) -> np.ndarray:
    """Refit a tuned model for each fold, and return its errors in the rows' order."""
    panel, regressor, design = result.panel, result.regressors[key], key[1]

    def errors(seen: np.ndarray, held: np.ndarray) -> pd.Series:
        marked = np.isin(np.arange(len(panel.table)), seen)
        with config_context(**UNCHECKED):
            fitted = panel.fit(clone(regressor), design, marked)
        predicted = panel.predict(fitted, design, panel.table.iloc[held])
        return predicted - panel.scores.iloc[held]

    parts = Parallel(n_jobs=-1)(delayed(errors)(*fold) for fold in folds)
    return np.concatenate(parts)[np.concatenate([held for _, held in folds]).argsort()]
