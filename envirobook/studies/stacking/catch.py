"""What each way of listing the held-out rows caught, and which way to advise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from envirobook.studies.stacking.setup import Setup
from support.stacking.comparison import Comparison

LISTED = 10  # the per cent of the rows that the list holds
LENGTHS = [1, 2, 5, LISTED, 20, 30, 50]
CLEAR = 2.7  # standard errors; more than the usual 2, since up to five lists are tried
FEWEST_RISKIEST = 8  # separate cases; no verdict rests on fewer
AS_WELL = 0.8  # a small test can miss a wide gap, so a rival must also catch this share
SIMPLE = ["column", "last", "regression"]  # the simplest first


@dataclass(frozen=True)
class Catch:
    """How many of the `total` riskiest held-out rows each way of listing them found."""

    by_length: pd.DataFrame  # for each length, the rows "listed" and each way's finds
    total: int
    too_few: bool  # separate riskiest cases, for any verdict
    sound: list[str]  # the ways that clearly beat picking at random
    leads: dict[str, str]  # the stack is "ahead" of each way, "behind" or "unclear"
    separate: pd.Series  # the separate cases on each way's list
    clear = CLEAR  # for the report to quote

    @property
    def found(self) -> dict[str, float]:
        """The line of `by_length` for the length that the report advises."""
        return {way: cells[LISTED] for way, cells in self.by_length.items()}

    @property
    def advised(self) -> str | None:
        """The best simple way that does as well as the stack, or else the stack."""
        found = self.found
        ways = [way for way in self.sound if found[way] >= AS_WELL * found["stack"]]
        simple = [way for way in SIMPLE if way in ways and self.leads[way] != "ahead"]
        if "forest" in ways and self.leads["forest"] == "behind":
            simple.append("forest")
        usual = "stack" if "stack" in ways else None
        return max(simple, key=lambda way: found[way], default=usual)

    @property
    def hit_rate(self) -> tuple[float, float, float]:
        """The share of the list that was riskiest, and its exact 95% interval.

        The final stack or forest learns from more rows than those that were tested, and
        can do much better. So the test gives its share a floor, but no ceiling.
        """
        way = self.advised or "stack"
        share, cases = self.found[way] / self.found["listed"], self.separate[way]
        ends = binomtest(round(share * cases), cases).proportion_ci(method="exact")
        return share, ends.low, ends.high if way in SIMPLE else 1.0


def catch(setup: Setup, result: Comparison, rivals: pd.DataFrame) -> Catch:
    """List the held-out rows by the stack, the forest and the `rivals`, and count.

    With periods, each stretch of time has a list of its own, as it would in practice.
    """
    risky, groups = result.actual == setup.riskiest, result.groups
    batch = setup.stretch[risky.index]
    ways = {"stack": result.probabilities.iloc[:, -1], "forest": result.forest}
    # A file may be sorted by level, so its order must not settle ties.
    shuffled = pd.DataFrame(ways).join(rivals).sample(frac=1, random_state=setup.seed)
    places = shuffled.groupby(batch).rank(method="first", ascending=False).sort_index()
    sizes = batch.groupby(batch).transform("size")

    def lists(length: int) -> pd.DataFrame:
        most = np.ceil(sizes * length / 100)
        return places.le(most, axis=0).astype(int).assign(random=most / sizes)

    by_length = pd.DataFrame({at: risky @ lists(at) for at in LENGTHS}).T
    by_length = by_length.astype(dict.fromkeys(places, int))
    by_length["listed"] = [lists(at)["stack"].sum() for at in LENGTHS]
    chosen, excess = lists(LISTED), risky - risky.groupby(batch).transform("mean")
    too_few = len(set(groups[risky])) < FEWEST_RISKIEST
    sound, leads = [], {}
    for way in places:
        # A tenth of a small table is too few to rule out luck, so the whole order must.
        height = 0.5 - places[way] / (sizes + 1)
        ahead = verdict(height * excess, groups) == "ahead"
        if ahead and not too_few and risky @ chosen[way] > risky @ chosen["random"]:
            sound.append(way)
        # A lead rests only on the rows that one list holds and the other does not.
        differ = chosen["stack"] - chosen[way]
        lead = verdict(differ * (risky - risky[differ != 0].mean()), groups)
        enough = len(set(groups[differ * risky != 0])) >= FEWEST_RISKIEST
        leads[way] = lead if enough else "unclear"
    separate = chosen.groupby(groups).any().sum()
    return Catch(by_length, risky.sum(), too_few, sound, leads, separate)


def verdict(leads: pd.Series, groups: np.ndarray) -> str:
    """Say whether the rows' leads sum to clearly more than zero, or clearly less.

    Were each group's total as likely to have the other sign, the standard error of
    their sum would be the root of the sum of their squares.
    """
    totals = leads.groupby(groups).sum()
    if abs(totals.sum()) <= CLEAR * np.linalg.norm(totals):
        return "unclear"
    return "ahead" if totals.sum() > 0 else "behind"
