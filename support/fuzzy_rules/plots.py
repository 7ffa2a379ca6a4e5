"""The figure of a variable's labels."""

import pandas as pd
from matplotlib.axes import Axes

from support import style
from support.fuzzy_rules.labels import Labels
from support.style import COLOURS, LINES, RED, short


def memberships(
    labels: Labels, values: pd.Series, new: float | None = None, ax: Axes | None = None
) -> Axes:
    """Draw the first variable's labels, with a dot for each value's top membership."""
    ax = style.axes(ax, 2.8)
    triangles = labels.triangles()
    for at, (name, corners) in enumerate(triangles.iterrows()):
        if len(triangles) > 1:
            ax.plot(corners, [0, 1, 0], LINES[at % 4], color=COLOURS[at % 6])
        if len(triangles) <= 5:
            ax.text(corners["peak"], 1.07, str(name), ha="center", size=10)
    degrees = labels.memberships(values).max(axis=1)
    ax.plot(values, degrees, "o", color="black", ms=5)
    if new is not None:
        ax.axvline(new, ymax=0.84, color=RED, ls=":")
    ax.set(xlabel=short(values.name, 50), ylabel="Membership", ylim=(0, 1.2))
    ax.set_yticks([0, 0.5, 1])
    return ax
