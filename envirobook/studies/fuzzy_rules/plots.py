"""The study's figures of components, errors and forecasts."""

from collections.abc import Mapping
from textwrap import fill

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from envirobook.studies.fuzzy_rules.outlook import Outlook
from support import style
from support.evaluation.plots import intervals
from support.style import BLUE, GREY, ORANGE

PALE = "#C4C8CC"
FURTHEST_RATIO = 16


def scree(eigen_table: pd.DataFrame, cut: float) -> Axes:
    """Draw the first ten components' shares, their running total and the cut."""
    ax, shown = style.axes(height=3), eigen_table[:10]
    colours = np.where(shown["kept"], BLUE, PALE)
    ax.bar(shown.index, 100 * shown["contribution"], color=colours, label="kept")
    ax.plot(100 * shown["cumulative"], "o-", color=ORANGE, label="running total")
    ax.axhline(100 * cut, color=GREY, ls="--", lw=1, label=f"{cut:.0%} cut")
    ax.set(xlabel="Component", ylabel="Share of variance (%)", ylim=(0, 105))
    ax.figure.legend(loc="outside upper center", ncols=3)
    return ax


def loadings(vectors: pd.DataFrame) -> Axes:
    """Draw the first three components' loadings, on at most ten indicators."""
    shown = vectors.iloc[:, :3]
    shown = shown[shown.abs().max(axis=1).rank(method="first", ascending=False) <= 10]
    tables = {name: values.to_frame("mean") for name, values in shown.items()}
    label = "Loading (weight of the standardised indicator)"
    return intervals(tables, label, lines={"": 0})


def comparison(ratios: pd.DataFrame) -> Axes:
    """Draw each method's (row's) error over the last value's, for three targets."""
    shown = ratios.iloc[:, :3].clip(1 / FURTHEST_RATIO, FURTHEST_RATIO)
    tables = {name: values.to_frame("mean") for name, values in shown.items()}
    ax = intervals(tables, "Error ÷ error of the last value", lines={"": 1})
    ax.set_xscale("log", base=2)
    ax.xaxis.set_major_formatter("{x:g}")
    return ax


def forecast(outlook: Outlook, titles: Mapping[str, str]) -> Axes:
    """Draw the leading series' history, and its forecasts with their ranges."""
    setup, future = outlook.setup, outlook.series
    past = setup.panel.histories[setup.lead][-15:]
    ax, when = style.axes(height=3.2), future["time"]
    ax.plot(past.times, past.targets[:, 0], "ko-", ms=4, label="actual")
    advised = future["predicted"].mask(future["advice"] == "none")
    ax.plot(when, advised, "D", color=BLUE, ms=5, label="forecast")
    ax.vlines(when, future["low"], future["high"], BLUE, lw=6, alpha=0.3, label="range")
    ax.plot(when, future["baseline"], "x", color=ORANGE, label="baseline")
    names = [*setup.panel.periods_at(past.times), *future["period"]]
    every = -1 - len(names) * max(map(len, names)) // 48
    ax.set_xticks([*past.times, *when][::every], names[::every])
    ax.set(xlabel=titles[setup.panel.period], ylabel=fill(titles[setup.target], 30))
    ax.figure.legend(loc="outside upper center", ncols=4, columnspacing=1)
    return ax


def agreement(predictions: pd.DataFrame, titles: Mapping[str, str]) -> Axes:
    """Draw predicted against actual values (Figs. 6-8), for three targets."""
    targets = list(predictions.groupby("target", sort=False))[:3]
    axes = plt.figure(figsize=(style.WIDTH, 3)).subplots(1, len(targets))
    for ax, (target, rows) in zip(np.ravel(axes), targets, strict=True):
        pairs = rows[["actual", "predicted"]].to_numpy()
        ends = pairs.min(), pairs.max()
        ax.plot(*pairs.T, "o", ms=3, alpha=0.5, mew=0)
        ax.plot(ends, ends, color="black", lw=0.6)
        ax.set(xlabel="Actual", box_aspect=1)
        ax.set_title(fill(titles[target], 18), size=10)
        ax.locator_params(nbins=3)
        if 0 < 100 * ends[0] < ends[1]:
            ax.loglog()
            ax.minorticks_off()
            ax.locator_params(numticks=3)
        for axis in (ax.xaxis, ax.yaxis) if abs(pairs).max() > 1e4 else ():
            axis.set_major_formatter(EngFormatter(sep=""))
    ax.figure.axes[0].set_ylabel("Predicted")
    return ax
