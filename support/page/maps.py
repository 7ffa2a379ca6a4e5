"""Maps from Natural Earth's outlines, in the equal-area Equal Earth projection."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from numpy.typing import ArrayLike

from support import datasets, style
from support.errors import InputError, listing

LAND = "#E3E6E8"


def world(
    values: pd.Series, label: str | None = None, ax: Axes | None = None, **colours: Any
) -> Axes:
    """Colour each country by its value. The index holds names or three-letter codes.

    With a `label`, the map gets a colour bar. `colours` are matplotlib's `cmap`, and
    its `norm` or `vmin` and `vmax`. Countries without a value are grey.
    """
    shapes = _outlines("country")
    panel = datasets.load("world_panel")
    codes = dict(zip(shapes["name"], shapes["code"], strict=True))
    values = values.rename(codes | dict(zip(panel.country, panel.iso3, strict=True)))
    if len(unknown := values.index.difference(shapes["code"])):
        raise InputError(f"The map has no {listing(unknown)}. Use three-letter codes.")
    ax = style.axes(ax, height=3.4 if label else 2.8)
    rings = [project(*points.T) for points in shapes["points"]]
    shades = values.reindex(shapes["code"]).to_numpy(float)
    norm = colours.get("norm") or Normalize(colours.get("vmin"), colours.get("vmax"))
    land = PolyCollection(rings, array=shades, edgecolor="white", lw=0.2, norm=norm)
    land.set_cmap(colours.get("cmap", "viridis"))
    land.set_cmap(land.get_cmap().with_extremes(bad=LAND))
    ax.add_collection(land)
    for ring, shade in zip(rings, shades, strict=True):
        if len(ring) == 1 and np.isfinite(shade):  # too small to have an outline
            colour = land.to_rgba(shade)
            ax.plot(*ring[0], "o", ms=4, color=colour, mec="white", mew=0.3)
    if label:
        ax.figure.colorbar(land, ax=ax, label=label, location="bottom", shrink=0.6)
    return _framed(ax, (-2.1, 2.55), (-1.08, 1.32))


def united_states(
    longitude: ArrayLike, latitude: ArrayLike, ax: Axes | None = None, **dots: Any
) -> Axes:
    """Draw places on the states round them. `dots` are passed to ``ax.scatter``.

    Call it again with the same `ax` to add another set of places.
    """
    ax, centre = style.axes(ax, height=4.4), -90
    places = project(longitude, latitude, centre)
    if not ax.collections:
        borders = _outlines("state")["points"]
        rings = [project(border[:, 0], border[:, 1], centre) for border in borders]
        states = PolyCollection(rings, facecolor=LAND, edgecolor="white", lw=0.8)
        ax.add_collection(states, autolim=False)
    look: dict[str, Any] = {"s": 10, "lw": 0} | dots
    ax.scatter(places[:, 0], places[:, 1], **look)
    west, south, east, north = ax.dataLim.padded(0.025).extents
    return _framed(ax, (west, east), (south, north))


def project(longitude: ArrayLike, latitude: ArrayLike, centre: float = 0) -> np.ndarray:
    """Return points in degrees as (x, y) on a map of a globe whose radius is 1."""
    angle = np.arcsin(np.sqrt(3) / 2 * np.sin(np.radians(latitude)))
    height = np.polynomial.Polynomial(
        [0, 1.340264, 0, -0.081106, 0, 0, 0, 0.000893, 0, 0.003796]
    )
    # Each parallel narrows as much as the parallels spread, which keeps areas true.
    width = 2 / np.sqrt(3) * np.cos(angle) / height.deriv()(angle)
    east = np.radians(np.subtract(longitude, centre)) * width
    return np.column_stack([east, height(angle)])


@cache
def _outlines(level: str) -> pd.DataFrame:
    shapes = datasets.load("outlines").query("level == @level")
    points = [np.array(x.split(), float).reshape(-1, 2) for x in shapes["points"]]
    # Large ones go first, so that Lesotho is drawn over South Africa.
    order = np.argsort([-np.ptp(ring, axis=0).prod() for ring in points])
    return shapes.assign(points=points).iloc[order]


def _framed(ax: Axes, x: tuple[float, float], y: tuple[float, float]) -> Axes:
    ax.set(xlim=x, ylim=y, aspect="equal")
    ax.set_axis_off()
    return ax
