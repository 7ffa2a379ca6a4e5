"""The steps of the fuzzy regression study, from a checked table to typed findings."""

from support.fuzzy_regression.study.doubts import hinges, relation, trend
from support.fuzzy_regression.study.facts import Facts, predict
from support.fuzzy_regression.study.setup import Setup
from support.fuzzy_regression.study.unseen import trial

__all__ = ["Facts", "Setup", "hinges", "predict", "relation", "trend", "trial"]
