"""All that the study checks and settles before its slow steps."""

import numpy as np
import pandas as pd

from envirobook.studies import Study
from envirobook.studies.fuzzy_rules import plans
from envirobook.studies.labels import labels
from support.errors import InputError, one_of
from support.evaluation.folds import sample
from support.fuzzy_rules import BASELINES, MIN_HISTORY, Panel, Settings
from support.fuzzy_rules.forecasting import TESTED_PERIODS, checked, futures_of

MOST_SERIES = 300  # units times targets in the back-test, which bounds its files
FEWEST_UNITS = 5
LESSONS_UNIT = "Turkey"
TOO_SHORT = (
    f"No history can be tested. Give at least {MIN_HISTORY + 2} periods, up to the "
    f"latest: {MIN_HISTORY} to learn from, one to choose a method, and one to test it."
)


class Setup:
    """A panel, the rows to forecast, and the `candidates` that may forecast them.

    `focus` is the unit to explain, and `lead` the one in the headline. The back-test
    covers the `compared` units, and not the `others`.
    """

    def __init__(self, study: Study) -> None:
        given = study.given
        self.settings = Settings(
            given.n_labels, given.min_variance, given.merge, given.window
        )
        self.target, self.labels = study["targets"][0], labels(study)
        study.new_rows(given.new_data, ["unit", "period", "indicators"])
        self.planned = study.new is not None
        _leave_out_short_units(study)
        self.panel = panel = Panel(study.table, **study.roles)
        numbers = study.table[panel.indicators + panel.targets]
        self.statistics = numbers.agg(["max", "min", "mean", "std"]).T  # Table 1

        # What to forecast, and by which methods.
        asked = checked(panel, [given.method] if given.method else [])
        self.plan = study.new
        self.futures, _ = futures_of(panel, self.plan, asked)
        self.pasts = panel.pasts(np.inf, given.window)
        self.candidates = asked or BASELINES
        if self.planned and panel.indicators and not asked:
            self.candidates = plans.methods_for(self.pasts, self.futures)
        self.simple = self.candidates[0] in BASELINES

        # The units that the report speaks of.
        histories, last = panel.histories, panel.times.iloc[-1]
        units: list = list(histories)
        ends = {unit: rows.times[-1] for unit, rows in histories.items()}
        self.ended = [unit for unit in units if ends[unit] < last]
        self.gapped = [u for u, h in histories.items() if np.diff(h.times).max() > 1.5]
        self.furthest = max(f.times[-1] - ends[u] for u, f in self.futures.items())
        sizes = {u: (ends[u], histories[u].targets[-1, 0]) for u in self.futures}
        usual = max(sizes, key=sizes.__getitem__)
        if study.bundled and LESSONS_UNIT in sizes:
            usual = LESSONS_UNIT
        self.focus = one_of("focus", given.focus, units) if given.focus else usual
        self.lead = self.focus if self.focus in self.futures else usual

        # The units that the back-test covers.
        most = max(MOST_SERIES // len(panel.targets), FEWEST_UNITS)
        drawn = {units[at] for at in sample(len(units), most, given.seed)}
        drawn |= {self.focus, max(units, key=ends.__getitem__)}
        self.compared = [unit for unit in units if unit in drawn]
        self.others = [unit for unit in units if unit not in drawn]
        earlier = panel.times.tail(TESTED_PERIODS).iloc[:-1]
        testable = np.concatenate([histories[u].times[MIN_HISTORY:] for u in drawn])
        if not earlier.isin(testable).any():
            raise InputError(TOO_SHORT)


def _leave_out_short_units(study: Study) -> None:
    table, unit = study.table, study["unit"]
    owners = table[unit] if unit else pd.Series(0, table.index)
    lengths = owners.map(owners.value_counts())
    if lengths.max() < MIN_HISTORY + 2:
        raise InputError(TOO_SHORT)
    reason = f"their unit has fewer than {MIN_HISTORY + 1} periods"
    study.leave_out(table.index[lengths <= MIN_HISTORY], reason)
    if study.new is not None and unit:
        short = study.new[unit].isin(owners[lengths <= MIN_HISTORY])
        if rows := study.new.index[short].tolist():
            study.left_out.append({"rows": rows, "reason": f"in the plan, {reason}"})
            study.new = study.new.drop(rows)
