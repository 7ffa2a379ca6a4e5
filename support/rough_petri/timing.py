"""How training and inference times grow with the rows (the paper's Fig. 5)."""

from collections.abc import Iterable
from functools import partial
from timeit import repeat, timeit

import pandas as pd
from sklearn.base import clone

from support.rough_petri.classifier import RoughPetriClassifier
from support.rough_petri.rules import first_match


def time_against_rows(
    model: RoughPetriClassifier, X: pd.DataFrame, y: pd.Series, sizes: Iterable[int]
) -> pd.DataFrame:
    """Return the seconds taken to learn from the first rows, and to classify them.

    The three ways to classify run the same rules on values already put in intervals.
    As in the paper, those are all the minimal rules that survive pruning.
    """
    times = {}
    for size in sizes:
        rows, fitted = X.iloc[:size], clone(model).set_params(max_rules=None)
        training = timeit(partial(fitted.fit, rows, y.iloc[:size]), number=1)
        rules, table = listed(fitted), fitted.decision_table(rows)
        fire = partial(fitted.net_.winner, fitted.markings(rows))
        each, at_once = (partial(f, rules, table) for f in (look_up_each, first_match))
        times[len(rows)] = {
            "training": training,
            "look-up, row by row": timeit(each, number=1),
            "look-up, all rows at once": min(repeat(at_once, number=1, repeat=3)),
            "net": min(repeat(fire, number=1, repeat=3)),
        }
    return pd.DataFrame(times).T.rename_axis("rows")


def listed(model: RoughPetriClassifier) -> pd.DataFrame:
    """Return the ``conditions`` of the rules of a model with ``max_rules=None``."""
    names = list(model.finder_.facts)
    tests = [{names[f.column]: f for f in facts} for facts, _ in model.card_.rules]
    return pd.DataFrame({"conditions": tests}, model.rules_.index)


def look_up_each(rules: pd.DataFrame, table: pd.DataFrame) -> list[int]:
    """Read down the rules for one row after another, as a person would."""
    numbered = [(n, tests.items()) for n, tests in rules["conditions"].items()]
    return [
        next((number for number, tests in numbered if tests <= row.items()), 0)
        for row in table.to_dict("records")
    ]
