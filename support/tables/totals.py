"""Find rows that sum up other rows, by their labels and by their arithmetic."""

import re

import numpy as np
import pandas as pd

from support.tables.numbers import is_number
from support.tables.sums import ROUNDING, beyond_chance

WORD = (
    r"\b((sub|grand)?-?totals?|totale|totaal|average|avg|mean|sum|overall|\w*summe"
    r"|(ins)?gesamt|durchschnitt|mittelwert|moyenne|promedio)\b"
)
# "North total" and "Mean of South" say what they are.
SAYS_SO = re.compile(
    rf"{WORD}(\W*$| ?\()|^{WORD},? (of|for|all)\b|^(all|world|全[国省市])\W*$"
    r"|[合总小]\s*计$|平均值?$|均值$",
    re.IGNORECASE,
)
# "Total North" may be a total too, but "Total Reclaim, Inc" and "Max" may be names.
HINTS = re.compile(
    rf"{WORD}|^(median|(min|max)(imum|\.)?|std?\.? ?dev\.?|standard deviation)$",
    re.IGNORECASE,
)
FEW = 3  # more rows called Average than these and a fifth of all are rated, not means


def find_totals(
    labels: list[pd.Series], values: pd.DataFrame, period: pd.Series | None
) -> tuple[np.ndarray, np.ndarray]:
    """Mark the rows that are labelled as totals, and those whose numbers are such."""
    numbers = values.to_numpy(float)
    groups = [np.zeros(len(values), int)]
    groups += [] if period is None else [pd.factorize(period)[0]]
    named, hinted = (_labelled(labels, x, len(values)) for x in (SAYS_SO, HINTS))
    adds_up = _as_labelled(numbers, named | hinted, groups)
    # Hints count only if half of those rows add up, or are the largest in every column.
    if (hinted := hinted & ~named).any():
        largest = np.fmax.reduce(numbers[~named & ~hinted], initial=-np.inf)
        if (adds_up | ~(numbers < largest).any(axis=1))[hinted].mean() >= 0.5:
            named |= hinted
        else:
            adds_up = _as_labelled(numbers, named, groups)
    # Subtotals are of no use without names.
    has_names = not all(is_number(cell) for cells in labels for cell in cells)
    # Totals of subtotals show once the subtotals are set aside.
    while True:
        aside = named | adds_up
        for group in groups:
            adds_up |= beyond_chance(numbers, aside, group, has_names)
        if not (adds_up & ~aside).any():
            return named, adds_up


def _labelled(labels: list[pd.Series], form: re.Pattern[str], rows: int) -> np.ndarray:
    found = np.zeros(rows, bool)
    for cells in labels:
        words = list(filter(form.search, cells.unique()))
        # What every row says, as in a series for the world, marks none of them out.
        if words and not (said := cells.isin(words).to_numpy()).all():
            rating = words[0].lower() == "average" and said.sum() > FEW + len(said) / 5
            found |= said & (not rating)
    return found


def _as_labelled(
    numbers: np.ndarray, named: np.ndarray, groups: list[np.ndarray]
) -> np.ndarray:
    """Mark the named rows that sum up their group, or the block beside them."""
    parts = pd.DataFrame(np.where(named[:, None], np.nan, numbers))
    marks, filled = pd.Series(named), (~np.isnan(numbers)).sum(axis=1)
    found = np.zeros(len(named), bool)
    for group in groups if named.any() else []:
        before = marks[::-1].groupby(group[::-1]).cumsum()[::-1]
        for block in (group, before, marks.groupby(group).cumsum()):
            blocks = parts.groupby([group, np.asarray(block)])
            for how in ("sum", "mean", "median", "min", "max", "std"):
                agree = np.isclose(numbers, blocks.transform(how), ROUNDING, 0)
                found |= named & (agree.sum(axis=1) > filled / 2)
                if found[named].all():
                    return found
    return found
