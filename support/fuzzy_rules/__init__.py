"""Fuzzy rules on principal components (FRBS-FE), and forecasts for a panel.

Equation numbers refer to *Fuzzy rule based system with feature extraction for
environmental governance cost prediction*, doi:10.3233/JIFS-182628.
"""

from support.fuzzy_rules.components import eigen_table
from support.fuzzy_rules.description import describe
from support.fuzzy_rules.evaluation import choose, gain, losses, score_table, year_tests
from support.fuzzy_rules.forecasting import backtest, forecast, leave_one_out
from support.fuzzy_rules.grey import grey_model
from support.fuzzy_rules.labels import Labels
from support.fuzzy_rules.methods import BASELINES, METHODS, RULE_METHODS
from support.fuzzy_rules.model import MIN_HISTORY, Settings
from support.fuzzy_rules.panel import Panel
from support.fuzzy_rules.regressor import FRBSRegressor
from support.fuzzy_rules.rules import RuleBase

__all__ = [
    "BASELINES",
    "METHODS",
    "MIN_HISTORY",
    "RULE_METHODS",
    "FRBSRegressor",
    "Labels",
    "Panel",
    "RuleBase",
    "Settings",
    "backtest",
    "choose",
    "describe",
    "eigen_table",
    "forecast",
    "gain",
    "grey_model",
    "leave_one_out",
    "losses",
    "score_table",
    "year_tests",
]
