"""Blanks are filled from the nearest rows, in whatever order those come."""

import numpy as np
import pytest
from sklearn.impute import KNNImputer
from sklearn.metrics.pairwise import nan_euclidean_distances

from support.stacking.preparation import fill_blanks


def gappy(blanks, digits=9):
    generator = np.random.default_rng(0)
    numbers = generator.normal(size=(900, 8)).round(digits)
    numbers[generator.random(numbers.shape) < blanks] = np.nan
    return numbers[100:], numbers[:100]


@pytest.mark.parametrize("blanks", [0, 0.2])
def test_without_ties_it_is_scikit_learns_imputer(blanks):
    rows, donors = gappy(blanks)
    expected = KNNImputer().fit(donors).transform(rows)
    np.testing.assert_allclose(fill_blanks(rows, donors, 5), expected, atol=1e-12)


@pytest.mark.parametrize("digits", [0, 9])  # whole numbers make donors tie
@pytest.mark.parametrize("blanks", [0.2, 0.7, 0.97, 0.995])
def test_tied_donors_all_count_in_any_order(blanks, digits):
    rows, donors = gappy(blanks, digits)
    squares, expected = nan_euclidean_distances(rows, donors, squared=True), rows.copy()
    for row, column in np.argwhere(np.isnan(rows)):
        able = ~np.isnan(squares[row] + donors[:, column])
        gaps, values = squares[row, able] / 8, donors[able, column]
        near = values[gaps < np.sort(gaps)[:5].max(initial=0) + 1e-9]
        expected[row, column] = near.mean() if len(near) else 0
    for order in donors, donors[::-1]:
        np.testing.assert_allclose(fill_blanks(rows, order, 5), expected, atol=1e-12)
