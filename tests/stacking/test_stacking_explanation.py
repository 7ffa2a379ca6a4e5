import subprocess
import sys
from itertools import permutations, product
from math import comb

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from envirobook.studies.stacking.figures import beeswarm
from support import style
from support.errors import InputError
from support.stacking import RiskEnsemble, plots
from support.stacking.explanation import explain, typical_rows


def fitted(table, labels):
    return RiskEnsemble(["LDA", "SVM"], search=1, folds=2).fit(table, labels)


def test_values_are_the_mean_gain_over_every_order(sites):
    table, labels = sites
    table["lead"] *= 1e-9
    model, background = fitted(table, labels), table[20:30]
    case = table.iloc[0].to_dict()  # it has a blank number and a blank text

    def val(known):
        mixed = background.assign(**{name: case[name] for name in known})
        return model.probabilities(mixed)["red"].mean()

    expected = dict.fromkeys(table, 0)
    for order in permutations(table):
        for at, name in enumerate(order):
            expected[name] += (val(order[: at + 1]) - val(order[:at])) / 6
    found = explain(model, table[:1], background).of("red").iloc[0]
    assert found.to_dict() == pytest.approx(expected)


def exact(model, row, background):
    """Eq. 1 as it is written, from every subset."""
    p, subsets = row.shape[1], list(product([False, True], repeat=row.shape[1]))
    own, others = row.to_numpy(), background.to_numpy()
    mixed = np.vstack([np.where(known, own, others) for known in subsets])
    chances = model.probabilities(pd.DataFrame(mixed, columns=row.columns)).to_numpy()
    val = dict(
        zip(subsets, chances.reshape(2**p, len(others), -1).mean(1), strict=True)
    )
    phi = np.zeros((p, chances.shape[1]))
    for known, j in product(subsets, range(p)):
        if not known[j]:
            gain = val[*known[:j], True, *known[j + 1 :]] - val[known]
            phi[j] += gain / (p * comb(p - 1, sum(known)))
    return phi


def test_sampled_values_lie_near_the_exact_ones_and_nearer_with_more_rounds():
    # Every column matters, and there are more than the ten that shap keeps by default.
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 11)))
    model = fitted(table, np.where(table.sum(axis=1) > 1, "high", "low"))
    row, background = table[:1], typical_rows(model, table)
    truth = exact(model, row, background)
    rough, usual, fine = (explain(model, row, background, n).values for n in (1, 6, 40))
    errors = [np.abs(values - truth).mean() for values in (rough, usual, fine)]
    assert errors[1] < 0.003 and errors[2] < errors[0] / 2
    assert (usual != 0).all()


def test_errors_cancel_over_the_background():
    # With the same subsets for every background row, copies of one would gain nothing.
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(150, 10)))
    model = fitted(table, np.where(table.sum(axis=1) > 0, "high", "low"))
    row, other = table[:1] * 0 + 1, table[:1] * 0 - 1
    truth = exact(model, row, other)
    one, many = (explain(model, row, pd.concat([other] * n)).values for n in (1, 40))
    assert np.abs(many - truth).mean() < np.abs(one - truth).mean() / 2


def test_the_seed_alone_fixes_the_values_and_they_add_up(sites):
    table, labels = sites
    table[list("abcdef")] = np.random.default_rng(0).normal(size=(150, 6))
    table["constant"] = 1
    model, rows, background = fitted(table, labels), table[:2], table[20:30]
    np.random.seed(5)
    first, again, other = (explain(model, rows, background, 6, s) for s in (0, 0, 1))
    assert np.random.random() == np.random.RandomState(5).random()
    assert (first.values == again.values).all() and (first.values != other.values).any()
    for level, chances in model.probabilities(rows).items():
        total = first.baseline[level] + first.of(level).sum(axis=1)
        np.testing.assert_allclose(total, chances)
    assert first.importance().index[[0, -1]].tolist() == ["lead", "constant"]


def test_a_row_that_is_its_own_background_has_no_values(sites):
    table, labels = sites
    values = explain(fitted(table, labels), table[:1], table[:1]).values
    assert values.shape == (1, 3, labels.nunique()) and not values.any()


def test_shaps_figures_take_text_and_blanks_and_keep_names_as_text():
    rows = pd.DataFrame({"$\\b{ to $9": [1, 2], "kind": ["a", None], "gap": np.nan})
    values = pd.DataFrame([[0.3, -0.1, 0.02], [0.1, 0, 0]], columns=rows.columns)
    with plt.rc_context(), plt.ion():
        style.apply()
        for ax in beeswarm(values, rows), plots.waterfall(values.loc[0], 0.05):
            ax.figure.draw_without_rendering()  # as a formula, that name would fail
            assert set(rows) == {label.get_text() for label in ax.get_yticklabels()}
        ends = [twin.get_xticklabels()[0].get_text() for twin in ax.figure.axes[1:]]
        assert "5.0%" in ends[0] and "27.0%" in ends[1] and plt.isinteractive()
    plt.close("all")


def test_shap_loads_only_when_it_is_used():
    code = "import sys, support.stacking.explanation; print('shap' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"


def test_a_small_background_has_the_mean_probabilities_of_all_rows(sites):
    table, labels = sites
    model = fitted(table, labels)
    typical = model.probabilities(typical_rows(model, table, 30)).mean()
    np.testing.assert_allclose(typical, model.probabilities(table).mean(), atol=0.01)


def test_groups_and_the_long_table_keep_the_names(sites):
    table, labels = sites
    result = explain(fitted(table, labels), table[:2], table[20:25])
    red = result.of("red")
    grouped = result.of("red", {"lead": "water", "depth": "site", "source": "site"})
    pd.testing.assert_series_equal(
        grouped["site"], red["depth"] + red["source"], check_names=False
    )
    line = result.table().loc[3, "source", "red"]
    assert line.tolist() == [red.at[3, "source"], result.baseline["red"]]
    with pytest.raises(InputError, match="Did you mean 'red'"):
        result.of("Red")
    with pytest.raises(InputError, match="depth and source"):
        result.of("red", {"lead": "water"})
