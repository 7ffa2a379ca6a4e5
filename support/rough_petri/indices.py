"""Two standard indices of trophic state: China's TLI and Carlson's TSI."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from support.errors import InputError, one_of, suggestion

# A part of an index is intercept + slope × ln(value), and has a weight. Chlorophyll is
# in µg/L, Secchi depth in m, and the rest in mg/L.
PARTS: dict[str, dict[str, tuple[float, float, float]]] = {
    "TLI": {
        "chlorophyll": (25.0, 10.86, 0.2663),
        "phosphorus": (94.36, 16.24, 0.1879),
        "nitrogen": (54.53, 16.94, 0.1790),
        "permanganate": (1.09, 26.61, 0.1834),
        "secchi": (51.18, -19.4, 0.1834),
    },
    "Carlson": {
        "chlorophyll": (30.6, 9.81, 1),
        "phosphorus": (4.15 + 14.42 * np.log(1000), 14.42, 1),
        "secchi": (60.0, -14.41, 1),
    },
}
BANDS = {"TLI": [30, 50, 60, 70], "Carlson": [40, 50, 70]}
TO_MILLIGRAMS = {"mg/L": 1.0, "ug/L": 0.001, "µg/L": 0.001}
# In mg/L. A range of a thousandfold cannot hold a median under both units.
USUAL_MEDIANS = {"phosphorus": (0.002, 2), "nitrogen": (0.02, 20)}


def trophic_index(
    table: pd.DataFrame,
    columns: Mapping[str, Hashable],
    index: str = "TLI",
    nutrient_unit: str = "mg/L",
) -> pd.Series:
    """Return each row's index: the weighted mean of the parts that it has.

    `columns` says which column holds ``chlorophyll`` (µg/L), ``phosphorus`` and
    ``nitrogen`` (in `nutrient_unit`), ``permanganate`` (mg/L) or ``secchi`` (m). A
    value that is blank or not above zero has no logarithm, and so gives no part.

    >>> import pandas as pd
    >>> from support.rough_petri.indices import trophic_index
    >>> trophic_index(pd.DataFrame({"SD": [1.0]}), {"secchi": "SD"}, "Carlson").item()
    60.0
    """
    index = one_of("index", index, list(PARTS))
    numbers = table.select_dtypes("number")
    total = weights = pd.Series(0.0, table.index)
    for measure, name in columns.items():
        measure = one_of("A measurement", measure, list(PARTS["TLI"]))
        if name not in numbers:
            raise InputError(
                f"{measure} must name a feature that holds numbers, not {name!r}. "
                + suggestion(name, numbers)
            )
        if measure in PARTS[index]:
            intercept, slope, weight = PARTS[index][measure]
            values = numbers[name].astype(float)
            values *= _factor(nutrient_unit) if measure in USUAL_MEDIANS else 1
            part = intercept + slope * np.log(values.where(values > 0))
            total = total + weight * part.fillna(0)
            weights = weights + weight * part.notna()
    return (total / weights).rename(index)


@dataclass(repr=False, eq=False)
class IndexClassifier(ClassifierMixin, BaseEstimator):
    """Cuts a `trophic_index` at its standard limits, and names each band.

    A band takes the commonest class of the training rows in it, so that the classes
    may have any names. The limits are not fitted.
    """

    columns: Mapping[str, Hashable]
    index: str = "TLI"
    nutrient_unit: str = "mg/L"

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Name the bands."""
        self.classes_, classes = np.unique(y, return_inverse=True)
        counts = np.zeros((len(BANDS["TLI"]) + 2, len(self.classes_)))
        np.add.at(counts, (self._bands(X), classes), 1)
        counts[~counts.any(axis=1)] = counts.sum(axis=0)
        self.names_ = self.classes_[counts.argmax(axis=1)]
        for measure, name in self.columns.items():
            low, high = USUAL_MEDIANS.get(measure, (-np.inf, np.inf))
            median, factor = X[name][X[name] > 0].median(), _factor(self.nutrient_unit)
            if median * factor < low or median * factor > high:
                raise InputError(
                    f"Column {name!r} has a median of {median:.3g}, which is unlikely "
                    f"for {measure} in {self.nutrient_unit}. Set nutrient_unit to ug/L "
                    f"or mg/L, or leave {measure} unset."
                )
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """Return the name of each row's band."""
        return self.names_[self._bands(X)]

    def _bands(self, X: pd.DataFrame) -> np.ndarray:
        values = trophic_index(X, self.columns, self.index, self.nutrient_unit)
        return np.where(values.isna(), -1, np.digitize(values, BANDS[values.name]))


def _factor(unit: str) -> float:
    return TO_MILLIGRAMS[one_of("nutrient_unit", unit, list(TO_MILLIGRAMS))]
