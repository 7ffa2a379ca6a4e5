"""The study's table and settings, checked before any slow step."""

from typing import Any

import pandas as pd

from envirobook.studies import Study
from envirobook.studies.leaks import refuse_ids, sites_of
from support import datasets
from support.errors import InputError, listing
from support.evaluation.copies import related_rows
from support.evaluation.folds import later_folds
from support.evaluation.ranges import outside_range
from support.levels import ordered_classes, read_costs, read_levels
from support.stacking.ensemble import RiskEnsemble
from support.stacking.folds import learnable, level_folds, too_few
from support.stacking.learners import FOREST_ROWS, SAMPLE_ROWS
from support.stacking.preparation import MOST_CATEGORIES, Preparation

WIDE = 25  # SHAP costs more with each feature, so past this many we do less


class Setup:
    """The opened `study`, its features and levels, and any `new` rows to rank."""

    # The limits that the report quotes.
    sample_rows, forest_rows = SAMPLE_ROWS, FOREST_ROWS
    most_categories, wide = MOST_CATEGORIES, WIDE

    def __init__(self, study: Study) -> None:
        table, given = study.table, study.given
        self.study, self.seed = study, given.seed
        self.unit, self.period = study["unit"], study["period"]
        self.features, self.periods = table[study["features"]], table.get(self.period)
        self._check_settings(given)
        self._read_levels(table[study["target"]], given)
        costs = given.costs or "auto"
        read_costs(costs, self.labels.cat.categories)
        self.ensemble = RiskEnsemble(costs=costs, search=given.search)
        self.ensemble.set_params(random_state=self.seed)
        refuse_ids(self.features, study.measured)
        self.units = sites_of(study, self.features, self.labels)
        # This describes the table and finds its faults. Each fold fits its own.
        self.preparation = Preparation().fit(self.features)
        used = self.features.drop(columns=self.preparation.dropped_)
        self.numbers = used.loc[:, used.nunique() > 1].select_dtypes("number")
        self.new = study.new_rows(given.new_data, ["unit", "features"])
        if self.new is not None:
            self.outside = outside_range(used, self.new)
        self._check_folds(given.folds)

    @property
    def test(self) -> dict[str, Any]:
        """The arguments that give every step the same rows and folds."""
        rows = {"table": self.features, "labels": self.labels, "units": self.units}
        how = {"folds": self.study.given.folds, "random_state": self.seed}
        return rows | how | {"periods": self.periods}

    @property
    def grouping(self) -> dict[str, str] | None:
        """Each feature's group, if they have groups."""
        if groups := self.study.given.groups:
            return dict(zip(self.features, groups, strict=True))
        ours = datasets.load("papers/stacking_our_features").set_index("indicator")
        known = self.study.bundled and set(self.features) <= set(ours.index)
        return ours["risk_feature"].to_dict() if known else None

    def _check_settings(self, given: Any) -> None:
        if given.folds < 2 or min(given.search, given.explained) < 1:
            raise InputError(
                "Set folds to 2 or more, and search and explained to 1 or more."
            )
        if given.groups and len(given.groups) != self.features.shape[1]:
            raise InputError(
                f"Give one name in groups for each of the {self.features.shape[1]} "
                f"features, in the same order. It has {len(given.groups)}."
            )

    def _read_levels(self, target: pd.Series, given: Any) -> None:
        self.levels = read_levels(target, given.levels, given.cuts)
        self.labels = ordered_classes(self.levels.labels, None)
        names = self.labels.cat.categories
        self.riskiest, self.risky = names[-1], self.labels == names[-1]
        if not self.levels.worst_known:
            raise InputError(
                f"Only you can say which value of {target.name!r} is the riskiest. Set "
                f"levels to {listing(names, 10)}, in order from the safest to the "
                f"riskiest. So put {names[-1]} last if it is bad, and first if good."
            )

    def _check_folds(self, count: int) -> None:
        labels = self.labels
        groups = related_rows(self.features, self.units, labels)
        self.parts = level_folds(labels, groups, count, self.seed, self.periods)
        if not all(learnable(labels, groups, train) for train, _ in self.parts):
            raise too_few(labels)
        if not any(self.risky.iloc[held_out].any() for _, held_out in self.parts):
            raise InputError(
                f"The later periods hold no row at the top level of {labels.name!r}, "
                "so a list cannot be tested on them. Add rows, or leave period unset."
            )
        # Each stretch of later periods has a number from 1. All other rows have 0.
        self.stretch = pd.Series(0, labels.index)
        self.later = later_folds(self.periods, count) if self.period else []
        for number, (_, rows) in enumerate(self.later, 1):
            self.stretch.iloc[rows] = number
