"""The choice of a method, its ranges and its verdicts, where the truth is known."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.truth import fuzzy_rules as truth
from benchmarks.truth import measure, opened
from envirobook.studies import fuzzy_rules as steps
from envirobook.studies import open_study
from envirobook.studies.fuzzy_rules import choice, ranges, setup
from envirobook.studies.wording import wording
from support import datasets
from support.fuzzy_rules import backtest, leave_one_out, methods
from support.page.text import plain


@pytest.fixture(scope="module")
def say():
    words = wording("fuzzy_rules", open_study("fuzzy_rules"))
    words.units["cost"] = ""

    def answer_and_choice(outlook):
        answer = words.frame.findings(words, steps.Facts(outlook), [])
        return plain(answer + words.choices(outlook))

    return answer_and_choice


@pytest.fixture
def studied(tmp_path):
    def study(table, plan=None, **given):
        roles = {"unit": "site", "indicators": ["load"], "targets": ["cost"]}
        if plan is not None:
            given["new_data"] = str(tmp_path / "plan.csv")
            plan.to_csv(given["new_data"], index=False)
        ready = steps.Setup(
            opened("fuzzy_rules", table, period="year", **roles | given)
        )
        return steps.Outlook(ready, steps.BackTest(ready))

    return study


def simulated(units=1, years=16, trend=0.0, link=0.0, noise=1.0):
    """Costs that walk at random, with a trend and a link to the load if asked."""
    generator = np.random.default_rng(0)
    load, shocks = generator.normal(size=(2, units, years)).cumsum(axis=2)
    cost = 200 + trend * np.arange(years) + link * load + noise * shocks
    table = pd.MultiIndex.from_product(
        [range(units), range(2000, 2000 + years)], names=["site", "year"]
    ).to_frame(index=False)
    sizes = 3.0 ** (table["site"] % 9)
    return table.assign(load=100 + load.ravel(), cost=cost.ravel() * sizes)


def test_a_trend_is_clearly_better_and_level_rules_clearly_worse(studied, say):
    table = simulated(trend=8)
    table["load"] += 4 * np.arange(16)
    text = say(studied(table))
    assert "ours is clearly better" in text
    assert "better record" not in text
    assert "new_data" not in text
    plan = table[-2:-1].assign(year=2016)
    text = say(studied(table, plan, method="Level Rules"))
    assert "ours is clearly worse" in text
    assert "ignores the plan has the better record" in text
    assert "most likely" not in text


def test_no_lead_is_claimed_on_a_random_walk_or_a_short_history(studied, say):
    assert "cannot show that ours is better" in say(
        studied(simulated(), method="drift")
    )
    assert "tests are too few" in say(studied(simulated(years=8, trend=8)))


def test_each_target_gets_its_own_verdict(studied):
    table = simulated(trend=8).assign(walk=simulated(link=9, noise=0.01)["cost"])
    plan = table[-1:].assign(year=2016)
    summary = studied(table, plan, targets=["cost", "walk"]).summary
    assert summary.at["walk", "verdict"] == "ahead"
    assert summary.at["cost", "verdict"] != "ahead"
    assert summary.at["cost", "baseline_error"] < summary.at["cost", "error"]


def test_a_plan_is_advised_where_the_indicators_tell(studied, say):
    text = say(studied(simulated(link=9, noise=0.01)))
    assert "give it as new_data" in text
    assert "did clearly worse" not in text


def test_no_plan_is_advised_where_last_growth_beats_the_rules(studied, say):
    # Growth changes slowly, as a stock's does, and the load follows it only roughly.
    table = simulated(units=6)
    rates = 0.05 + 0.04 * np.sin(table["year"] / 3 + table["site"])
    table["cost"] = np.exp(rates.groupby(table["site"]).cumsum())
    table["load"] = table["cost"] * (table["load"] / 100) ** 4
    facts = studied(table)
    about = facts.summary.loc["cost"]
    assert (about["method"], about["plan_verdict"]) == ("last growth", "behind")
    assert "repeats the latest rate" in say(facts)
    assert "methods that read a plan did clearly worse" in say(facts)
    assert "new_data" not in say(facts)
    saved = steps.Facts(facts, leave_one_out(facts.setup.panel)).tables()
    assert set(saved["rules"]["method"]) == {"level rules"}
    assert set(saved["predictions"]["method"]) == {"level rules", *methods.BASELINES}


def test_a_plan_is_read_even_where_drift_wins(studied, say):
    table = simulated(trend=8, link=0.3, noise=0.1)
    plans = [table[-1:].assign(year=2016, load=load) for load in (70, 130)]
    low, high = (studied(table, plan).forecasts.iloc[0] for plan in plans)
    assert low["predicted"] != high["predicted"]
    assert low["baseline"] == high["baseline"]
    assert high["baseline_method"] == "drift"
    assert low["outside_range"] & high["outside_range"]
    assert "ignores your plan" in say(studied(table, plans[0], method="drift"))


def test_a_choice_is_scored_only_on_periods_that_did_not_make_it():
    # Each method is perfect in turn, so any choice from the past is wrong next.
    losses = {"last value": [0, 9, 0, 9], "drift": [5, 0, 9, 0]}
    rows = pd.DataFrame(losses).melt(var_name="method", value_name="loss")
    rows = rows.assign(target="cost", time=[0, 1, 2, 3] * 2, origin=[0, 1, 2, 3] * 2)
    trial = choice.MethodChoice(rows, list(losses))
    assert trial.rows["loss"].tolist() == [9, 9, 9]
    assert trial.methods == {"cost": "last value"}


def test_ranges_widen_with_the_horizon_and_hold_on_unseen_years(
    studied, monkeypatch, say
):
    monkeypatch.setattr(methods, "METHODS", ["last value", "level rules"])
    table = simulated(units=100, years=36)
    known, later = table.query("year < 2020"), table.query("year in (2020, 2023, 2035)")
    facts = studied(known, later, method="last value")
    rows = facts.forecasts.assign(actual=later["cost"].to_numpy())
    rows["held"] = rows["actual"].between(rows["low"], rows["high"])
    rows["width"] = (rows["high"] - rows["low"]) / rows["predicted"]
    means = rows.groupby("horizon")[["held", "width"]].mean()
    assert means["held"][[1, 4]].tolist() == pytest.approx([0.8, 0.8], abs=0.09)
    # A random walk strays twice as far in four steps.
    assert means["width"][4] / means["width"][1] == pytest.approx(2, rel=0.15)
    assert rows.query("horizon == 16")["high"].isna().all()
    record = facts.record.loc["cost"]
    assert (record["held"] / record["checked"])[1] == pytest.approx(0.8, abs=0.04)
    assert "no range for 100 of 300" in say(facts)
    assert not record["failed"].any()


def test_a_range_that_has_just_failed_is_not_called_80_per_cent(studied, say):
    table = simulated(units=20)
    table.loc[table["year"] == 2015, "cost"] *= 1.05
    facts = studied(table, indicators=None)
    about = facts.record.iloc[0]
    assert about["held"] / about["checked"] > 0.7
    assert (about["latest_held"], about["latest_checked"]) == (0, 20)
    assert set(facts.forecasts["advice"]) == {"range has failed"}
    assert not any(claim in say(facts) for claim in ["80%", "most likely", "Work"])


def test_ranges_that_mostly_failed_are_not_redeemed_by_one_good_period():
    # Each period's errors outgrow the last's, until the final one.
    rows = pd.DataFrame({"time": np.arange(5).repeat(10), "predicted": 0.0})
    rows = rows.assign(origin=rows["time"], target="cost", horizon=1)
    rows = rows.assign(actual=(rows["time"] + 1) % 5, scale=1.0, floor=0.0)
    assert ranges.record(rows).to_numpy().tolist() == [[50, 40, 10, 10, 10, True]]


def test_recent_errors_widen_a_range():
    tested = pd.DataFrame({"time": np.arange(20).repeat(5), "predicted": 0.0})
    tested = tested.assign(target="cost", horizon=1, scale=1.0, floor=0.0)
    tested["actual"] = np.where(tested["time"] < 17, 1.0, 4.0)
    rows = pd.concat([tested[:1].assign(origin=at) for at in (17, 20)])
    assert ranges.with_ranges(rows, tested)["high"].tolist() == pytest.approx([1, 4])


def test_a_boom_or_a_bust_gets_no_advice_and_ordinary_growth_does(studied, say):
    world = datasets.load("world_panel")
    table = world[world["country"].isin(world["country"].unique()[::4])]
    roles = {"unit": "country", "indicators": ["gdp", "population"], "targets": ["co2"]}
    last, before = (table[table["year"] == year] for year in (2016, 2015))
    for factor in (1.1, 0.9):
        facts = studied(
            table, last.assign(year=2017, gdp=factor * last["gdp"]), **roles
        )
        assert set(facts.forecasts["advice"]) == {"none"}
        assert facts.forecasts["high"].isna().all()
        assert steps.Facts(facts).by_row.empty
        assert "Work with" not in say(facts)
    people = last["population"] ** 2 / before["population"].to_numpy()
    plan = last.assign(year=2017, gdp=1.03 * last["gdp"], population=people)
    facts = studied(table, plan, **roles)
    assert (facts.forecasts["advice"] == "use the range").sum() >= 15
    assert "Work with" in say(facts)


def test_a_break_is_named_and_spoils_only_that_units_later_periods(studied):
    table = simulated(units=3, link=9, noise=0.01)
    last = table[table["year"] == 2015]
    plan = pd.concat([last.assign(year=year) for year in (2016, 2017, 2018)])
    plan.loc[(plan["site"] == 1) & (plan["year"] > 2016), "load"] *= 1000
    rows = studied(table, plan, method="growth rules").forecasts
    assert rows["breaks_on"].tolist() == [""] * 4 + ["load"] * 2 + [""] * 3
    assert (rows["advice"] == "none").equals(rows["breaks_on"] == "load")


@pytest.mark.parametrize("name", ["Upheaval since last year", "A planned boom"])
def test_a_strong_effect_is_found_in_a_simulated_world(name):
    (world,) = (world for world in truth.WORLDS if world.name == name)
    assert measure(world, 3).query("kind == 'found'")["rate"].tolist() == [1]


def test_luck_that_all_units_share_is_no_lead():
    # Thirty units gain in two periods of three, which proves nothing.
    rows = pd.MultiIndex.from_product(
        [["last value", "drift"], range(10), range(30)],
        names=["method", "time", "unit"],
    ).to_frame(index=False)
    lead = (rows["method"] == "drift") * np.where(rows["time"] % 3, 1, -1)
    rows = rows.assign(target="cost", origin=rows["time"], loss=5 - lead)
    ours, rival = (choice.MethodChoice(rows, [m]) for m in ("drift", "last value"))
    assert ours.against(rival)["cost"] == "unclear"


def test_a_range_is_checked_against_earlier_errors_alone():
    rows = pd.DataFrame({"actual": [1, 2, 3, 4, 5, 4.5], "time": range(6)})
    rows = rows.assign(origin=rows["time"], target="cost", horizon=1)
    record = ranges.record(rows.assign(predicted=0.0, scale=1.0, floor=0.0))
    assert record.to_numpy().tolist() == [[6, 2, 1, 2, 1, False]]


def test_a_sampled_panel_still_predicts_every_unit_once(studied, monkeypatch):
    monkeypatch.setattr(setup, "MOST_SERIES", 5)
    facts = studied(simulated(units=12, years=7))
    panel = facts.setup.panel
    saved = steps.Facts(facts, leave_one_out(panel)).tables()
    assert saved["backtest"]["site"].nunique() <= 7
    assert saved["forecasts"]["site"].tolist() == list(map(str, range(12)))
    ours = (
        saved["predictions"]
        .query("method == 'level rules'")
        .sort_values("site", key=pd.to_numeric)
    )
    plainly = backtest(panel, methods=["level rules"], n_periods=1)
    assert ours["predicted"].tolist() == plainly["predicted"].tolist()
