"""Every unit's components and rules, as two tables."""

from itertools import zip_longest

import numpy as np
import pandas as pd

from support.errors import InputError, one_of
from support.fuzzy_rules.components import EIGEN_COLUMNS, component_names, eigen_columns
from support.fuzzy_rules.forecasting import PAPER, TOO_SHORT, checked
from support.fuzzy_rules.methods import RULE_METHODS, growth, pooled_growth
from support.fuzzy_rules.model import RuleModel, Settings
from support.fuzzy_rules.panel import Panel

COMPONENT_COLUMNS = ["unit", "method", "component", *EIGEN_COLUMNS]
RULE_COLUMNS = ["unit", "method", "target", "rule", "sentence", "weight", "value"]


def describe(
    panel: Panel, settings: Settings = PAPER, method: str = "level rules"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the eigen tables and the rules that predict the panel's last period.

    Both tables start with `unit` and `method`. A kept component's row also holds its
    loadings. The `value` of a growth rule is a growth rate per period.
    """
    (method,) = checked(panel, [one_of("method", method, RULE_METHODS)])
    if not (pasts := panel.pasts(panel.times.iloc[-1], settings.window)):
        raise InputError(TOO_SHORT)
    if method == "level rules":
        learnt = {unit: (past.indicators, past.targets) for unit, past in pasts.items()}
    elif method == "growth rules":
        learnt = {unit: growth(past) for unit, past in pasts.items()}
    else:
        X, Y, settings = pooled_growth(pasts.values(), settings)
        learnt = {"all units": (X, Y)}
    prefix = "" if method == "level rules" else "growth of "
    inputs = [f"{prefix}{name}" for name in panel.indicators]
    eigen_rows, rule_rows = [], []
    for unit, (X, Y) in learnt.items():
        models = [RuleModel(X, y, settings) for y in Y.T]
        if pca := models[0].components:  # It is the same for every target.
            names = component_names(len(pca.eigenvalues))
            inputs = names[: pca.U.shape[1]]
            columns = eigen_columns(pca.eigenvalues, pca.min_variance)
            # A component that was not kept has blank loadings.
            rows = zip_longest(names, *columns, *pca.U, fillvalue=np.nan)
            eigen_rows += [(unit, method, *row) for row in rows]
        for target, model, y in zip(panel.targets, models, Y.T, strict=True):
            sentences = model.sentences(inputs, f"{prefix}{target}")
            each = zip(sentences, model.weights[model.kept], y[model.kept], strict=True)
            for number, rule in enumerate(each, start=1):
                rule_rows.append((unit, method, target, f"R{number}", *rule))
    loadings = [f"loading of {name}" for name in panel.indicators]
    eigenvalues = pd.DataFrame(eigen_rows, columns=[*COMPONENT_COLUMNS, *loadings])
    return eigenvalues, pd.DataFrame(rule_rows, columns=RULE_COLUMNS)
