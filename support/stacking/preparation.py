"""Raw columns in, scaled numbers without blanks out (the paper's section 3.3)."""

from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.stats.contingency import expected_freq
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from support.checks import as_numbers
from support.errors import InputError
from support.evaluation.folds import sample
from support.stacking.learners import BLOCK

MOST_DONORS = 2000  # every row with a blank is compared with each of these
MOST_CATEGORIES = 200  # each takes a column, in every row


class RawColumnsMixin:
    """For estimators that take a table as it comes, with blanks and text."""

    def _read(self, X: Any, reset: bool) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, ensure_all_finite=False)
        validate_data(self, X, reset=reset, skip_check_array=True)
        table = pd.DataFrame(X).infer_objects()
        if reset:
            self._columns = table.columns
        mixed = [name for name, kind in table.dtypes.items() if kind == "object"]
        table[mixed] = table[mixed].map(_as_category).replace("", None)
        return table.set_axis(self._columns, axis="columns")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class Preparation(RawColumnsMixin, TransformerMixin, BaseEstimator):
    """Drop columns that are mostly blank, scale numbers, fill blanks and encode text.

    A number is divided by its column's typical size and passed through arcsinh, which
    tames long tails in any unit. It then becomes a z-score (Eq. 2)::

        z = (x - mean) / standard deviation

    A blank gets the mean of the nearest rows, found among 2,000 training rows at most.
    Text becomes a 0/1 column for each category, blank included. Of more than 200, those
    that say most about the classes `y` get one; without `y`, the commonest do.

    Parameters
    ----------
    max_blank : float
        A column with a larger share of blanks is dropped.
    neighbours : int
        How many rows fill a blank. Any that tie with the last of them join in.

    Attributes
    ----------
    numbers_ : list
        The names of the columns of numbers.
    texts_ : list
        Those of the columns of text.
    dropped_ : list
        Those of the columns that were mostly blank.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.stacking import Preparation
    >>> table = pd.DataFrame({"lead": [-1, 1, None], "source": ["lake", "lake", None]})
    >>> Preparation().fit_transform(table).tolist()
    [[-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]
    """

    def __init__(self, max_blank: float = 0.8, neighbours: int = 5) -> None:
        self.max_blank = max_blank
        self.neighbours = neighbours

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the scales, donors and categories of `X`, of shape (rows, features)."""
        table = self._read(X, reset=True)
        sparse = (table.isna().mean() > self.max_blank) | table.isna().all()
        kept = table.loc[:, ~sparse]
        if not (kept.nunique() > 1).any():
            raise InputError(
                f"No feature can tell these {len(table)} samples apart: each is "
                f"constant or over {self.max_blank:.0%} blank. Choose other features."
            )
        for name in kept.select_dtypes(["datetime", "datetimetz", "timedelta"]):
            raise InputError(f"{name!r} holds dates. Give a number, such as the year.")
        self.dropped_ = list(table.columns[sparse])
        self.numbers_ = [name for name in kept if is_numeric_dtype(kept[name])]
        self.texts_ = [name for name in kept if name not in self.numbers_]
        if self.numbers_:
            numbers = as_numbers(table, self.numbers_, blanks=True)
            sizes = pd.DataFrame(np.abs(numbers)).replace(0, np.nan)
            self.sizes_ = sizes.median().fillna(1).to_numpy()
            self.scaler_ = StandardScaler()
            scaled = self.scaler_.fit_transform(np.arcsinh(numbers / self.sizes_))
            self.donors_ = scaled[sample(len(table), MOST_DONORS, 0)]
        if self.texts_:
            texts = self._texts(table)
            self.encoder_ = OneHotEncoder(
                categories=[telling_categories(cells, y) for cells in texts.T],
                handle_unknown="ignore",
                sparse_output=False,
            ).fit(texts)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return the numbers' columns, followed by the categories' columns."""
        check_is_fitted(self)
        table, parts = self._read(X, reset=False), []
        if self.numbers_:
            numbers = as_numbers(table, self.numbers_, blanks=True)
            scaled = self.scaler_.transform(np.arcsinh(numbers / self.sizes_))
            parts.append(fill_blanks(scaled, self.donors_, self.neighbours))
        if self.texts_:
            parts.append(self.encoder_.transform(self._texts(table)))
        return np.hstack(parts)

    def _texts(self, table: pd.DataFrame) -> np.ndarray:
        return table[self.texts_].astype(object).map(_as_category).to_numpy(object)


def telling_categories(cells: np.ndarray, classes: Any) -> list[str]:
    """Return the categories, or else the 200 that add most to Pearson's chi-square."""
    worth = pd.Series(cells).value_counts()
    if len(worth) > MOST_CATEGORIES and classes is not None:
        seen = pd.crosstab(cells, np.asarray(classes))
        expected = expected_freq(seen)
        worth = ((seen - expected) ** 2 / expected).sum(axis=1)
    return sorted(worth.nlargest(MOST_CATEGORIES).index)


def fill_blanks(scores: np.ndarray, donors: np.ndarray, count: int) -> np.ndarray:
    """Give each blank z-score the mean of its `count` nearest donors, or else zero.

    Donors that tie for the last place all count. scikit-learn's KNNImputer picks
    among them, and picks differently on different processors.
    """
    blank, filled = np.isnan(scores), np.nan_to_num(scores)
    has, theirs = ~np.isnan(donors), np.nan_to_num(donors)
    # Over the columns that two rows share, (x - y)² sums to one product of matrices.
    terms = np.hstack([has, -2 * theirs, theirs**2]).T
    gappy = np.flatnonzero(blank.any(axis=1))
    for rows in np.array_split(gappy, 1 + len(gappy) // BLOCK):
        ours, known = filled[rows], 1.0 - blank[rows]
        squares, shared = np.hstack([ours**2, ours, known]) @ terms, known @ has.T
        distances = np.where(shared > 0, squares / shared.clip(1), np.inf)
        for at in np.flatnonzero(blank[rows].any(axis=0) & has.any(axis=0)):
            gaps = distances[blank[rows, at]].compress(has[:, at], axis=1)
            last = min(count, gaps.shape[1]) - 1
            near = gaps < np.partition(gaps, last)[:, [last]] + 1e-9
            totals = near @ donors[has[:, at], at]
            filled[rows[blank[rows, at]], at] = totals / near.sum(axis=1).clip(1)
    return filled


def _as_category(value: Any) -> str:
    """Write a cell as text, so that the code 2 is one category however it was read."""
    if pd.isna(value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
