"""Three tests of a ranking: other returns to scale, one plain ratio, one unit fewer."""

import pandas as pd

from envirobook.studies.dea_sbm.gains import Gains, changes
from envirobook.studies.dea_sbm.noise import in_last_quarter
from envirobook.studies.dea_sbm.scored import Scored
from support.dea import leave_one_out, ranks

SAME_STORY = 0.9  # a rank correlation from which two rankings serve alike
MUCH = 0.1  # of a column's total: savings further apart are different answers


class BothReturns:
    """The latest `scores` under "vrs" and "crs".

    Under the other returns, `share` is the change in the leading column, which
    `differs` much or not, and `still_behind` are the units in the last quarter.
    """

    def __init__(self, scored: Scored, gains: Gains) -> None:
        setup = scored.setup
        other = "crs" if setup.returns == "vrs" else "vrs"
        again = setup.score(setup.frontier, returns=other)
        self.scores = pd.DataFrame({setup.returns: scored.league["score"]})
        self.scores[other] = setup.of_latest(again.scores)
        merit = self.scores.apply(setup.merit).clip(upper=1)
        self.efficient, moves = (merit == 1).sum(), merit["vrs"] - merit["crs"]
        self.most_moved = moves.idxmax() if moves.max() > 0.005 else None
        self.still_behind = merit.index[in_last_quarter(merit[other])]
        shares = changes(setup, again)[0].sum() / gains.now.sum()
        self.share = shares[gains.column]
        self.differs = abs(self.share - gains.together.at[gains.column, "share"]) > MUCH


class RatioCheck:
    """The model's ranking beside that by `top` ÷ `bottom`. Ties give a NaN.

    These are the first good output, and the first bad output or else input.
    """

    def __init__(self, scored: Scored) -> None:
        setup = scored.setup
        self.top, self.bottom = setup.outputs[0], (setup.bad_outputs or setup.inputs)[0]
        ratio = setup.of_latest(setup.table[self.top] / setup.table[self.bottom])
        # Ranks are taken at eight decimals, which a small ratio would not reach.
        by_ratio = ranks(ratio.fillna(0).rank())
        both = pd.DataFrame({"model": scored.league["rank"], "ratio": by_ratio})
        self.agreement = both.corr("spearman").iat[0, 1]
        self.agrees = self.agreement > SAME_STORY
        self.disputed = both.loc[(both["model"] - both["ratio"]).abs().idxmax()]


class Influence:
    """The latest period without each of its most copied units, largest move first."""

    def __init__(self, scored: Scored) -> None:
        setup = scored.setup
        most = 30 if len(setup.latest) <= 1000 else 3  # each means scoring many again
        units = setup.latest.set_index(setup.unit)
        table = leave_one_out(units, *setup.roles, most=most, **setup.model_options)
        self.table = table.sort_values("largest_move", ascending=False, kind="stable")
        self.capped = len(table) == most
        self.largest_move = int(max(table["largest_move"], default=0))
