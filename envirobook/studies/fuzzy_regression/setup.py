"""The study's checked data and settings, and the fits that every step needs."""

from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.special import betainc

from envirobook.studies import Study
from support import fuzzy_regression as fuzzy
from support.errors import InputError, listing, one_of
from support.evaluation.copies import related_rows
from support.evaluation.folds import group_numbers, stages
from support.fuzzy_regression import CoveringBand, FuzzyLinearRegression, Triangular
from support.fuzzy_regression.covering import check_share

Rows = np.ndarray | slice
Models = dict[str, FuzzyLinearRegression]
FEWEST_SITES, LONGEST_CYCLE = 5, 60


class Setup:
    """The checked table and settings, and any `new` rows to predict for.

    `order` numbers the periods if the table is `dated`, and else the file's rows. A
    `series` has one row a period. `sites` numbers the units if the table is `by_site`,
    and else the copies. Rows of one of the `groups` share a fold, but a test on later
    periods keeps its sites. `distinct` holds the places of the rows that are no copies,
    in order of time for a series. `cases` numbers those rows by site, if sites recur,
    as `shown_by` a column or a cycle. Least squares `misses` each row's centre and
    spread by so much. The covering band is built on the `covered` method.
    """

    def __init__(self, study: Study) -> None:
        given, table, period = study.given, study.table, study["period"]
        self.table, self.period, self.h, self.seed = table, period, given.h, given.seed
        self.method = one_of("method", given.method, list(fuzzy.METHODS))
        check_share("coverage", given.coverage)
        self.coverage = given.coverage
        self.X, self.observed = table[study["inputs"]], _outcome(study)
        self.crisp = not self.observed.spread.any()
        # With no ranges to imitate, the paper's method follows the extreme rows alone.
        plain = self.crisp and self.method == "shakouri_nadimi"
        self.covered = "diamond" if plain else self.method
        self.periods = table[period] if period else pd.Series(0, table.index)
        self.dated = self.periods.nunique() > 1
        self.order = stages(self.periods) if self.dated else np.arange(len(table))
        self.copies = copies = related_rows(table)
        names = table.get(study["unit"])
        self.by_site = names is not None and names.nunique() > 1
        self.sites = related_rows(table, names) if self.by_site else copies
        self.groups = groups = copies if self.dated else self.sites
        self.tested = fuzzy.hold_out(table, period, given.holdout, given.seed, groups)
        first = np.unique(copies, return_index=True)[1]
        self.series = self.dated and self.periods.iloc[first].is_unique
        self.distinct = first[self.order[first].argsort()] if self.series else first
        self.new = study.new_rows(given.new_data, ["inputs"])
        seen, line = self.observed, self.fit("diamond").predict_fuzzy(self.X)
        self.misses = np.array([seen.center - line.center, seen.spread - line.spread])
        self.shown_by, self.cases = study["unit"], self.sites[self.distinct]
        if not self.by_site:
            cells = study.others.replace("", None).iloc[self.distinct]
            self.shown_by, self.cases = _recurring(cells, self.misses[0, self.distinct])

    def fit(self, method: str, rows: Rows = slice(None)) -> FuzzyLinearRegression:
        """Fit one method to some of the rows."""
        known, model = self.observed[rows], FuzzyLinearRegression(method, self.h)
        return model.fit(self.X[rows], known.center, known.spread)

    def fit_others(self, own: FuzzyLinearRegression) -> Models:
        """Return the study's `own` model, and every other that has a solution."""
        models = {self.method: own}
        for name in [name for name in fuzzy.METHODS if name != self.method]:
            with suppress(InputError):  # only the Max problem can have none
                models[name] = self.fit(name)
        return models

    def cover(self, rows: Rows = slice(None)) -> CoveringBand:
        """Fit and calibrate a covering band on some of the rows."""
        known, model = self.observed[rows], FuzzyLinearRegression(self.covered, self.h)
        band = CoveringBand(model, self.coverage, self.seed)
        data = self.X[rows], known.center, known.spread
        return band.fit(*data, self.periods[rows], self.groups[rows])


def _outcome(study: Study) -> Triangular:
    named = [role for role in ("target", "spread", "low", "high") if study[role]]
    if named not in (["target"], ["target", "spread"], ["low", "high"]):
        remedy = "set target (with spread, if it has one), or else both low and high"
        raise InputError(f"Say what to predict: {remedy}. You set {listing(named)}.")
    as_fuzzy = Triangular.from_range if study["low"] else Triangular
    return as_fuzzy(*(study.table[study[role]] for role in named))


def _recurring(unused: pd.DataFrame, misses: np.ndarray) -> tuple:
    """Return what best shows that sites recur, and each row's site; or None for both.

    We try each unused column, and each length of cycle, as when sites are listed in
    turn. By an analysis of variance, its groups must share their `misses` beyond doubt.
    """
    rows, least, found = np.arange(len(misses)), 1e-4, (None, None)
    for name in [*unused, *range(FEWEST_SITES, LONGEST_CYCLE + 1)]:
        sites = group_numbers(unused[name]) if name in unused else rows % name
        sizes = np.bincount(sites)
        if (count := len(sizes)) >= FEWEST_SITES and np.median(sizes) >= 2:
            rest = misses - (np.bincount(sites, misses) / sizes)[sites]
            left = (rest @ rest + 1e-300) / (misses @ misses + 1e-300)
            chance = betainc((len(rows) - count) / 2, (count - 1) / 2, left)
            if chance < least:
                least, found = chance, (name, sites)
    return found
