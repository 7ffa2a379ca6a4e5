"""The steps of the forecasting study, from a checked table to typed findings."""

from support.fuzzy_rules.study.choice import BackTest
from support.fuzzy_rules.study.outlook import Outlook
from support.fuzzy_rules.study.setup import Explained, Setup, too_short

__all__ = ["BackTest", "Explained", "Outlook", "Setup", "too_short"]
