"""The study's table and parameters, checked before any model is fitted."""

from envirobook.studies import Study
from envirobook.studies.dea_sbm.rescaled import refuse_rescaled
from support.dea.learning import GRIDS, MODELS, Panel, regressor
from support.errors import one_of


class Setup:
    """The scored panel, the search's settings, and any new rows."""

    limits = regressor  # whose caps on rows the report tells of

    def __init__(self, study: Study) -> None:
        given = study.given
        names = [one_of("models", x, list(MODELS)) for x in given.models or MODELS]
        self.models = list(dict.fromkeys(names))
        self.grid = one_of("grid", given.grid, GRIDS)
        self.panel = Panel(study.table, **study.roles, returns=given.returns)
        refuse_rescaled(study, self.panel.variables.names, len(self.panel.periods))
        self.folds = self.panel.choose_folds(given.folds)
        self.new_rows = study.new_rows(given.new_data, ["unit", *self.panel.roles])
        if self.new_rows is not None:
            self.panel.outside_range(self.new_rows)  # refuses what DEA cannot score
