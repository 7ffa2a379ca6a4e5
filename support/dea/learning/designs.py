"""The paper's four designs: which rows a model learns from, and which features."""

import numpy as np
import pandas as pd

from support.dea.checks import Columns, Variables

SETS = ["S1", "S2", "S3", "S4"]
# The sets that each design learns from. Only the last has ratios for features.
DESIGNS = {
    "all rows": SETS,
    "S1+S2+S4": ["S1", "S2", "S4"],
    "S1+S3+S4": ["S1", "S3", "S4"],
    "ratios": ["S1", "S2", "S4"],
}


def quartile_sets(scores: pd.Series) -> pd.Series:
    """Label scores from S1, the top quarter, to S4 (section 4.7).

    As in the paper, a score equal to a cut joins the set above it. Equal scores thus
    stay together, and a set can be empty.

    References
    ----------
    Zhang, Xiao and Niu (2022). DEA and machine learning for performance prediction.
    *Mathematics* 10(10), 1776, section 4.7.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea.learning import quartile_sets
    >>> quartile_sets(pd.Series([0.2, 0.4, 0.6, 0.8])).tolist()
    ['S4', 'S3', 'S2', 'S1']
    >>> quartile_sets(pd.Series([0.2, 0.4, 1, 1, 1])).tolist()
    ['S4', 'S3', 'S1', 'S1', 'S1']
    """
    # The solver's last digits must not part scores that are equal.
    rounded = scores.round(9).to_numpy()
    cuts = np.quantile(rounded, [0.25, 0.5, 0.75])
    cuts_above = (rounded[:, None] < cuts).sum(axis=1)
    return pd.Series(pd.Categorical.from_codes(cuts_above, SETS), scores.index)


def ratio_features(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None = None,
) -> pd.DataFrame:
    """Divide each good output, and each bad output's reciprocal, by each input.

    These are the proportional features of section 4.8. The result has the table's
    rows, and a column for each pair of an output and an input. That is y / x for a
    good output y and an input x, and (1 / b) / x for a bad output b.

    References
    ----------
    Zhang, Xiao and Niu (2022). DEA and machine learning for performance prediction.
    *Mathematics* 10(10), 1776, section 4.8.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea.learning import ratio_features
    >>> farm = pd.DataFrame({"land": [2], "wheat": [8], "runoff": [5]})
    >>> ratio_features(farm, ["land"], ["wheat"], ["runoff"])
       wheat / land  (1 / runoff) / land
    0           4.0                  0.1
    """
    roles = Variables(inputs, outputs, bad_outputs)
    amounts = table[roles.names].astype(float)
    tops = [(name, amounts[name]) for name in roles.outputs]
    tops += [(f"(1 / {name})", 1 / amounts[name]) for name in roles.bad_outputs]
    ratios = [
        (top / amounts[bottom]).rename(f"{name} / {bottom}")
        for name, top in tops
        for bottom in roles.inputs
    ]
    return pd.concat(ratios, axis=1)
