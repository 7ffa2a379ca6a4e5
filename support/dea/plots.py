"""Figures for efficiency, measured or predicted. An index holds the names to show."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from support import style
from support.evaluation.plots import intervals

RETURNS = {"vrs": "variable returns", "crs": "constant returns"}


def ranking(scores: pd.DataFrame, model: str = "sbm") -> Axes:
    """Draw a line for each unit, with a marker for each of two columns of scores."""
    ax = style.axes(height=1.3 + 0.22 * len(scores))
    finite = scores.replace([np.inf, -np.inf], np.nan).rename(columns=RETURNS)
    ax.hlines(range(len(scores)), finite.min(axis=1), finite.max(axis=1), style.GREY)
    name, edge = ("β", 0) if model == "directional" else ("Efficiency", 1)
    dots = {str(kind): column.to_frame("mean") for kind, column in finite.items()}
    intervals(dots, f"{name} ({edge} is the frontier)", lines={"": edge}, ax=ax)
    ax.set_xlim(left=0 if edge else None)
    return ax


def changes(shares: pd.Series) -> Axes:
    """Draw the change in each variable that takes a unit to its target."""
    shares = 100 * shares[np.isfinite(shares)]
    shares = shares[shares.abs().rank(ascending=False, method="first") <= 15]
    ax = style.axes(height=1 + 0.35 * len(shares))
    bars = ax.barh(range(len(shares)), shares, color=style.BLUE, height=0.6)
    ax.bar_label(bars, [f"{x:+z.0f}%" if x else "0%" for x in shares], padding=4)
    ax.set_yticks(range(len(shares)), [style.short(name, 30) for name in shares.index])
    ax.axvline(0, color="black", lw=1)
    ax.locator_params(axis="x", nbins=5)
    reach = 0.2 * max(shares.abs().max(), 5)
    ends = min(shares.min(), 0) - reach, max(shares.max(), 0) + reach
    ax.set(xlim=ends, xlabel="Change needed (% of today's amount)")
    ax.invert_yaxis()
    return ax


def quartiles(scores: pd.Series, sets: pd.Series, ax: Axes | None = None) -> Axes:
    """Draw a histogram of scores, shaded by quartile set."""
    ax = style.axes(ax, height=3)
    names = sets.cat.categories[::-1]
    parts = [scores[sets == name] for name in names]
    ax.hist(
        parts,
        bins=np.linspace(0, 1, 41).tolist(),
        stacked=True,
        color=[style.GREY, style.GREEN, style.ORANGE, style.BLUE],
        hatch=["", "///", "", "..."],
        edgecolor="white",
        linewidth=0.5,
        label=[f"{n} ({len(part):,})" for n, part in zip(names, parts, strict=True)],
    )
    ax.set(xlabel="Efficiency (1 is the frontier)", ylabel="Rows")
    ax.figure.legend(loc="outside upper center", ncols=4, columnspacing=1)
    return ax


def by_design(values: pd.DataFrame, label: str, baselines: pd.Series) -> Axes:
    """Draw one measure with a row for each model and a marker for each design."""
    dots = {str(name): column.to_frame("mean") for name, column in values.items()}
    return intervals(dots, label, lines=baselines.to_dict())


def amounts_and_ratios(amounts: pd.DataFrame, ratios: pd.DataFrame) -> np.ndarray:
    """Draw each model's `r2`, `rmse` and `mae` on both kinds of feature (Fig. 4)."""
    size = style.WIDTH, 1.2 + 0.5 * len(amounts)
    figure, panels = plt.subplots(1, 3, sharey=True, figsize=size)
    labels = ["R² (want high)", "RMSE (want low)", "MAE (want low)"]
    for ax, measure, label in zip(panels, ["r2", "rmse", "mae"], labels, strict=True):
        pairs = amounts[measure].to_frame("Amounts").assign(Ratios=ratios[measure])
        pairs.plot.barh(ax=ax, width=0.8, legend=False, xlabel=label, ylabel="")
        for bars, hatch in zip(ax.containers, ["", "///"], strict=True):
            plt.setp(bars, hatch=hatch, edgecolor="white")
            ax.bar_label(bars, fmt="%.3f", padding=2, fontsize=10)
        ax.set(xticks=[], xmargin=0.6, ylim=(len(pairs) - 0.5, -0.5))
    figure.legend(ax.containers, pairs.columns, loc="outside upper center", ncols=2)
    return panels


def errors(actual: pd.Series, misses: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw each column of errors against the actual score."""
    ax = style.axes(ax)
    ax.axhline(0, color=style.GREY, lw=1)
    for (key, column), marker in zip(misses.items(), style.MARKERS, strict=False):
        ax.plot(actual, column, marker, ms=4, alpha=0.8, label=key)
    ax.set(xlabel="Actual score", ylabel="Predicted minus actual score")
    ax.figure.legend(loc="outside upper center", ncols=2, markerscale=1.6)
    return ax
