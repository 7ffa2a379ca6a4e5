import numpy as np
import pandas as pd
import pytest
from pytest import approx

from support import lp
from support.errors import InputError
from support.fuzzy_regression import CoveringBand, FuzzyLinearRegression, hold_out

DIAMOND = FuzzyLinearRegression("diamond")


def draw(generator, rows, noise="normal"):
    X = generator.uniform(0, 10, (rows, 1))
    y = 2 * X[:, 0] + getattr(generator, noise)(size=rows)
    return X, y, generator.uniform(1, 2, rows)


@pytest.mark.parametrize(
    "method, noise, coverage",
    [
        ("shakouri_nadimi", "normal", 0.9),
        ("shakouri_nadimi", "lognormal", 0.9),
        ("tanaka", "lognormal", 0.7),
    ],
)
def test_it_holds_the_share_asked_of_new_ranges(method, noise, coverage):
    generator, held = np.random.default_rng(0), []
    for _ in range(5):
        band = CoveringBand(FuzzyLinearRegression(method), coverage)
        band.fit(*draw(generator, 299, noise))
        X, y, e = draw(generator, 3000, noise)
        low, high = band.predict_interval(X).T
        held.append(np.mean((low <= y - e) & (y + e <= high)))
    assert np.mean(held) == approx(coverage, abs=0.035)


def test_the_margin_is_a_rank_of_errors_on_rows_left_out():
    X, y, _ = draw(np.random.default_rng(0), 9)
    misses = [
        abs(y[i] - np.polyval(np.polyfit(np.delete(X, i), np.delete(y, i), 1), X[i, 0]))
        for i in range(9)
    ]
    for coverage, rank in [(0.9, 9), (0.8, 8), (0.71, 8), (0.7, 7)]:
        band = CoveringBand(DIAMOND, coverage).fit(X, y, 1)
        assert band.margin_ == approx(sorted(misses)[rank - 1])
    assert np.ptp(band.predict_interval([[3]])) == approx(2 + 2 * band.margin_)


def test_with_periods_each_error_comes_from_earlier_rows():
    X, y, _ = draw(np.random.default_rng(0), 20)
    misses = [
        abs(y[i] - np.polyval(np.polyfit(X[:i, 0], y[:i], 1), X[i, 0]))
        for i in range(10, 20)
    ]
    quarters = [f"Q{i % 4 + 1} {2000 + i // 4}" for i in range(20)]
    band = CoveringBand(DIAMOND).fit(X[::-1], y[::-1], periods=quarters[::-1])
    assert band.errors_ == approx(sorted(misses))
    tested = hold_out(pd.DataFrame({"when": quarters[::-1]}), "when")
    assert list(np.flatnonzero(tested)) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("copies", [1, 3])
def test_too_few_rows_give_no_finite_band_however_often_they_are_copied(copies):
    X, y, e = (np.repeat(a, copies, 0) for a in draw(np.random.default_rng(0), 8))
    band = CoveringBand(DIAMOND).fit(X, y, e)
    assert band.most_coverage_ == approx(8 / 9)
    assert band.predict_interval([[3]]).tolist() == [[-np.inf, np.inf]]
    assert np.isfinite(band.predict_interval([[3]], 8 / 9)).all()


def test_bad_settings_are_explained():
    data = draw(np.random.default_rng(0), 9)
    with pytest.raises(InputError, match="coverage must lie between 0 and 1"):
        CoveringBand(DIAMOND, 90).fit(*data)
    with pytest.raises(InputError, match="each of the 9 rows"):
        CoveringBand(DIAMOND).fit(*data, periods=[1, 2])


@pytest.mark.parametrize("method", ["tanaka", "conjunction", "shakouri_nadimi"])
def test_a_solver_that_answers_another_program_is_caught(method, monkeypatch):
    solve = lp.solve

    def wrongly(model):
        for column, cost in enumerate(model.getLp().col_cost_):
            model.changeColCost(column, 0.9 * cost)
        solve(model)

    monkeypatch.setattr(lp, "solve", wrongly)
    with pytest.raises(lp.SolverError, match="not the optimum"):
        FuzzyLinearRegression(method).fit(*draw(np.random.default_rng(0), 20))
