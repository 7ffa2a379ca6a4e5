"""Find rows that sum up other rows, by their labels and by their arithmetic."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

LABEL = re.compile(
    r"\b((sub|grand)?-?totals?|totale|totaal|average|avg|median|\w*summe|(ins)?gesamt"
    r"|durchschnitt|mittelwert|moyenne|promedio)\b|\b(mean|sum|overall)\W*$"
    r"|^(sum|mean) (of|for)\b|^(all|world|全[国省市])\W*$"
    r"|^(min|max)(imum|\.)?$|^(std?\.? ?dev\.?|standard deviation)$"
    r"|[合总小]\s*计$|平均值?$|均值$",
    re.IGNORECASE,
)
ROUNDING = 0.005  # how far a printed total may lie from the sum of its parts
CHANCE = 0.002  # how often we accept to ask about a table that has no total
MOST_COLUMNS = 8
LENGTHS = np.arange(2, 13)[:, None]  # rows in a block whose mean has no label

# Some rows, the sum of the rows that each may stand for, how many those are, and
# a weight for how many such guesses could match by accident.
Guess = tuple[np.ndarray, np.ndarray, np.ndarray, float]


def find_totals(
    labels: list[pd.Series], values: pd.DataFrame, period: pd.Series | None
) -> tuple[np.ndarray, np.ndarray]:
    """Mark the rows that are labelled as totals, and those whose numbers are such."""
    named, adds_up = np.zeros((2, len(values)), bool)
    for cells in labels:
        words = [cell for cell in cells.unique() if LABEL.search(cell)]
        # What every row says, as in a series for the world, marks none of them out.
        if words and not (said := cells.isin(words).to_numpy()).all():
            named |= said
    groups = [np.zeros(len(values), int)]
    groups += [] if period is None else [pd.factorize(period)[0]]
    numbers = values.to_numpy(float)
    if named.any():
        adds_up[named] = _as_labelled(numbers, named, groups)
    varied = np.array([len(set(x[~np.isnan(x)])) for x in numbers[:1000].T])
    best = np.argsort(-varied, kind="stable")[:MOST_COLUMNS]
    numbers = np.nan_to_num(numbers[:, best[varied[best] > 2]], posinf=0, neginf=0)
    # Totals of subtotals show once the subtotals are set aside.
    while numbers.shape[1] > 1:
        aside = named | adds_up
        found = np.any([_beyond_chance(numbers, aside, x) for x in groups], axis=0)
        adds_up |= found
        if not (found & ~aside).any():
            break
    return named, adds_up


def _as_labelled(
    numbers: np.ndarray, named: np.ndarray, groups: list[np.ndarray]
) -> np.ndarray:
    """Say of each named row whether it sums up its group, or the block beside it."""
    parts = pd.DataFrame(np.where(named[:, None], np.nan, numbers))
    totals, marks = numbers[named], pd.Series(named)
    found, filled = np.zeros(len(totals), bool), (~np.isnan(totals)).sum(1)
    for group in groups:
        before = marks[::-1].groupby(group[::-1]).cumsum()[::-1]
        for block in (group, before, marks.groupby(group).cumsum()):
            blocks = parts.groupby(group * (len(group) + 1) + np.asarray(block))
            for how in ("sum", "mean", "median", "min", "max", "std"):
                expected = blocks.transform(how).to_numpy(float)[named]
                found |= np.isclose(totals, expected, ROUNDING, 0).sum(1) * 2 > filled
                if found.all():
                    return found
    return found


def _beyond_chance(
    numbers: np.ndarray, aside: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """Mark the rows that match a sum or mean of others too closely for an accident."""
    order = np.argsort(group, kind="stable")
    own, counted = numbers[order], ~aside[order]
    step, spread = _grain(own[:: len(own) // 1000 + 1])
    large = np.sqrt((own**2).mean(0)) + step
    accidents = np.full(len(own), np.inf)
    guesses = _guesses(own, counted, group[order], step)
    for rows, sums, count, tries in (guess for guess in guesses if len(guess[0])):
        size, miss = abs(own[rows]), abs(own[rows] - sums)
        close = (miss <= ROUNDING * size + step * (count[:, None] > 2)) & (size > 0)
        # A column that changes little from row to row matches too easily to count.
        jump = abs(own[rows] - own[(rows + [[1], [-1]]) % len(own)]).min(0)
        scale = np.minimum.reduce([size, 5 * jump, spread * (size / large).clip(max=1)])
        chance = np.where(close, (2 * miss + step) / (scale + step), 1).clip(max=1)
        enough = close.sum(1) >= 0.6 * ((size > 0) | (sums != 0)).sum(1)
        # Among many guesses, columns that are in proportion count as one.
        enough &= (chance < 0.3).sum(1) > (tries > 1)
        # A long table has many blocks that match in some choice of its columns.
        choices = 3.0 ** ((size > 0) & ~close).sum(1) if len(own) > 1000 else 1
        accident = chance.prod(1) * choices * tries
        np.minimum.at(accidents, rows[enough], accident[enough])
    # Several rows that could each be an accident are together none.
    likely = accidents < 0.1
    found = np.zeros(len(own), bool)
    found[order] = likely & (accidents[likely].prod() < CHANCE)
    return found


def _grain(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's step of rounding, and its spread given those before it."""
    unit = 10 ** (np.ceil(np.log10(abs(numbers).max(0) + 1e-300)) - 12)
    step = np.maximum(np.gcd.reduce((numbers / unit).round().astype(int)), 1) * unit
    spread = np.zeros(len(step))
    left = abs(np.linalg.qr(numbers - numbers.mean(0)).R.diagonal())
    spread[: len(left)] = 3 * left / np.sqrt(len(numbers))
    return step, spread


def _guesses(
    own: np.ndarray, counted: np.ndarray, group: np.ndarray, step: np.ndarray
) -> Iterator[Guess]:
    """Pair rows with the rest of their group, and with the blocks above and below."""
    n, parts = len(own), own * counted[:, None]
    sums = np.vstack([0 * step, parts.cumsum(0)])
    counts, every = np.append(0, counted.cumsum()), np.arange(n)
    start, end = (np.searchsorted(group, group, side) for side in ("left", "right"))
    others = counts[end] - counts[start] - counted

    def near(rows: np.ndarray, expected: np.ndarray, at: int) -> np.ndarray:
        value = own[rows, at]
        return abs(value - expected) <= ROUNDING * abs(value) + step[at]

    for at in range(min(3, len(step))):
        value, running = own[:, at], sums[:, at]
        rest, whole = running[end] - running[start] - parts[:, at], np.ones(n)
        for divisor, tries in [(whole, (group[-1] + 1) / 10), (others.clip(1), 10 * n)]:
            rows = every[near(every, rest / divisor, at) & (others > 2)]
            total = sums[end[rows]] - sums[start[rows]] - parts[rows]
            yield rows, total / divisor[rows, None], others[rows], tries
        if value.min() < 0:
            continue
        # Subtotals gathered at the top or the foot hold half of their group's sum.
        cut = _nearest(running, (running[start] + running[end]) / 2)
        foot = end - cut < cut - start
        low, high = np.where(foot, cut, start), np.where(foot, end, cut)
        few = (high - low > 1) & (high - low <= (end - start) / 3)
        rows = every[few & (low <= every) & (every < high)]
        if len(rows) <= 1000:
            gap = sums[end[rows]] - sums[start[rows]]
            gap -= 2 * (sums[high[rows]] - sums[low[rows]])
            yield rows, own[rows] + gap, others[rows], 10 * (group[-1] + 1)
        above = _nearest(running, running[:-1] - value)
        below = _nearest(running, running[1:] + value)
        blocks = [(above, every, False), (every + 1, below, False)]
        if n <= 2000:
            blocks += [(every - LENGTHS, every, True)]
            blocks += [(every + 1, every + 1 + LENGTHS, True)]
        for low, high, mean in blocks:
            inside = (low >= start) & (high <= end) & (high - low > 1)
            rows, low, high = (x[inside] for x in np.broadcast_arrays(every, low, high))
            count = counts[high] - counts[low]
            divisor = count.clip(1) if mean else np.ones(len(rows))
            fits = near(rows, (running[high] - running[low]) / divisor, at)
            # A row that repeats another, with next to nothing between, is no total.
            copies = near(rows, value[low], at) | near(rows, value[high - 1], at)
            fits &= (count > 1) & ~copies
            total = (sums[high[fits]] - sums[low[fits]]) / divisor[fits, None]
            yield rows[fits], total, count[fits], n * (200 if mean else 10)


def _nearest(rising: np.ndarray, targets: np.ndarray) -> np.ndarray:
    after = np.searchsorted(rising, targets).clip(1, len(rising) - 1)
    return after - (targets - rising[after - 1] < rising[after] - targets)
