"""A classifier's target as classes in order, from their names or from a score."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from support.errors import InputError, listing, one_of

Names = Sequence[Any] | None
Cuts = Sequence[float] | None
PAPER_LEVELS = ["low", "medium", "higher", "high"]
MOST_LEVELS = 10
# Equal intervals that leave a level fewer rows than this give nothing to learn from.
FEWEST_IN_INTERVAL = 10
# Names whose order needs no stating. The names of a target must all be on one ladder.
AMOUNTS = (
    "none, no, negligible, very low, low, moderate, medium, higher, high, very high, "
    "severe, extreme, critical"
)
ANSWERS = "no, n, false, f, absent, negative, yes, y, true, t, present, positive"
JUDGEMENTS = [
    "oligo, oligotrophic, meso, mesotrophic, eu, eutrophic, hyper, hypereutrophic",
    "excellent, very good, good, fair, moderate, poor, very poor, bad",
    "pass, passed, safe, ok, compliant, fail, failed, unsafe, non-compliant",
]
# "High" is the bad end of a risk, but the good end of a quality.
HARM = re.compile(r"(?<![a-z])(risk|hazard|danger|severe|severity)(?![a-z])")
# Each basis for an order, and the same in words.
RULES = {
    "stated": "as stated",
    "size": "assuming that a larger number means more risk",
    "names": "going by their names",
    "amounts": "going by their names",
    "count": "going by how common they are, since their names do not rank them",
    "cuts": "cutting the score at {}",
    "intervals": "cutting the score's range into equal intervals at {}",
    "shares": "cutting the score into levels of about equal size at {}",
}


class Levels(NamedTuple):
    """A target as categories, the `basis` of their order, and any `cuts` of a score."""

    labels: pd.Series
    basis: str
    cuts: list[float]

    @property
    def rule(self) -> str:
        """Where the order came from, in words."""
        return RULES[self.basis].format(listing(f"{cut:.4g}" for cut in self.cuts))

    @property
    def worst_known(self) -> bool:
        """Whether the last level is the bad one. A yes or a 1 may be good or bad."""
        return self.basis not in ("size", "amounts", "count")


def read_levels(target: pd.Series, levels: Names = None, cuts: Cuts = None) -> Levels:
    """Return a study's target as categories, ordered only where the order is known.

    As `risk_levels`, with two differences. Any number of plain classes is accepted,
    and ``labels.cat.ordered`` is False for them. A score too skewed for equal intervals
    is cut into levels of about equal size.

    >>> found = read_levels(pd.Series(["yes", "no", "yes"]))
    >>> found.labels.cat.categories.tolist(), found.worst_known
    (['no', 'yes'], False)
    """
    found = _read(target, levels, cuts)
    asked, sizes = len(found.cuts) + 1, found.labels.value_counts()
    if found.basis != "intervals" or (sizes >= FEWEST_IN_INTERVAL).sum() == asked:
        return found
    edges = _equal_shares(target.to_numpy(dtype=float), asked)
    if levels and len(edges) + 1 < asked:
        raise InputError(
            f"{target.name!r} has too many equal values for {asked} levels. Name "
            f"{len(edges) + 1} in levels, or set cuts, as in {listing(edges)}."
        )
    return _cut(target, levels, edges)._replace(basis="shares")


def risk_levels(
    target: pd.Series, levels: Names = None, cuts: Cuts = None
) -> pd.Series:
    """Return a target as ordered levels, from the safest to the riskiest.

    Parameters
    ----------
    target : Series of shape (rows,)
        Class names, or a score. Numbers are a score if they have fractions or take
        more than ten values, or if `cuts` is given.
    levels : list, optional
        Names from safest to riskiest. Without them, numbers rise with risk, words
        such as "low" and "high" or "no" and "yes" take their usual order, and other
        names run from the commonest to the rarest.
    cuts : list of float, optional
        The scores at which each level after the first begins. Without them, the
        score's range is cut into equal intervals (the paper's section 3.1).

    Returns
    -------
    Series
        Ordered categories, all of which occur. ``attrs["rule"]`` says in words
        where the order came from.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.stacking import risk_levels
    >>> risk_levels(pd.Series([0.0, 2.4, 2.5, 7.0, 10.0])).tolist()
    ['low', 'low', 'medium', 'higher', 'high']
    """
    found = _read(target, levels, cuts)
    labels = ordered_classes(found.labels, None)
    labels.attrs = {"rule": found.rule}  # for the caller; nothing here reads it
    return labels


def ordered_classes(target: pd.Series, levels: Names) -> pd.Series:
    """Do as `risk_levels` does for a target that holds classes."""
    labels = _classes(target, levels).labels
    if len(found := labels.cat.categories) > MOST_LEVELS:
        raise InputError(
            f"The target has {len(found):,} classes ({listing(found)}). Choose a "
            f"column with 2 to {MOST_LEVELS} risk levels, or a score."
        )
    return labels.cat.as_ordered()


def read_costs(
    costs: str | Sequence[float], levels: np.ndarray | pd.Index
) -> np.ndarray:
    """Return the stated cost of missing each level, or ones if none is stated."""
    if isinstance(costs, str):
        one_of("costs", costs, ["auto", "equal"])
        return np.ones(len(levels))
    numbers = pd.to_numeric(np.asarray(costs), errors="coerce")
    if len(numbers) != len(levels) or not (np.isfinite(numbers) & (numbers > 0)).all():
        raise InputError(
            f"costs needs a positive number for {listing(levels, 10)}, "
            f"in that order, but is {listing(costs)}."
        )
    return numbers


def _classes(target: pd.Series, levels: Names) -> Levels:
    if target.isna().any():
        raise InputError(
            f"The target is blank in row {listing(target.index[target.isna()])}. "
            "Fill it in, or remove the row."
        )
    if target.nunique() < 2:
        raise InputError(
            f"The target has one class ({listing(target.unique())}). Choose a column "
            "with two or more, or a score with cuts that lie within its range."
        )
    order, basis = _order(target, levels)
    labels = target.astype(object).astype(pd.CategoricalDtype(order, basis != "count"))
    return Levels(labels, basis, [])


def _order(target: pd.Series, levels: Names) -> tuple[list, str]:
    """Return the classes from safest to riskiest, and the basis of that order."""
    counts = target.astype(object).value_counts()
    found = sorted(counts.index, key=str)
    if levels:
        # Settings arrive as text, so "2" names the class 2.
        stated = [str(level) for level in levels]
        if len(set(stated)) < len(stated):
            raise InputError(f"levels repeats a name: {listing(stated)}. List it once.")
        if missing := [name for name in found if str(name) not in stated]:
            raise InputError(
                f"levels leaves out {listing(map(repr, missing))}. List every class, "
                f"from the lowest to the highest: {listing(map(repr, found))}."
            )
        return sorted(found, key=lambda name: stated.index(str(name))), "stated"
    if isinstance(target.dtype, pd.CategoricalDtype) and target.cat.ordered:
        return [name for name in target.cat.categories if name in found], "stated"
    if target.dtype.kind in "iuf":
        return sorted(found), "size"
    words = {name: str(name).casefold().removesuffix(" risk") for name in found}
    harmful = HARM.search(f"{target.name} {found}".casefold())
    ladders = {AMOUNTS: "names" if harmful else "amounts", ANSWERS: "amounts"}
    for ladder, basis in (ladders | dict.fromkeys(JUDGEMENTS, "names")).items():
        rung = {word: place for place, word in enumerate(ladder.split(", "))}
        if set(words.values()) <= set(rung):
            return sorted(found, key=lambda name: rung[words[name]]), basis
    return sorted(found, key=lambda name: -counts[name]), "count"


def _read(target: pd.Series, levels: Names, cuts: Cuts) -> Levels:
    """Cut a score into levels, or else put the target's classes in order."""
    count = target.nunique() if is_numeric_dtype(target) else 0
    is_score = count > MOST_LEVELS or (count > 1 and (target.astype(float) % 1).any())
    return _cut(target, levels, cuts) if cuts or is_score else _classes(target, levels)


def _equal_shares(score: np.ndarray, count: int) -> list[float]:
    """Return cuts that share the rows out as evenly as their ties allow."""
    edges, rest = [], np.sort(score)
    for remaining in range(count, 1, -1):
        if rest[0] < rest[-1]:
            edges.append(float(max(rest[len(rest) // remaining], np.unique(rest)[1])))
            rest = rest[rest >= edges[-1]]
    return edges


def _cut(score: pd.Series, levels: Names, cuts: Cuts) -> Levels:
    if not is_numeric_dtype(score):
        raise InputError(f"cuts needs a score, but {score.name!r} holds text.")
    count = len(cuts) + 1 if cuts else len(levels or PAPER_LEVELS)
    numbered = [f"level {number + 1}" for number in range(count)]
    names = levels or (PAPER_LEVELS if count == 4 else numbered)
    equal = np.linspace(score.min(), score.max(), count + 1)[1:-1]
    edges = pd.to_numeric(np.asarray(cuts), errors="coerce") if cuts else equal
    bins = np.array([-np.inf, *edges, np.inf])
    if len(names) != count or not (np.diff(bins) > 0).all():
        raise InputError(
            f"cuts must be rising numbers, one fewer than the {len(names)} levels, "
            f"but is {listing(cuts or [])}."
        )
    places = pd.cut(score, bins.tolist(), right=False, labels=False)
    labels = _classes(places.map(dict(enumerate(names))), names).labels
    return Levels(labels, "cuts" if cuts else "intervals", bins[1:-1].tolist())
