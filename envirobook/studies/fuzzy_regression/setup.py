"""The study's checked data and settings, and the fits that every step needs."""

from contextlib import suppress

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from envirobook.studies import Study
from support import fuzzy_regression as fuzzy
from support.errors import InputError, listing, one_of
from support.evaluation.copies import related_rows
from support.evaluation.folds import stages
from support.evaluation.ranges import outside_range
from support.fuzzy_regression import CoveringBand, FuzzyLinearRegression, Triangular
from support.fuzzy_regression.covering import check_share

Rows = np.ndarray | slice
Models = dict[str, FuzzyLinearRegression]


class Setup:
    """The checked table and settings, and any `new` rows to predict for.

    `order` numbers the periods if the table is `dated`, and else the file's rows. A
    `series` has one row a period. `sites` numbers the units if the table is `by_site`,
    and else the copies. Rows of one of the `groups` share a fold, but a test on later
    periods keeps its sites. `distinct` holds the places of the rows that are no copies,
    in order of time for a series. `outside` marks new rows unlike any seen.
    """

    def __init__(self, study: Study) -> None:
        given, table, period = study.given, study.table, study["period"]
        self.table, self.period, self.h, self.seed = table, period, given.h, given.seed
        self.method = one_of("method", given.method, list(fuzzy.METHODS))
        check_share("coverage", given.coverage)
        self.coverage = given.coverage
        self.X, self.observed = table[study["inputs"]], _outcome(study)
        self.crisp = not self.observed.spread.any()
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
        if self.new is not None:
            self.outside = outside_range(self.X, self.new) | _odd_mix(self.X, self.new)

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
        known, model = self.observed[rows], FuzzyLinearRegression(self.method, self.h)
        band = CoveringBand(model, self.coverage, self.seed)
        data = self.X[rows], known.center, known.spread
        return band.fit(*data, self.periods[rows], self.groups[rows])


def inverse_gram(Z: np.ndarray) -> np.ndarray:
    """Return the inverse of Z'Z, which is vast along blends in which Z never varies."""
    return np.linalg.inv(Z.T @ Z + 1e-10 * len(Z) * np.eye(Z.shape[1]))


def _outcome(study: Study) -> Triangular:
    named = [role for role in ("target", "spread", "low", "high") if study[role]]
    if named not in (["target"], ["target", "spread"], ["low", "high"]):
        raise InputError(
            "Say what to predict: set target (with spread, if it has one), or else "
            f"both low and high. You set {listing(named) or 'none of these'}."
        )
    as_fuzzy = Triangular.from_range if study["low"] else Triangular
    return as_fuzzy(*(study.table[study[role]] for role in named))


def _odd_mix(known: pd.DataFrame, new: pd.DataFrame) -> np.ndarray:
    """Mark the new rows that lie twice as far from the middle as any known row.

    Distance is Mahalanobis's, so a row is far if it parts inputs that always moved
    together, though each be within its range.
    """
    Z = StandardScaler().fit(known).transform(pd.concat([known, new[known.columns]]))
    squares = (Z @ inverse_gram(Z[: len(known)]) * Z).sum(axis=1)
    return squares[len(known) :] > 2**2 * squares[: len(known)].max()
