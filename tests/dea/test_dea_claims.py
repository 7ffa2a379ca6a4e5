"""The study claims only what its table supports."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from benchmarks.truth import dea_sbm as truth
from benchmarks.truth import measure, opened
from envirobook.studies import dea_sbm as steps
from envirobook.studies.dea_sbm import noise
from support.errors import InputError

PLANTS = pd.DataFrame(
    {
        "Staff": [120, 95, 60, 210, 150, 130, 85],
        "Power": [1150, 910, 480, 1980, 1420, 1100, 760],
        "CO2": [880, 610, 505, 1720, 890, 1210, 745],
    }
)
UNIT = (PLANTS - PLANTS.min()) / (PLANTS.max() - PLANTS.min())
ROLES = {
    "unit": "Plant",
    "inputs": ["Staff"],
    "outputs": ["Power"],
    "bad_outputs": ["CO2"],
}


def named(table):
    return table.assign(Plant=list("ABCDEFG")[: len(table)])


def set_up(table, **settings):
    return steps.Setup(opened("dea_sbm", named(table), **ROLES | settings))


@pytest.mark.parametrize(
    ("table", "settings"),
    [
        ((0.1 + 0.9 * UNIT).round(2), {}),
        (0.2 + 0.6 * UNIT, {}),
        (1 + 99 * UNIT, {}),
        (UNIT + 0.0001, {}),
        (UNIT, {"incomplete": "drop"}),
        (PLANTS.assign(CO2=0.01 + 0.99 * UNIT["CO2"]), {}),
        (3 + (PLANTS - PLANTS.mean()) / PLANTS.std(), {}),
    ],
)
def test_rescaled_columns_are_asked_about(table, settings):
    with pytest.raises(InputError, match=r"rescaled.*measured: \[CO2"):
        set_up(table, **settings)
    set_up(table, reading="measured: [CO2, Staff, Power]", **settings)


@pytest.mark.parametrize(
    "table",
    [PLANTS, PLANTS / PLANTS.max(), PLANTS / PLANTS.mean(), 1 + (4 * UNIT) // 1],
)
def test_amounts_in_any_unit_pass(table):
    assert len(set_up(table).table) == 7


@pytest.mark.parametrize(
    ("name", "samples"),
    [
        ("Two like groups", 6),
        ("A group that needs", 2),
        ("No waste, only", 2),
        ("One wasteful", 1),
        ("Growth of", 2),
        ("could make more", 2),
    ],
)
def test_simulated_worlds(name, samples):
    world = next(world for world in truth.WORLDS if name in world.name)
    rates = measure(world, samples).groupby("kind")["rate"].max()
    assert rates.get("false alarm", 0) < 0.2 and rates.get("found", 1) == 1
    assert rates.get("coverage", 1) > 0.85


def test_the_growth_of_one_step_has_the_usual_t_interval():
    later = PLANTS.assign(Power=PLANTS["Power"] * np.linspace(0.95, 1.1, 7))
    panel = pd.concat([named(PLANTS).assign(year=2020), named(later).assign(year=2021)])
    change = steps.Change(steps.Setup(opened("dea_sbm", panel, period="year", **ROLES)))
    ends = ttest_1samp(np.log(change.indices["malmquist"]), 0).confidence_interval()
    assert [change.low, change.high] == pytest.approx(np.expm1(ends))
    assert change.rate > 0 and not change.clear


def test_a_sample_of_units_gives_about_the_range_of_all(monkeypatch):
    draw = np.random.default_rng(0)
    table = truth.wasting(truth.plants(draw, 60, 1), truth.waste(draw, 60))
    scored = steps.Scored(truth.set_up(table))
    gains = steps.Gains(scored)
    whole = steps.Noise(scored, gains)
    monkeypatch.setattr(noise, "MOST_UNITS", 25)
    part = steps.Noise(scored, gains)
    assert len(part.tried) < 35 and part.real and part.firm[0] == whole.firm[0]
    assert (part.savings - whole.savings).abs().max(axis=None) < 0.03


def test_the_range_of_a_saving_holds_it_and_does_not_cross_zero():
    draw = np.random.default_rng(0)
    exact = truth.plants(draw, 20, 1, power=1)
    given = truth.with_errors(draw, exact, 0.05)
    scored = steps.Scored(truth.set_up(given, returns="crs"))
    gains = steps.Gains(scored)
    found, share = steps.Noise(scored, gains), gains.together.at["y", "share"]
    low, high = found.savings.loc["y", ["low", "high"]]
    assert 0 <= low < share < high and found.savings.at["x0", "high"] <= 0
    assert not found.real and found.least_errors < 0.05


def test_large_errors_are_not_ruled_out():
    draw = np.random.default_rng(0)
    given = truth.with_errors(draw, truth.plants(draw, 20, 1, power=1), 0.2)
    scored = steps.Scored(truth.set_up(given, returns="crs"))
    found = steps.Noise(scored, steps.Gains(scored))
    assert found.real and 0.07 < found.least_errors < 0.2


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("CO2 (t per head)", "average"),
        ("co2_per_capita", "average"),
        ("CO2 (g/km)", "average"),
        ("CO2 (t/yr)", "total"),
        ("Copper (t per year)", "total"),
    ],
)
def test_a_rate_is_averaged_and_not_summed(label, kind):
    gains = steps.Gains(steps.Scored(set_up(PLANTS, labels={"CO2": label})))
    now, change, share = gains.together.loc["CO2", ["now", "change", "share"]]
    assert gains.kinds["CO2"] == kind and share == pytest.approx(change / now)
    assert now == pytest.approx(PLANTS["CO2"].agg("sum" if kind == "total" else "mean"))


def test_differences_within_the_errors_name_nobody(run_study):
    table = named(PLANTS.assign(Power=PLANTS["Staff"] * np.linspace(9.8, 10.1, 7)))
    done = run_study(
        "dea_sbm", data=table, unit="Plant", inputs="Staff", outputs="Power"
    )
    assert len(done.scored.behind) > 2 and done.noise.firm == []
    assert "beyond what errors" in done.answer and "Start with" not in done.answer


def test_waste_that_errors_could_give_gets_advice_only_on_condition(run_study):
    done = run_study("dea_sbm", data=named(PLANTS), returns="crs", **ROLES)
    assert done.noise.steady[0] == "C" and done.noise.firm == []
    assert "better than 5%, start with C." in done.answer


def test_an_absurd_target_is_a_doubt_and_no_advice(run_study):
    slip = named(PLANTS.assign(Power=PLANTS["Power"] / [1, 1, 1, 1, 1, 1000, 1]))
    done = run_study("dea_sbm", data=slip, **ROLES)
    assert "Check the figures of F," in done.answer and "F" not in done.gains.furthest
    assert done.gains.together.at["Power", "share"] < 0.05
    mixed = PLANTS.assign(Power=PLANTS["Power"] / [1, 1, 1, 1, 500, 1000, 200])
    done = run_study("dea_sbm", data=named(mixed), **ROLES)
    assert "Set no targets" in done.answer and "matched the best" not in done.answer


def test_a_fixed_input_gets_no_advice_and_scores_are_tabled_by_period(run_study, world):
    table = world.query("year > 2014").groupby("year").head(12)
    roles = {"inputs": "population", "outputs": "gdp", "bad_outputs": "co2"}
    keys = {"unit": "country", "period": "year"}
    done = run_study("dea_sbm", data=table, fixed="population", **roles, **keys)
    assert "population as given" in done.answer and "less co2" in done.answer
    assert "population" not in done.answer.partition("as given")[2]
    targets = pd.read_csv(done.out / "targets.csv")
    assert targets["population"].tolist() == pytest.approx(table["population"].tolist())
    long = pd.read_csv(done.out / "scores.csv").astype({"year": str})
    wide = pd.read_csv(done.out / "scores_by_period.csv", index_col="country")
    assert wide.equals(long.pivot(index="country", columns="year", values="efficiency"))


def test_the_other_returns_are_mentioned_if_they_change_much(world, roles):
    def both(table, **settings):
        scored = steps.Scored(steps.Setup(opened("dea_sbm", table, **settings)))
        return steps.BothReturns(scored, steps.Gains(scored))

    countries = both(world.query("year == 2016"), unit="country", **roles)
    assert countries.differs and countries.share == pytest.approx(-0.57, abs=0.005)
    assert not both(named(PLANTS.assign(Power=1.0)), **ROLES).differs


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"orientation": "output"}, "set model to radial"),
        ({"fixed": ["Power"]}, "fixed cannot be 'Power'"),
        ({"fixed": ["Staff"], "model": "radial", "bad_outputs": []}, "orientation"),
    ],
)
def test_settings_that_cannot_be_honoured_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        set_up(PLANTS, **settings)
