"""The book's plot style: Okabe and Ito's colour-blind-safe palette, at phone size."""

from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.rcsetup import cycler

BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, GREY = "#CC79A7", "#56B4E9", "#F0E442", "#7A7F85"
COLOURS = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY, YELLOW]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]
LINES = ["-", "--", "-.", ":"]
WIDTH = 6.2  # inches: 11-point text stays legible when a phone shrinks the figure


def apply() -> None:
    """Give every later figure the book's style."""
    plt.style.use(Path(__file__).with_name("book.mplstyle"))
    plt.rc("figure", figsize=(WIDTH, 3.8))
    plt.rc("axes", prop_cycle=cycler(color=COLOURS), edgecolor=GREY)


def axes(ax: Axes | None = None, height: float = 3.8) -> Axes:
    """Return `ax`, or the axes of a new figure that is `height` inches tall."""
    return ax if ax is not None else plt.subplots(figsize=(WIDTH, height))[1]


def short(name: object, most: int = 24) -> str:
    """Cut the middle out of a name that is too long for an axis.

    >>> short("The United Kingdom", most=11)
    'The U…ngdom'
    """
    text = " ".join(str(name).split())
    half = (most - 1) // 2
    return text if len(text) <= most else f"{text[:half]}…{text[-half:]}"
