"""Scoring a table of predictions, and choosing among the methods in it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from support.fuzzy_rules.methods import METHODS
from support.scoring import Interval, mean_interval, regression_scores


def score_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return MAE, MAPE and R (Eq. 11-13) by target and method, as in Table 5.

    For T predictions z of actual values y::

        Eq. 11:  R    = the correlation of z with y
        Eq. 12:  MAPE = 100 / T · Σ |z − y| / y
        Eq. 13:  MAE  = 1 / T · Σ |z − y|

    MAPE is NaN for a target with an actual value of zero, and R for constant values.
    """
    scores = {
        key: regression_scores(rows["actual"], rows["predicted"])
        for key, rows in predictions.groupby(["target", "method"], sort=False)
    }
    table = pd.DataFrame(scores).T.rename_axis(["target", "method"])
    table = table.loc[predictions["target"].unique(), ["mae", "mape", "r"]]
    return table.rename(columns=str.upper)


def losses(predictions: pd.DataFrame) -> pd.DataFrame:
    """Add each row's `loss`, and the `measure` that the mean loss is.

    That is MAPE, so that small units count as much as large ones. Percentages fail for
    a target that is ever zero or negative, so such a target is judged by MAE.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.fuzzy_rules import losses
    >>> rows = pd.DataFrame({"target": ["a", "b"], "actual": [4, 0], "predicted": 5})
    >>> losses(rows)[["measure", "loss"]]
      measure  loss
    0    MAPE  25.0
    1     MAE   5.0
    """
    actual = predictions["actual"]
    positive = actual.groupby(predictions["target"]).transform("min") > 0
    errors = (predictions["predicted"] - actual).abs()
    return predictions.assign(
        measure=np.where(positive, "MAPE", "MAE"),
        loss=errors / (actual / 100).where(positive, 1),
    )


def choose(scored: pd.DataFrame, among: Sequence[str] = METHODS) -> dict[str, str]:
    """Return the method with the least mean loss for each target.

    `scored` comes from `losses`. Of methods that tie, the first in `among` wins.
    """
    means = scored.groupby(["target", "method"])["loss"].mean().unstack()
    return least(means.loc[scored["target"].unique()], among).to_dict()


def least(means: pd.DataFrame, among: Sequence[str]) -> pd.Series:
    """Name the method (column) with the least mean loss in each row."""
    # Methods that differ by rounding error alone have tied.
    noise, means = 1e-12 * means.max(axis=1), means.reindex(columns=among)
    return means.clip(lower=means.min(axis=1) + noise, axis=0).idxmin(axis=1)


def gain(
    scored: pd.DataFrame, target: str, method: str, random_state: int | None = 0
) -> Interval:
    """Return how far `method` lowers the last value's mean loss, with a 95% interval.

    The interval resamples whole units, and is NaN for fewer than five of them.
    """
    rows = scored[scored["target"] == target]
    loss = rows.pivot(index=["unit", "period"], columns="method", values="loss")
    saved = (loss["last value"] - loss[method]).dropna()
    units = saved.index.get_level_values("unit")
    if units.nunique() < 5:
        return Interval(float(saved.mean()), np.nan, np.nan)
    return mean_interval(saved, units, random_state)


def year_tests(errors: pd.DataFrame) -> pd.Series:
    """Return the p-values of two readings of the paper's test on Table 6.

    `errors` has a column of absolute errors for each year. The one-sample t-test sets
    the years' means against their own mean, so it cannot fail. The analysis of variance
    asks whether years differ. Neither says whether errors are small. A test that the
    data cannot support is NaN.
    """
    years = [column.dropna() for _, column in errors.items() if column.notna().any()]
    means = np.array([year.mean() for year in years])
    p_values = pd.Series(np.nan, ["t-test", "ANOVA"])
    if np.ptp(means) > 1e-9 * means.max():
        p_values["t-test"] = stats.ttest_1samp(means, means.mean()).pvalue
        if any(year.nunique() > 1 for year in years):
            p_values["ANOVA"] = stats.f_oneway(*years).pvalue
    return p_values
