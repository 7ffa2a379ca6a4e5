"""What the efficiency study says, on plants whose truth is known."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from envirobook.studies.dea_sbm import noise
from support import dea
from support.dea.productivity import Frontiers
from support.errors import InputError

PLANTS = pd.DataFrame(
    {
        "Plant": ["Ashford", "Brinley", "Calder", "Dunmore", "Elwick", "Farley"],
        "Staff": [120, 95, 210, 60, 150, 130],
        "Fuel": [410, 300, 790, 220, 455, 520],
        "Power": [1150, 910, 1980, 480, 1420, 1100],
    }
)
ROLES = {"unit": "Plant", "inputs": "Staff,Fuel", "outputs": "Power"}
FARMS = {"unit": "farm", "inputs": "land", "outputs": "wheat"}


@pytest.fixture
def run(run_study, monkeypatch):
    """Run the study without rendering its figures, where only its words matter."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    return partial(run_study, "dea_sbm")


def growing(factors):
    """The plants in each period, with all their output multiplied by its factor."""
    parts = [
        PLANTS.assign(Period=p, Power=PLANTS.Power * f) for p, f in factors.items()
    ]
    return pd.concat(parts)


def farms(land, wheat=4, **more):
    names = list("ABCDEFGH")[: len(land)]
    return pd.DataFrame({"farm": names, "land": land, "wheat": wheat, **more})


@pytest.mark.parametrize(
    ("factors", "words"),
    [
        ({"Jan-24": 1.21, "Dec-23": 1.1, "Nov-23": 1}, "rose by 10.0% a month"),
        ({"11.2023": 1, "12.2023": 0.9, "01.2024": 0.81}, "fell by 10.0% a month"),
        ({"Q1 2024": 1.21, "Q3 2023": 1, "Q4 2023": 1.1}, "rose by 10.0% a quarter"),
        ({y: 1.02 ** (y - 2010) for y in (2010, 2011, 2022)}, "rose by 2.0% a year"),
        ({2010: 1, 2011: 1}, "shows no clear change"),
    ],
)
def test_growth_is_measured_in_true_time(run, factors, words):
    done = run(data=growing(factors), period="Period", **ROLES)
    assert f"Productivity {words}" in done.answer


def test_even_growth_is_read_exactly_beside_a_bad_output(run):
    table = growing({2010: 1, 2011: 1.02}).assign(CO2=[88, 61, 172, 50, 89, 121] * 2)
    done = run(data=table, period="Period", bad_outputs="CO2", **ROLES)
    change = pd.read_csv(done.out / "productivity.csv")
    assert_allclose(change[["malmquist", "global_malmquist"]], 1.02)
    assert change["sbm_malmquist"].mean() > 1.05


def test_change_rests_on_the_units_in_both_periods(run):
    table = growing({2014: 1, 2015: 1}).query("Period == 2014 or Staff in (60, 130)")
    done = run(data=table, period="Period", **ROLES)
    assert "Gone: Ashford, Brinley, Calder and Elwick." in done.answer
    change = pd.read_csv(done.out / "productivity.csv")
    assert_allclose(change[["malmquist", "catch_up", "frontier_shift"]], 1)
    steady = run(data=growing({1: 1, 2: 1}), period="Period", **ROLES)
    assert "not the same in every period" not in steady.answer


def test_a_frontier_is_drawn_again_only_where_units_come_or_go(run, monkeypatch):
    def counted(scorer, table, *keys):
        spans.append(table["Period"].unique().tolist())
        return Frontiers(scorer, table, *keys)

    spans, table = [], growing({year: 1.1**year for year in range(1, 6)})
    monkeypatch.setattr("envirobook.studies.dea_sbm.change.Frontiers", counted)
    table = table.query("Period < 4 or Plant != 'Elwick'")
    done = run(data=table, period="Period", **ROLES)
    assert spans == [[1, 2, 3, 4, 5]] + [[1, 2, 3], [3, 4, 5]] * 2
    assert_allclose(done.change.indices[["malmquist", "frontier_shift"]], 1.1)


def test_a_newcomer_is_named_and_gets_no_index(run):
    table = growing({2014: 1, 2015: 1.1}).iloc[1:]
    done = run(data=table, period="Period", **ROLES)
    assert "New: Ashford." in done.answer and "rose by 10.0%" in done.answer
    change = pd.read_csv(done.out / "productivity.csv", index_col="Plant")
    assert "no row in the period before" in change.at["Ashford", "note"]


def test_the_advice_is_for_the_unit_furthest_behind(run):
    done = run(data=farms([2, 4, 8]), **FARMS)
    assert done.noise.firm == ["C", "B"]
    assert "Start with C, and have it learn from A." in done.answer
    assert "to cut its land from 8 to 2." in done.answer
    assert "total land would fall by 8, or 57%" in done.answer
    assert "at C: 6." in done.answer
    assert "Check the figures of A" not in done.answer


def test_equal_units_have_nothing_to_gain(run_study):
    done = run_study("dea_sbm", data=farms([2, 2, 2]), **FARMS)
    assert "None is behind" in done.answer and "Start with" not in done.answer
    assert "ties every unit" in done.text and "hardly changes" in done.text


def test_size_can_excuse_a_unit_or_not(run):
    small = farms([1, 10, 20, 30, 40], [1, 40, 70, 100, 150])
    done = run(data=small, returns="crs", **FARMS)
    assert "A is no longer among them" in done.answer
    assert "matters most to A, at 1.00 against 0.25" in done.text
    done = run(data=farms([2, 4, 8]), returns="crs", **FARMS)
    assert "whether or not we allow for size" in done.answer


def test_one_ratio_serves_or_not(run):
    assert "same story" in run(data=farms([2, 4, 8]), **FARMS).text
    table = farms([2, 4, 8], smoke=[1.02, 1.01, 1], water=[1, 2, 3])
    done = run(data=table, **FARMS | {"inputs": "smoke,land,water"})
    assert "same story" not in done.text


def test_a_leader_that_holds_others_down_is_named(run):
    table = farms([1, 2, 9, 3, 6], [9, 2, 9, 2, 8])
    assert "Check the figures of A" in run(data=table, **FARMS).answer


@pytest.mark.parametrize("model", ["sbm", "radial", "directional"])
def test_each_model_and_the_groups_reach_the_files(run_study, model):
    table = farms([1, 2, 4, 5], [4, 4, 3, 2], smoke=[1, 2, 4, 5], soil=list("aabb"))
    done = run_study(
        "dea_sbm", data=table, bad_outputs="smoke", group="soil", model=model, **FARMS
    )
    assert "Start with D" in done.answer and "No group clearly lags" in done.answer
    scores = pd.read_csv(done.out / "scores.csv")
    expected = dea.score(table, ["land"], ["wheat"], ["smoke"], model=model).scores
    assert_allclose(scores.iloc[:, 1], expected, atol=1e-9)
    assert scores["rank"].iloc[[0, -1]].tolist() == [1, 4]
    assert pd.read_csv(done.out / "groups.csv")["gap_ratio"].iloc[-1] < 1


def test_radial_scores_get_intervals_by_default(run_study, world):
    table = world.query("year == 2016").head(10)
    roles = {"unit": "country", "inputs": "labour", "outputs": "gdp"}
    done = run_study("dea_sbm", data=table, bad_outputs="co2", model="radial", **roles)
    drawn = dea.bootstrap(table, ["labour", "co2"], ["gdp"])
    assert_allclose(pd.read_csv(done.out / "intervals.csv")[drawn.columns], drawn)
    assert "counts co2 among the inputs" in done.text and "2,000 draws" in done.text
    assert "too few to pin" in done.answer
    assert "before and after the correction" not in done.text


def test_intervals_are_shown_where_units_are_enough(run, world):
    table = world.query("year == 2016")
    roles = {"unit": "country", "inputs": "labour,energy", "outputs": "gdp"}
    settings = {"returns": "crs", "orientation": "output", "draws": 100}
    done = run(data=table, model="radial", **roles, **settings)
    drawn = dea.bootstrap(table, ["labour", "energy"], ["gdp"], **settings)
    assert_allclose(pd.read_csv(done.out / "intervals.csv")[drawn.columns], drawn)
    assert "near the best possible, we are 95% sure" in done.answer
    assert done.gains.together.at["gdp", "share"] > 0.1


def test_the_bootstrap_says_why_it_cannot_run(run):
    equal = run(data=farms([2, 2, 2]), model="radial", **FARMS)
    assert "no differences to draw from" in equal.text


@pytest.mark.parametrize(
    ("draws", "words"), [(10**9, "pass the limit"), (5, "100 or more"), (-1, "or more")]
)
def test_bad_draws_are_refused_before_any_scoring(run, monkeypatch, draws, words):
    monkeypatch.delattr("support.dea.models.score")
    with pytest.raises(InputError, match=words):
        run(data=farms([2, 4]), model="radial", draws=draws, **FARMS)


def test_only_the_sbm_refuses_zeros(run):
    table = farms([1, 2, 4], water=[0, 1, 1])
    roles = FARMS | {"inputs": "land,water"}
    with pytest.raises(InputError, match="incomplete"):
        run(data=table, **roles)
    assert "Start with C" in run(data=table, model="radial", **roles).answer
    dropped = run(data=table, incomplete="drop", **roles)
    assert "We left out 1 row" in dropped.answer


def test_returns_cannot_reach_productivity(run):
    table = growing({2014: 1, 2015: 1.1})
    crs, vrs = (
        run(data=table, period="Period", returns=returns, **ROLES).facts.outcomes
        for returns in ("crs", "vrs")
    )
    assert crs["Productivity change a year"] == vrs["Productivity change a year"]
    assert (crs["How many are unbeaten"], vrs["How many are unbeaten"]) == ("3", "5")


def test_a_misspelt_parameter_fails(run):
    with pytest.raises(InputError, match="no parameter 'retruns'. Did you mean"):
        run(retruns="crs")


def test_names_stay_text(run_study):
    table = farms([2, 4, 8]).assign(farm=["<b>x</b>", "{{ 7*7 }}", "$5 to $9"])
    done = run_study("dea_sbm", data=table, **FARMS)
    assert "$5 to $9 and {{ 7*7 }} are" in done.answer
    markup = done.words.frame.findings(done.words, done.facts, [])
    assert "&lt;b&gt;x" in markup and "<b>" not in markup
    assert np.all(["$5" not in markup, "<span>$</span>5" in markup])


def test_the_answer_has_the_users_units_and_no_word_of_the_method(run):
    done = run(data=farms([2, 4, 8]), labels="land: farmland (ha)", **FARMS)
    assert (
        "from 8 to 2 ha" in done.answer and "farmland would fall by 8 ha" in done.answer
    )
    assert not re.search("frontier|score|peer|slack|returns|blend", done.answer)
    assert "land" in pd.read_csv(done.out / "targets.csv")
    assert "farmland" in list(done.facts.outcomes)[3]
    assert (done.out / "figures" / "target.svg").exists()
    done = run(data=farms([2, 4, 8]), labels="land: land (%)", **FARMS)
    assert "would fall by 57% of its level" in done.answer


@pytest.mark.parametrize(
    ("settings", "words", "works"),
    [
        ({}, "slack-based measure of Tone (2001)", "tone2001 fare1994"),
        (
            {"model": "radial", "returns": "crs", "draws": 100, "fixed": "Staff"},
            "with 100 draws",
            "charnes1978 banker1986 simar1998 fare1994",
        ),
        (
            {"super_efficiency": True, "where": "Period = 2015"},
            "6 units in 2015 was",
            "tone2001 tone2002",
        ),
    ],
)
def test_the_method_and_its_works_follow_the_run(run, settings, words, works):
    done = run(data=growing({2014: 1, 2015: 1.1}), period="Period", **ROLES | settings)
    assert words in done.text
    assert f"again {noise.DRAWS} times" in done.text
    assert f"and {noise.IDEAL_DRAWS} times" in done.text
    keys = re.findall(r"@\w+{(\w+),", (done.out / "references.bib").read_text("utf-8"))
    assert set(keys) == {*works.split(), "zhang2022", "envirobook"}
