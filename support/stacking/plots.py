"""The figures of the stacking study and lessons."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from scipy.stats import binomtest

from support import style
from support.evaluation.plots import intervals
from support.stacking.comparison import STACK, Comparison
from support.stacking.learners import FOREST
from support.stacking.preparation import Preparation

BANDS = [0, 0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 1]
MOST_FEATURES = 8


def separation(numbers: pd.DataFrame, labels: pd.Series) -> Axes:
    """Draw up to 300 rows of each level, by the two numbers that best part them."""
    some = labels.sample(frac=1, random_state=0).groupby(labels).head(300)
    scaled = Preparation().fit(numbers).transform(numbers.loc[some.index])
    scaled = pd.DataFrame(scaled, some.index, numbers.columns)
    between_levels = scaled.groupby(some).transform("mean").var() / scaled.var()
    x, y = between_levels.fillna(0).nlargest(2).index
    ax = style.axes()
    colours = colormaps["plasma"](np.linspace(0, 0.85, some.nunique()))
    for (level, rows), colour, marker in zip(
        scaled.groupby(some), colours, cycle(style.MARKERS)
    ):
        name = f" {style.short(level, 16)}"
        ax.plot(rows[x], rows[y], marker, c=colour, ms=4, alpha=0.7, label=name)
    ax.set(xlabel=f"{style.short(x)} (z-score)", ylabel=f"{style.short(y)} (z-score)")
    ax.figure.legend(loc="outside right upper", title="Level")
    return ax


def learning_curve(curve: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw the table from `learning_scores`, with bands that span the folds."""
    ax, sizes = style.axes(ax, height=3), curve.groupby("share")
    rows = sizes["rows"].mean()
    for name, line in {"training": "s--", "held out": "o-"}.items():
        ax.plot(rows, sizes[name].mean(), line, label=f"{name} rows")
        ax.fill_between(rows, sizes[name].min(), sizes[name].max(), alpha=0.15)
    ax.set(xlabel="Training rows", ylabel="Macro-F1")
    ax.legend()
    return ax


def over_folds(result: Comparison) -> Axes:
    """Draw each model's macro-F1, with a line from its worst fold to its best."""
    f1, folds = result.metrics()["f1"], result.fold_metrics()["f1"].unstack()
    table = pd.DataFrame({"mean": f1, "low": folds.min(), "high": folds.max()})
    lines = {FOREST: f1[FOREST]}
    return intervals(table.loc[f1.index], "Macro-F1", lines=lines, marked=[STACK])


def confusion(counts: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a confusion matrix, shaded by each count's share of its actual level."""
    ax = style.axes(ax, height=max(3.4, 0.5 * len(counts)))
    shares = counts.div(counts.sum(axis=1), axis=0).to_numpy()
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for (down, across), share in np.ndenumerate(shares):
        ink, count = "white" if share > 0.55 else "black", counts.iat[down, across]
        ax.text(across, down, f"{count:,}", color=ink, ha="center", va="center")
    names = [style.short(level, 14) for level in counts.index]
    crowded = len(names) * max(map(len, names)) > 48
    ax.set_xticks(range(len(names)), names, rotation=90 if crowded else 0)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel="Predicted level", ylabel="Actual level")
    return ax


def calibration(
    probabilities: pd.DataFrame, actual: pd.Series, ax: Axes | None = None
) -> Axes:
    """Draw how often the safest and riskiest levels occur, against their probability.

    Rows are banded by probability, and each band has a 95% Wilson interval.
    """
    ax = style.axes(ax)
    ax.plot([0, 1], [0, 1], ":", color=style.GREY, lw=1)
    for at, line, colour in [(0, "o-", style.BLUE), (-1, "D--", style.RED)]:
        level, chance = probabilities.columns[at], probabilities.iloc[:, at]
        bands = pd.cut(chance, BANDS, include_lowest=True)
        hits = (actual == level).groupby(bands).agg(["sum", "size"]).to_numpy()
        ends = [binomtest(*band).proportion_ci(method="wilson") for band in hits]
        said, name = chance.groupby(bands).mean(), f"level {style.short(level)}"
        ax.vlines(said, *np.transpose(ends), color=colour, alpha=0.35)
        ax.plot(said, hits[:, 0] / hits[:, 1], line, color=colour, label=name)
    ax.set(xlabel="Probability given to the level", ylabel="Share of rows that have it")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return ax


def beeswarm(values: pd.DataFrame, rows: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a dot for each row and leading feature, coloured by the feature's rank."""
    names = values.abs().mean().nlargest(MOST_FEATURES).index[::-1]
    ax = style.axes(ax, height=max(2.6, 1.2 + 0.4 * len(names)))
    ranks = rows.select_dtypes("number").rank(method="min").reindex(columns=names) - 1
    ranks /= ranks.max().clip(lower=1)
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, ranks.shape)
    x, y = 100 * values[names].to_numpy(), np.arange(len(names)) + jitter
    blank = ranks.isna().to_numpy()
    ax.axvline(0, color=style.GREY, lw=1)
    ax.scatter(x[blank], y[blank], 14, style.GREY, marker="x", lw=0.8)
    dots = ax.scatter(x, y, 20, ranks.to_numpy(float), vmin=0, vmax=1, lw=0)
    bar = ax.figure.colorbar(dots, ax=ax, aspect=30)
    bar.set_ticks([0, 1], labels=["least", "most"])
    bar.set_label("The feature's value", labelpad=-18)
    ax.set_yticks(range(len(names)), [style.short(name, 18) for name in names])
    ax.set_xlabel("SHAP value (percentage points)")
    return ax


def waterfall(values: pd.Series, baseline: float, ax: Axes | None = None) -> Axes:
    """Draw the steps from the baseline to one row's probability, largest first."""
    ordered = 100 * values.sort_values(key=abs, ascending=False)
    steps = list(ordered.iloc[: MOST_FEATURES - 2])
    names = [style.short(name, 20) for name in ordered.index[: len(steps)]]
    if len(rest := ordered.iloc[len(steps) :]):
        steps, names = [*steps, rest.sum()], [*names, f"{len(rest)} more"]
    ax = style.axes(ax, height=1.6 + 0.3 * len(steps))
    reached = 100 * baseline + np.cumsum([0, *steps])
    widths = [reached[0], *steps, reached[-1]]
    colours = [style.RED if step > 0 else style.BLUE for step in steps]
    starts = [0, *reached[:-1], 0]
    colours = [style.GREY, *colours, style.GREY]
    ax.barh(range(len(widths)), widths, left=starts, color=colours)
    for at, (start, width) in enumerate(zip(starts, widths, strict=True)):
        sign = "+" if 0 < at <= len(steps) else ""
        end = start + max(width, 0) + 0.015 * reached.max()
        ax.text(end, at, f"{width:{sign}z.1f}", va="center", size=10)
    ax.set_yticks(range(len(widths)), ["baseline", *names, "this row"])
    ax.set(xlabel="Probability (%)", xlim=(0, 1.15 * reached.max()))
    ax.invert_yaxis()
    return ax
