"""One unit's level rules, opened up for the report."""

import pandas as pd

from envirobook.studies.fuzzy_rules.setup import Setup
from support.fuzzy_rules import FRBSRegressor


class Explained:
    """The paper's model of the focus unit's first target, less its last `period`."""

    def __init__(self, setup: Setup) -> None:
        panel, given = setup.panel, setup.settings
        rows = panel.histories[setup.focus][-given.window - 1 :]
        periods = panel.periods_at(rows.times)
        names = [setup.labels[name].name for name in panel.indicators]
        X = pd.DataFrame(rows.indicators, periods, names)
        y = pd.Series(rows.targets[:, 0], periods, name=setup.labels[setup.target].name)
        self.model = FRBSRegressor(given.n_labels, given.min_variance, given.merge)
        scores = self.model.fit(X[:-1], y[:-1]).scores(X).iloc[:, 0]
        self.scores, self.new_score = scores[:-1], scores.iloc[-1]
        self.period, self.actual = periods[-1], y.iloc[-1]
        self.answer = self.model.predict_table(X[-1:]).iloc[0]
        self.reasons = self.model.explain(X[-1:])
