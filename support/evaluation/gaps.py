"""How far one method is ahead of another, and whether chance would explain it."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

FEWEST_CASES = 10  # resampling fewer cannot show how much they vary
Verdict = Literal["ahead", "behind", "unclear", "too few"]


class Gap(NamedTuple):
    """A lead with its 95% interval, and the independent cases that it rests on."""

    mean: float
    low: float
    high: float
    cases: int

    @property
    def verdict(self) -> Verdict:
        """Whether the first method is clearly ahead or behind."""
        if self.cases < FEWEST_CASES:
            return "too few"
        return "ahead" if self.low > 0 else "behind" if self.high < 0 else "unclear"


def gap(
    leads: ArrayLike,
    groups: ArrayLike | None = None,
    random_state: int | None = 0,
    draws: int = 2000,
) -> Gap:
    """Return the mean of each row's lead, which is positive where the first is better.

    Rows that share a value in `groups`, such as one country's years, are not
    independent, so they are drawn together.

    >>> gap([1, 2] * 10).verdict, gap([1, -1] * 10).verdict, gap([1, 2]).verdict
    ('ahead', 'unclear', 'too few')
    """
    values = np.asarray(leads, dtype=float)
    owners = np.arange(len(values)) if groups is None else np.asarray(groups)
    codes = pd.factorize(owners)[0]
    totals, sizes = np.bincount(codes, values), np.bincount(codes)
    return resampled_gap(
        lambda times: times @ totals / (times @ sizes), len(sizes), random_state, draws
    )


def resampled_gap(
    leads_of: Callable[[np.ndarray], np.ndarray],
    cases: int,
    random_state: int | None,
    draws: int,
) -> Gap:
    """Bootstrap any lead, given as a function of how many times each case is drawn.

    It is handed many draws at once, shaped (draws, cases), and gives a lead for each.
    """
    mean = float(leads_of(np.ones((1, cases)))[0])
    if cases < 2:
        return Gap(mean, np.nan, np.nan, cases)
    generator, leads = np.random.default_rng(random_state), []
    for block in np.array_split(range(draws), min(draws, 1 + draws * cases // 10**5)):
        picks = generator.integers(cases, size=(len(block), cases))
        picks += cases * np.arange(len(block))[:, None]
        times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
        leads += leads_of(times).tolist()
    # Plain percentiles are too narrow on few cases, so reach as far as Student's t.
    tail = ndtr(stdtrit(cases - 1, 0.025) * np.sqrt(cases / (cases - 1)))
    low, high = np.quantile(leads, [tail, 1 - tail])
    return Gap(mean, float(low), float(high), cases)
