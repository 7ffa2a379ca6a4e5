import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import check_grad
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score
from sklearn.neighbors import KernelDensity, KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

from support import datasets
from support.errors import InputError
from support.rough_petri import RoughPetriClassifier, baselines, first_match, validation
from support.rough_petri.folds import deal_folds
from support.rough_petri.indices import IndexClassifier, trophic_index
from support.rough_petri.timing import listed, look_up_each, time_against_rows

ROOT = Path(__file__).parents[2]
LAKES = datasets.load("simulated_lakes")[:200]
X, Y = LAKES.loc[:, "phosphorus":"turbidity"], LAKES["state"]
RANKS = X.rank(pct=True).to_numpy()
FOLDS = deal_folds(Y)


def test_folds_share_out_each_class_and_keep_groups_whole():
    counts = pd.crosstab(Y, FOLDS)
    assert (counts.max(axis=1) - counts.min(axis=1)).max() <= 1
    groups = np.arange(200) % 23
    folds = pd.Series(deal_folds(Y, groups))
    assert set(folds.groupby(groups).nunique()) == {1} and folds.nunique() == 4


def test_nothing_is_learnt_from_a_folds_own_classes():
    test = FOLDS == 1
    changed = Y.mask(test, "eutrophic")
    model = RoughPetriClassifier()
    before, after = (
        validation.validate_rules(model, X, y, FOLDS) for y in (Y, changed)
    )
    assert before.held_out[test].equals(after.held_out[test])
    assert not before.held_out[~test].equals(after.held_out[~test])
    covered = before.held_out["covered"]
    right = (before.held_out["predicted"] == Y)[covered].mean()
    assert before.totals["atca"] == pytest.approx((covered.mean() + right) / 2)


def test_a_pruning_level_is_scored_as_a_model_with_that_level_would_be():
    model = RoughPetriClassifier(min_support=4, max_rules=None).fit(X[:150], Y[:150])
    said = model.explain(X[150:])
    right = (said["predicted"] == Y[150:])[said["covered"]].mean()
    row = model.pruning_scores(X[150:], Y[150:], [1, 4]).loc[4]
    expected = [len(model.rules_), said["covered"].mean(), right]
    assert row[:3].tolist() == pytest.approx(expected)


def test_the_inner_folds_keep_a_sites_samples_together():
    # Parted samples would reward a card that learns each site by heart.
    sites = np.repeat(np.arange(40), 6)
    table = pd.DataFrame({"place": sites.astype(str)})
    state = pd.Series(sites % 2)
    parted = RoughPetriClassifier().fit(table, state)
    together = RoughPetriClassifier().fit(table, state, sites)
    assert len(together.rules_) <= 2 and len(parted.rules_) >= 15
    folds = deal_folds(state, sites)
    tested = validation.validate_rules(parted, table, state, folds, groups=sites)
    assert tested.totals["rules"] <= 2


def test_rivals_take_text_and_blanks_and_never_see_their_test_classes(quick_rivals):
    quick_rivals()
    table = X.assign(land=["farm", "wood", None, "town"] * 50, secchi=X["secchi"][5:])
    test, columns = FOLDS == 1, {"nitrogen": "nitrogen"}
    before, after = (
        validation.rival_predictions(table, y, FOLDS, columns, "ug/L")
        for y in (Y, Y.mask(test, "eutrophic"))
    )
    assert before[test].equals(after[test])
    assert "TLI index" in before and "Carlson index" not in before
    scores = validation.score_methods(before, Y, FOLDS)
    assert scores.loc["PNN", "accuracy"] == (before["PNN"] == Y).mean()


def test_on_real_lakes_forty_rules_come_within_five_points_of_a_forest(external):
    features = ["PTL", "NTL", "DOC", "SECMEAN", "TURB"]
    real = pd.read_csv(external / "ltmData.csv")[[*features, "TS_CHLA_4"]].dropna()
    table, state = real[features], real["TS_CHLA_4"]
    folds = deal_folds(state)
    rules = validation.validate_rules(RoughPetriClassifier(), table, state, folds)
    forest = validation.rival_predictions(table, state, folds)["Random forest"]
    assert rules.pruning["rules"].max() <= 40
    to_beat = max((forest == state).mean(), 0.68) - 0.05
    assert (rules.held_out["predicted"] == state).mean() >= to_beat


@pytest.mark.slow
def test_the_stored_card_and_scores_are_those_of_the_real_lakes(external):
    script = runpy.run_path(str(ROOT / "benchmarks" / "epa_lakes.py"))
    found = script["tables"](external / "ltmData.csv")
    for name in ("card", "scores"):
        stored = datasets.load(f"epa_lakes/{name}")
        pd.testing.assert_frame_equal(
            found[name], stored, check_dtype=False, atol=0.001
        )


def test_on_real_lakes_twelve_rules_come_near_a_tree_of_eight_leaves():
    scores = datasets.load("epa_lakes/scores").set_index(["method", "most_rules"])
    assert scores.accuracy["card", 12] >= scores.accuracy["tree", 8] - 0.03


@pytest.mark.slow
def test_so_they_do_on_the_water_systems():
    systems = datasets.load("water_systems")
    table = systems.loc[:, "PFBA":"earlier_max"]
    folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=4, random_state=1)
    card, tree = (
        cross_val_score(model, table, systems["risk"], cv=folds).mean()
        for model in (
            RoughPetriClassifier(max_rules=12),
            DecisionTreeClassifier(max_leaf_nodes=8, random_state=0),
        )
    )
    assert card >= tree - 0.03


@pytest.mark.parametrize(
    "name", ["GRNN", "PNN", "Elman", "ProjectionPursuit", "CloudModel"]
)
def test_baselines_are_scikit_learn_classifiers(name):
    results = check_estimator(getattr(baselines, name)(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45


def test_the_kernel_networks_agree_with_scikit_learns_kernels():
    known, state, new = RANKS[:150], Y[:150], RANKS[150:]
    weighted = KNeighborsClassifier(
        150, weights=lambda d: np.exp(-((d / 0.07) ** 2) / 2)
    )
    said = baselines.GRNN().fit(known, state).predict(new)
    assert said.tolist() == weighted.fit(known, state).predict(new).tolist()
    densities = {
        kind: KernelDensity(bandwidth=0.1).fit(known[state == kind]).score_samples(new)
        for kind in state.unique()
    }
    said = baselines.PNN().fit(known, state).predict(new)
    assert said.tolist() == pd.DataFrame(densities).idxmax(axis=1).tolist()


def test_the_elman_gradient_matches_finite_differences():
    model = baselines.Elman()
    model.hidden, model.steps, model.rounds = 3, 3, 2
    model.fit(RANKS[:20], Y[:20])
    members = pd.get_dummies(Y[:20]).to_numpy(float)
    loss, gradient = (
        lambda weights, at=at: model._loss(weights, RANKS[:20], members)[at]
        for at in (0, 1)
    )
    assert check_grad(loss, gradient, model.weights_) < 1e-4


def test_the_cloud_of_normal_data_has_its_mean_and_deviation():
    values = np.random.default_rng(0).normal(0.5, 0.1, (20_000, 1))
    cloud = baselines.CloudModel().fit(values, np.zeros(len(values)))
    found = cloud.expectation_.item(), cloud.entropy_.item()
    assert found == pytest.approx((0.5, 0.1), abs=0.003)


def test_projection_pursuit_finds_the_axis_along_which_rows_cluster():
    rows = np.random.default_rng(0).normal(0, 0.02, (100, 3))
    rows[:50, 1] += 1
    model = baselines.ProjectionPursuit().fit(rows, rows[:, 1] > 0.5)
    assert abs(model.direction_[1]) > 0.9


def test_carlsons_three_parts_agree_on_a_lake_at_50():
    lake = pd.DataFrame({"chlorophyll": [7.2], "phosphorus": [24], "secchi": [2]})
    for name in lake:
        index = trophic_index(lake, {name: name}, "Carlson", "ug/L")
        assert index.item() == pytest.approx(50, abs=0.1)


def test_tli_rescales_its_weights_over_the_values_present():
    lakes = pd.DataFrame({"Chla": [1, 1, np.nan], "TN": [1, 0, np.nan]})
    index = trophic_index(lakes, {"chlorophyll": "Chla", "nitrogen": "TN"})
    both = (0.2663 * 25 + 0.179 * 54.53) / (0.2663 + 0.179)
    assert index.tolist() == pytest.approx([both, 25, np.nan], nan_ok=True)
    with pytest.raises(InputError, match="secchi must name a feature"):
        trophic_index(lakes, {"secchi": "SD"})


def test_an_indexs_bands_are_named_by_the_training_rows():
    lakes = pd.DataFrame({"SD": [8, 7, 6, 0.2]})
    model = IndexClassifier({"secchi": "SD"}, "Carlson").fit(lakes, list("aabc"))
    assert model.predict(pd.DataFrame({"SD": [20, 0.1, np.nan]})).tolist() == list(
        "aca"
    )


def test_nutrients_in_the_wrong_unit_are_refused():
    model = IndexClassifier({"phosphorus": "phosphorus"}, nutrient_unit="mg/L")
    with pytest.raises(InputError, match="unlikely for phosphorus in mg/L"):
        model.fit(X, Y)


def test_the_timed_look_ups_do_the_same_work_as_the_net():
    model = RoughPetriClassifier(min_support=1, max_rules=None).fit(X, Y)
    table = model.decision_table(X)
    by_net = model.net_.winner(model.markings(X)).tolist()
    assert look_up_each(listed(model), table) == by_net
    assert first_match(listed(model), table).tolist() == by_net
    assert time_against_rows(model, X, Y, [50, 100]).index.tolist() == [50, 100]
