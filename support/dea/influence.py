"""How much a ranking leans on single frontier units."""

import numpy as np
import pandas as pd

from support.dea.checks import Columns, Variables
from support.dea.scorer import Scorer


def ranks(scores: pd.Series) -> pd.Series:
    """Rank scores from 1, the best. Equal scores share their best rank.

    >>> import pandas as pd
    >>> from support.dea import ranks
    >>> ranks(pd.Series([1.0, 0.5, 1.0])).tolist()
    [1, 3, 1]
    """
    return scores.round(8).rank(ascending=False, method="min").astype(int)


def leave_one_out(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None = None,
    returns: str = "vrs",
    most: int | None = None,
    *,
    model: str = "sbm",
    orientation: str = "input",
    fixed: Columns | None = None,
) -> pd.DataFrame:
    """Leave out each unit that others copy, and see how their ranks move.

    Returns a line for each such unit, the most copied first, and at most `most`:
    `peer_of` (how many units copy it), `mean_move` and `largest_move` (places, up or
    down, among the units that remain) and `largest_gain` (the rise in a score,
    or the fall in a β). The other parameters are those of `score`.

    >>> import pandas as pd
    >>> from support.dea import leave_one_out
    >>> farms = pd.DataFrame({"land": [1, 2, 4], "wheat": 1}, index=list("ABC"))
    >>> float(leave_one_out(farms, ["land"], ["wheat"]).at["A", "largest_gain"])
    0.5
    """
    variables = Variables(inputs, outputs, bad_outputs, fixed=fixed)
    scorer = Scorer(variables, model, returns, orientation)
    points = scorer.points(table)
    full = scorer.solve(points)
    # A peer and its idle twin are one unit.
    links = pd.DataFrame({"unit": full.points, "peer": full.peers % len(points)})
    links = links[links["unit"] != links["peer"]].drop_duplicates()
    copied = links["peer"].value_counts()[:most]

    lines = []
    for absent, count in copied.items():
        rest = np.arange(len(points)) != absent
        # A unit whose peers all remain keeps its score.
        affected = links["unit"][links["peer"] == absent].to_numpy()
        scores = full.scores.copy()
        scores[affected] = scorer.solve(points[affected], points[rest]).scores
        before, after = pd.Series(full.scores[rest]), pd.Series(scores[rest])
        moves = (ranks(after) - ranks(before)).abs()
        gains = np.abs(scorer.reported(scores) - scorer.reported(full.scores))
        lines.append((count, moves.mean(), moves.max(), gains.max()))
    names = ["peer_of", "mean_move", "largest_move", "largest_gain"]
    return pd.DataFrame(lines, table.index[copied.index], names)
