"""Check the table and the parameters, and deal the folds, before any slow step."""

import numpy as np
import pandas as pd

from envirobook.studies import Study, leaks
from support.errors import InputError, listing
from support.evaluation.copies import related_rows
from support.evaluation.folds import dealt_folds, later_and_elsewhere
from support.levels import Levels, read_costs, read_levels
from support.rough_petri.folds import FOLDS
from support.rough_petri.indices import PARTS, IndexClassifier


class Setup:
    """The features `X`, the classes `y`, their folds, and any `new` rows."""

    def __init__(self, study: Study) -> None:
        given, table, period = study.given, study.table, study["period"]
        self.levels = _classes(table[study["target"]], given.levels, given.cuts)
        self.X = X = table[study["features"]]
        self.y = y = self.levels.labels.cat.rename_categories(str)
        self.costs = _costs(given.costs or ["auto"], y)
        self.max_intervals = _cap(given.max_intervals)
        leaks.refuse_ids(X, study.measured)
        self.groups = related_rows(X, leaks.sites_of(study, X, y), y)
        if (count := len(set(self.groups))) < FOLDS:
            raise InputError(
                f"Testing in {FOLDS} folds needs at least {FOLDS} separate rows or "
                f"sites, and there are {count}. Add more, or set unit otherwise."
            )
        self.folds = dealt_folds(y, self.groups, FOLDS, given.seed)
        if period:
            years = table[period]
            self.folds = later_and_elsewhere(years, self.groups, FOLDS, given.seed)
        self.index_columns = {m: study[m] for m in PARTS["TLI"] if study[m] in X}
        IndexClassifier(self.index_columns, "TLI", given.nutrient_unit).fit(X, y)
        self.keys = table[[name for name in (study["unit"], period) if name]]
        self.nutrient_unit = given.nutrient_unit
        self.new = study.new_rows(given.new_data, ["unit", "features"])


def _classes(target: pd.Series, levels: list | None, cuts: list | None) -> Levels:
    """Return the target as categories, cutting it if it is a measurement."""
    most = int(np.clip(len(target) // 4, 10, 50))
    whole = target.dtype.kind in "iuf" and not (target % 1).any()
    if whole and not (levels or cuts) and 1 < target.nunique() <= most:
        return Levels(target.astype(pd.CategoricalDtype(ordered=True)), "size", [])
    found = read_levels(target, levels, cuts)
    if (count := found.labels.nunique()) > most:
        raise InputError(
            f"Column {target.name!r} must hold from 2 to {most} classes, and holds "
            f"{count:,}. Name another target, or group its values."
        )
    return found


def _costs(costs: list, y: pd.Series) -> str | list[float]:
    if costs in (["auto"], ["equal"]):
        return costs[0]
    if not y.cat.ordered:
        raise InputError(
            f"costs goes by the order of the classes, and {y.name!r} has none. Set "
            f"levels to {listing(y.cat.categories, 50)}, in the order of your costs."
        )
    return read_costs(costs, y.cat.categories).tolist()


def _cap(max_intervals: str | None) -> str | int | None:
    text = str(max_intervals or None).strip().casefold()
    if not text.isdecimal() and text not in ("auto", "none"):
        raise InputError(
            f"max_intervals must be auto, a whole number or None, not {text!r}."
        )
    return int(text) if text.isdecimal() else {"auto": "auto", "none": None}[text]
