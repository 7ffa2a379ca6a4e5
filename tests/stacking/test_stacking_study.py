import re
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from benchmarks.truth import measure, opened
from benchmarks.truth.stacking import WORLDS
from envirobook.studies import stacking as steps
from envirobook.studies.stacking.rivals import best_sort
from envirobook.studies.wording import wording
from support.errors import InputError
from support.page.text import plain
from support.stacking import Comparison, RiskEnsemble, compare

QUICK = {"folds": 2, "search": 1, "explained": 2}
ROLES = {"features": ["a", "b"], "target": "risk"}


def cases(rows=200):
    """Simulated rows, of which the fifth with the largest `a` are risky."""
    table = pd.DataFrame(np.random.default_rng(0).normal(10, 1, (rows, 2)).round(3))
    table.columns = ["a", "b"]
    risk = np.where(table["a"].rank(pct=True) > 0.8, "high", "low")
    return table.assign(risk=risk, site=[f"S{n}" for n in range(rows)])


def revisited(years=5, sites=40):
    """Simulated sites that keep their features and their level, which are unrelated."""
    generator = np.random.default_rng(0)
    first = cases(sites).assign(
        risk=generator.permutation(["low", "high"] * (sites // 2))
    )
    table = pd.concat([first.assign(year=2020 - n) for n in range(years)])
    table[["a", "b"]] += generator.normal(0, 0.005, (len(table), 2)).round(4)
    return table.reset_index(drop=True)


def set_up(table, **parameters):
    return steps.Setup(opened("stacking", table, **ROLES | QUICK | parameters))


def answer(setup, stack, forest=0, regression=0, column=0):
    """Return the facts and words for ways that give every row these chances."""
    labels, index = setup.labels, setup.labels.index
    result = Comparison(
        labels,
        pd.Series(1, index, name="fold"),
        labels.to_frame("full stack"),
        pd.DataFrame({"low": 1 - stack, "high": stack}, index),
        np.arange(len(index)),
        pd.Series(forest, index),
    )
    simple = pd.DataFrame({"regression": regression, "column": column}, index)
    caught = steps.catch(setup, result, simple)
    listed = steps.visits(setup, result, simple, caught.advised)
    facts = steps.Facts(setup, result, caught, listed, None)
    words = wording("stacking", setup.study)
    text = plain(words.frame.findings(words, facts, []) + words.lengths(caught))
    return SimpleNamespace(**vars(facts), text=" ".join(text.split()))


@pytest.mark.parametrize(
    ("ways", "advised", "said"),
    [
        ("right wrong wrong wrong", "stack", "clearly beats one random forest"),
        ("right right wrong wrong", "stack", "cannot tell the stack's list from one"),
        ("right right right wrong", "regression", "we advise logistic regression"),
        ("right right right right", "column", "sort by a, largest first"),
        ("wrong right wrong wrong", "forest", "clearly worse than one random forest"),
        ("wrong wrong wrong wrong", None, "Do not plan"),
        ("tied tied tied tied", None, "not shown to beat picking at random"),
    ],
)
def test_the_simplest_way_that_does_as_well_is_advised(ways, advised, said):
    # The risky rows come first, so ties must not be settled by the file's order.
    setup = set_up(cases().sort_values("risk"), unit="site")
    right = setup.features["a"].rank(pct=True)
    chances = {"right": right, "wrong": 1 - right, "tied": right * 0}
    found = answer(setup, *map(chances.get, ways.split()))
    assert found.caught.advised == advised and said in found.text
    if advised:
        assert set(found.listed.ranked.query("visit").index) == set(
            right.nlargest(20).index
        )


def test_the_list_is_what_was_counted_and_owns_up_to_false_alarms():
    setup = set_up(cases(), unit="site")
    chance = (setup.features["a"] + setup.features["b"] / 2).rank(pct=True) * 0.9
    mistake = setup.features["a"].idxmin()
    chance[mistake] = 1
    found = answer(setup, chance, chance)
    top = chance.nlargest(20).index
    assert found.listed.ranked.query("visit").index.tolist() == top.tolist()
    assert found.caught.found["stack"] == (setup.labels[top] == "high").sum()
    assert found.caught.found["random"] == pytest.approx(4)
    assert "Visit S" not in found.text  # these rows' levels are known
    assert "“low” (a false alarm" in found.text


@pytest.mark.parametrize(
    ("change", "settings", "message"),
    [
        ({"risk": ["clay", "sand"] * 100}, {}, "Set levels to clay and sand"),
        ({"risk": ["yes", "no"] * 100}, {}, "Set levels to no and yes"),
        ({"risk": ["TRUE", "FALSE"] * 100}, {}, "Set levels to FALSE and TRUE"),
        ({"risk": [1, 0] * 100}, {}, "Set levels to 0 and 1"),
        ({"id": range(200)}, {"features": ["id", "a"]}, "'id' looks like an id"),
        ({}, {"costs": [1]}, "costs needs a positive number for low and high"),
        ({"risk": [1.5] * 199 + [90]}, {}, "has 199 and .* has 1. .* other cuts"),
        ({"year": 2020}, {"period": "year"}, "holds one period"),
        (
            {"year": [1, 2] * 100, "risk": ["high", "low", "low", "low"] * 50},
            {"period": "year"},
            "later periods hold no row at the top level",
        ),
        (
            {"year": [1, 2] * 100, "risk": ["low", "high"] * 100},
            {"period": "year"},
            "two rows before the periods that are tested",
        ),
    ],
)
def test_faults_are_refused_before_any_fit(change, settings, message):
    with pytest.raises(InputError, match=message):
        set_up(cases().assign(**change), **settings)


def test_only_a_simple_ways_share_of_useful_visits_has_a_ceiling():
    setup = set_up(cases())
    fair = (setup.features["a"] + setup.features["b"]).rank(pct=True)
    stack, simple = answer(setup, fair), answer(setup, fair, regression=fair)
    share, low, high = simple.caught.hit_rate
    assert low < share < high < 1 and f"{low:.0%} to {high:.0%}" in simple.text
    assert stack.caught.hit_rate == (share, low, 1)
    assert f"{low:.0%} or more" in stack.text


def test_a_lead_of_four_cases_is_not_clear():
    setup = set_up(cases(400).assign(risk=["high"] * 30 + ["low"] * 370))
    right = (setup.labels == "high") * 0.5 + 0.2
    found = answer(setup, right, right.mask(np.arange(400) < 4, 0))
    assert (found.caught.found["stack"], found.caught.found["forest"]) == (30, 26)
    assert found.caught.leads["forest"] == "unclear"


def test_five_riskiest_cases_are_too_few_for_a_verdict():
    setup = set_up(cases().assign(risk=["high"] * 5 + ["low"] * 195))
    right = (setup.labels == "high") * 0.5
    assert "too few separate cases" in answer(setup, right, right).text


def test_twenty_rows_can_show_that_a_ranking_works():
    table = cases(20).assign(risk=lambda t: np.where(t["a"].rank() > 6, "high", "low"))
    setup = set_up(table)
    right = setup.features["a"].rank(pct=True)
    assert "clearly beats picking at random" in answer(setup, right, right).text


def test_blank_units_are_not_one_site():
    table = cases()
    table.loc[20:, "site"] = None
    setup = set_up(table, unit="site")
    assert [len(held_out) for _, held_out in setup.parts] == [100, 100]


@pytest.mark.parametrize("names", [("yes", "no"), ("TRUE", "FALSE"), (1, 0)])
def test_the_user_may_say_that_yes_is_safe(names):
    table = cases()
    table["safe"] = table["risk"].map({"low": names[0], "high": names[1]})
    setup = set_up(table, target="safe", levels=list(map(str, names)))
    assert setup.risky.tolist() == (table["risk"] == "high").tolist()


def test_a_unit_named_like_a_result_keeps_its_values():
    setup = set_up(cases().rename(columns={"site": "rank"}), unit="rank")
    ranked = answer(setup, setup.features["a"].rank(pct=True)).listed.ranked
    assert ranked["your_rank"].equals(setup.units[ranked.index])


def test_rare_categories_that_hold_the_risk_are_all_caught():
    generator = np.random.default_rng(0)
    kinds = np.repeat([f"kind {n:02}" for n in range(22)], [16] * 12 + [8] * 10)
    table = pd.DataFrame({"a": kinds, "b": generator.normal(size=len(kinds)).round(3)})
    setup = set_up(table.assign(risk=np.where(kinds >= "kind 20", "high", "low")))
    result = compare(ensemble=setup.ensemble.set_params(folds=2), **setup.test)
    found = steps.catch(setup, result, steps.rivals(setup)).found
    assert found["stack"] == found["regression"] == found["column"] == 16


def test_the_best_sort_may_fall_and_is_not_won_by_remembering_rows():
    generator = np.random.default_rng(0)
    oxygen, names = generator.normal(size=300), generator.integers(200, size=300)
    table = pd.DataFrame({"street": names.astype(str), "oxygen": oxygen})
    risky = pd.Series(oxygen + generator.normal(size=300) < -1)
    assert best_sort(table, risky)[:2] == ("oxygen", -1)


def test_the_simple_ways_do_not_see_a_held_out_rows_level():
    setup = set_up(cases())
    before, held_out = steps.rivals(setup), setup.labels.index[setup.parts[0][1]]
    setup.risky[held_out] = ~setup.risky[held_out]
    changed = (steps.rivals(setup) != before).any(axis=1)
    assert not changed[held_out].any() and changed.drop(held_out).all()


def test_chance_seldom_earns_a_verdict_and_the_range_holds_the_true_share():
    setup, generator = set_up(cases()), np.random.default_rng(0)
    labels, index, advised, held = setup.labels, setup.labels.index, 0, 0
    for _ in range(40):
        noise = pd.DataFrame(generator.random((200, 4)), index)
        parts = labels, None, None, noise[[0]], np.arange(200), noise[1]
        simple = noise[[2, 3]].set_axis(["regression", "column"], axis=1)
        caught = steps.catch(setup, Comparison(*parts), simple)
        advised += caught.advised is not None
        held += caught.hit_rate[1] <= 0.2 <= caught.hit_rate[2]
    assert advised <= 2 and held >= 36


def test_only_the_stack_or_forest_is_advised_where_two_columns_matter_together():
    rates = measure(WORLDS[2], samples=1)
    assert rates.query("kind != 'coverage'")["met"].all()


def test_repeated_sites_earn_nothing_even_in_the_inner_folds():
    table = revisited(sites=60)
    model = RiskEnsemble(search=1, folds=2)
    result = compare(table[["a", "b"]], table["risk"], model, folds=2)
    assert result.metrics()["f1"].max() < 0.7
    assert "tuned RBF SVM" not in result.predictions
    assert result.models[1].weights_.max() < 0.8


def test_later_rows_have_no_say_in_a_periods_predictions():
    table = revisited()

    def chances():
        model = RiskEnsemble(search=2, folds=2)
        how = {"units": table["site"], "periods": table["year"], "folds": 2}
        return compare(table[["a", "b"]], table["risk"], model, **how).probabilities

    before, last = chances(), table["year"] == 2020
    table.loc[last, "a"] += 90
    table.loc[table["year"] >= 2019, "risk"] = "high"
    pd.testing.assert_frame_equal(chances().loc[40:], before.loc[40:])
    assert set(table.loc[before.index, "year"]) == {2019, 2020}


def test_a_study_with_periods_tests_and_lists_only_the_later_ones(run_study):
    table = revisited(sites=80)
    run = run_study(
        "stacking", data=table, unit="site", period="year", **ROLES, **QUICK
    )
    saved = pd.read_csv(run.out / "predictions.csv")
    untested = saved[["fold", "predicted", "probability_high"]].isna()
    assert untested.eq(saved["year"] < 2019, axis=0).all().all()
    assert set(pd.read_csv(run.out / "visit_first.csv")["year"]) == {2020}
    assert set(pd.read_csv(run.out / "shap.csv")["row"]) <= set(saved.dropna()["row"])
    # The features say nothing, so only remembering a site's level can find it.
    assert run.result.metrics()["f1"].max() < 0.7
    assert run.facts.caught.found["stack"] < 13
    assert (run.caught.advised, run.caught.found["last"]) == ("last", 16)
    assert (run.listed.ranked.query("visit")["actual"] == "high").all()
    method = " ".join(run.words.method(run.facts).split())
    assert "later periods" in method and "We chose each site" in method
    assert "cross-validation" not in method and "new row" not in method


def test_new_rows_are_ranked_and_flagged_and_names_stay_text(run_study):
    table = cases().assign(risk=lambda t: np.exp(3 * t["a"] - 30).round(4))
    sites, a = ["far", "<i>$x$</i>", *"ABCDEFGHIJ"], [13, 11.9, *[9.5] * 10]
    new = pd.DataFrame({"site": sites, "a": a, "b": 10})
    how = {"unit": "site", "labels": "risk: lead (mg/L)", "figures": "png"}
    run = run_study("stacking", data=table, new_data=new, **how, **ROLES, **QUICK)
    saved = pd.read_csv(run.out / "visit_first.csv", index_col="site")
    assert saved.index[saved["outside_range"]].tolist() == ["far"]
    assert saved["visit"].isna().equals(saved["outside_range"])
    assert "Visit <i>$x$</i> first" in run.answer and "starting with far" in run.answer
    assert "<i>" not in run.words.frame.findings(run.words, run.facts, [])
    assert "cannot judge 1 new case" in run.answer
    assert "levels of about equal size" in run.text
    assert not re.search("PFOA|water system|system's water", run.text)
    assert re.search(r"look for lead of [\d.]+ mg/L or more", run.answer)
    assert not re.search("stack|forest|regression|SHAP|new_data|cuts", run.answer)
    method = " ".join(run.words.method(run.facts).split())
    assert "2-fold" in method and "12 new rows" in method and "mg/L" in method
    assert "later periods" not in method and "None was tuned" in method
    assert f"exceeded {run.caught.clear} standard errors" in method
    assert "Lundberg" in (run.out / "references.bib").read_text("utf-8")
    assert len(list(run.out.glob("figures/*.png"))) == 7
    kernel = run.stacking.kernel_scores(**run.setup.test).loc["RBF SVM"]
    assert kernel["f1"] == pytest.approx(run.result.metrics().at["SVM", "f1"])


def test_new_rows_may_be_a_data_frame():
    assert len(set_up(cases(), new_data=cases(7)[["a", "b"]]).new) == 7
