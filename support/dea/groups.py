"""Each group's frontier, the common one, and the gap between them."""

import numpy as np
import pandas as pd

from support.dea.checks import Columns, Variables
from support.dea.scorer import Scorer, frontiers


def metafrontier(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None = None,
    *,
    group: str,
    model: str = "sbm",
    returns: str = "vrs",
    unit: str | None = None,
    period: str | None = None,
    pooled: bool = False,
    orientation: str = "input",
    fixed: Columns | None = None,
) -> pd.DataFrame:
    """Score each row against its own `group`, and against all groups together.

    The other parameters are those of `score`.

    Returns
    -------
    DataFrame
        For each row, `group_score`, `common_score` and the technology `gap_ratio`,
        the second over the first; for β it is (1 + group β) / (1 + common β). It is
        1 where the group's frontier touches the common one, and less where it lags.
        `group_size` counts the rows behind the group's frontier: a small group lags
        by chance alone.

    References
    ----------
    Battese, Rao and O'Donnell (2004), who call the common frontier the metafrontier.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea import metafrontier
    >>> farms = pd.DataFrame({"soil": list("aabb"), "land": [1, 2, 4, 5], "wheat": 1})
    >>> metafrontier(farms, ["land"], ["wheat"], group="soil").round(2)
       group_score  common_score  gap_ratio  group_size
    0          1.0          1.00       1.00           2
    1          0.5          0.50       1.00           2
    2          1.0          0.25       0.25           2
    3          0.8          0.20       0.25           2
    """
    variables = Variables(inputs, outputs, bad_outputs, fixed=fixed)
    scorer = Scorer(variables, model, returns, orientation)
    points = scorer.points(table, unit, period=period, group=group)
    apart = None if pooled else period
    groups = frontiers(table, apart, group)
    own = scorer.within(points, groups)
    common = scorer.within(points, frontiers(table, apart))
    sizes = pd.concat(pd.Series(len(rows), rows) for rows in groups).sort_index()
    columns = {
        "group_score": scorer.reported(own),
        "common_score": scorer.reported(common),
        "gap_ratio": np.where(np.isclose(common / own, 1, rtol=0), 1, common / own),
        "group_size": sizes.to_numpy(),
    }
    return pd.DataFrame(columns, table.index)
