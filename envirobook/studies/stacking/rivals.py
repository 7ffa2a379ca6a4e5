"""Simpler ways to put the cases in order, which the stack must beat to be advised."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from envirobook.studies.stacking.setup import Setup
from support.evaluation.folds import stages, stratified_sample
from support.stacking.learners import FOREST_ROWS
from support.stacking.preparation import Preparation


class Sort(NamedTuple):
    """A sort by one column's numbers times `sign`, or by its categories' `shares`."""

    column: str
    sign: int = 1
    shares: pd.Series | None = None

    def keys(self, rows: pd.DataFrame) -> pd.Series:
        """Return what to sort by, largest first. Blanks come last."""
        cells = rows[self.column]
        numbers = cells if self.shares is None else cells.map(self.shares)
        return (self.sign * numbers.astype(float)).fillna(-np.inf)


def rivals(setup: Setup) -> pd.DataFrame:
    """Score each tested row by each simple way, from the folds that test the stack."""
    job, rows = delayed(rival_scores), setup.features.iloc
    jobs = (job(setup, train, rows[held_out]) for train, held_out in setup.parts)
    scores = pd.concat(Parallel(n_jobs=-1)(jobs))
    if setup.period and setup.unit:
        scores["last"] = pd.concat(
            last_level(setup, past, setup.units.iloc[at]) for past, at in setup.later
        )
    return scores


def rival_scores(setup: Setup, train: np.ndarray, rows: pd.DataFrame) -> pd.DataFrame:
    """Score `rows` by a logistic regression and a sort, both learnt from `train`."""
    risky = setup.risky.iloc[train]
    some = train[stratified_sample(risky, FOREST_ROWS, setup.seed, least=1000)]
    X, y = setup.features.iloc[some], setup.risky.iloc[some]
    stands_for = (risky.value_counts() / y.value_counts()).to_dict()
    learner = LogisticRegression(class_weight=stands_for, max_iter=2000)
    chance = make_pipeline(Preparation(), learner).fit(X, y).predict_proba(rows)[:, 1]
    # Folds may choose different columns, so a row gets its place among those learnt.
    sort = best_sort(X, y)
    place = np.sort(sort.keys(X)).searchsorted(sort.keys(rows), side="right") / len(X)
    return pd.DataFrame({"regression": chance, "column": place}, rows.index)


def best_sort(table: pd.DataFrame, risky: pd.Series) -> Sort:
    """Return the sort in which the `risky` rows stand highest.

    Each half of the rows judges the sorts made from the other half. A column of many
    categories would otherwise win by remembering its rows.
    """
    first, heights = table.index.isin(table.sample(frac=0.5, random_state=0).index), []
    for half in (first, ~first):
        judged, sorts = table[~half], _sorts(table[half], risky[half])
        heights.append([sort.keys(judged).rank() @ risky[~half] for sort in sorts])
    return _sorts(table, risky)[np.sum(heights, axis=0).argmax()]


def last_level(setup: Setup, past: np.ndarray, units: pd.Series) -> pd.Series:
    """Give each of the `units` its last level in the rows `past`, or else the mean."""
    ranks = setup.labels.cat.codes.iloc[past]
    by_period = ranks.groupby([setup.units.iloc[past], stages(setup.periods)[past]])
    last = by_period.mean().groupby(level=0).last()
    return units.map(last).astype(float).fillna(ranks.mean())


def _sorts(table: pd.DataFrame, risky: pd.Series) -> list[Sort]:
    numbers = table.select_dtypes("number").columns
    sorts = [Sort(name, sign) for name in numbers for sign in (1, -1)]
    for name in table.columns.drop(numbers):
        # One average row joins each category, so that a lone case does not lead.
        each = risky.groupby(table[name])
        sorts.append(Sort(name, 1, (each.sum() + risky.mean()) / (each.size() + 1)))
    return sorts
