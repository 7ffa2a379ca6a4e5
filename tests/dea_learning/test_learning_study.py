from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config

from benchmarks.truth import measure, worlds
from envirobook.studies import open_study
from envirobook.studies.dea_ml import League, score_new, try_ways, turnover
from envirobook.studies.dea_ml.ways import MEAN, MODEL, WITHHELD, Ways
from support import datasets
from support.dea import sbm
from support.dea.learning import EXACT, LAST, MODELS, Panel, compare
from support.dea.plots import amounts_and_ratios
from support.errors import InputError
from support.evaluation.gaps import gap
from support.page.text import plain

AMOUNTS = ["land", "water", "wheat", "runoff"]
LINE, TREE = "Linear regression", "Decision tree"


@pytest.fixture(autouse=True)
def one_process():
    with parallel_config("sequential"):
        yield


@pytest.fixture
def run_in_full(run_study, roles):
    usual = {"unit": "farm", "period": "year", "grid": "quick", "models": [LINE]}
    return lambda data, **given: run_study("dea_ml", data=data, **usual | roles | given)


@pytest.fixture
def run(run_in_full, monkeypatch):
    """Run the study without rendering its figures, where only its words matter."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    return run_in_full


def lurching():
    """Good and bad harvests move the frontier each year, and change no score."""
    rows = [
        (f"farm {n:02}", year, land, 10.0 * (1 if year % 2 else 3))
        for n, land in enumerate(np.linspace(10, 30, 20))
        for year in range(2019, 2024)
    ]
    return pd.DataFrame(rows, columns=["farm", "year", "land", "wheat"])


def misses(count=20, **ways):
    spread = np.linspace(0.9, 1.1, count)
    names = {"exact": EXACT, "model": MODEL, "last": LAST, "mean": MEAN}
    sizes = {"exact": 0.1, "model": 0.1, "last": 0.1, "mean": 0.5} | ways
    return pd.DataFrame({names[way]: size * spread for way, size in sizes.items()})


def ways(*periods):
    return Ways(list(periods), 0)


def test_where_the_frontier_stands_still_the_direct_comparison_wins(run, farms):
    farms[AMOUNTS] = farms.groupby("farm")[AMOUNTS].transform("first")
    done = run(farms)
    assert "farm's efficiency by direct comparison" in done.answer
    assert "give or take 0.001 on a scale" in done.answer
    assert done.new.clear_winner and done.new.way == done.known.way == EXACT
    assert "periods lack" not in done.text and "countries" not in done.text


def test_where_the_frontier_lurches_each_row_is_scored_in_its_best_way(run):
    table = lurching()
    table["land"] *= np.random.default_rng(0).lognormal(0, 0.001, len(table))
    new = pd.DataFrame(
        {"farm": ["fresh", "farm 19", "vast"], "land": [20, 29.9, 90], "wheat": 10}
    )
    done = run(table, new_data=new, models=[TREE], inputs=["land"], bad_outputs=[])
    assert "farm's efficiency by machine learning" in done.answer
    assert done.new.clear_winner
    fresh, known, vast = pd.read_csv(done.out / "new_predictions.csv").itertuples()
    assert fresh.score == fresh.model == pytest.approx(0.5, abs=0.03)
    assert (fresh.way, known.way, vast.way) == (MODEL, done.known.way, WITHHELD)
    assert np.isnan([vast.score, vast.expected_error]).all()
    assert "no advice on it" in done.answer


@pytest.mark.parametrize(
    "before, test, way",
    [
        (misses(exact=0.074, last=0.033), misses(exact=0.074, last=0.033), LAST),
        (misses(exact=0.01), misses(exact=0.074, last=0.033), LAST),
        (misses(model=0.05), misses(model=0.05), MODEL),
        (misses(model=0.01), misses(model=0.11), EXACT),
        (misses(mean=0), misses(mean=0), EXACT),
    ],
)
def test_the_way_that_did_best_is_advised(before, test, way):
    assert ways(before, test).way == way


def test_provinces_that_are_in_the_data_keep_their_last_score_unless_they_change():
    table = datasets.load("china_provinces").query("2012 <= year <= 2015")
    roles = ["labour", "capital", "energy"], ["gdp"], ["co2"]
    panel = Panel(table, *roles, "vrs", unit="province", period="year")
    result = compare(panel, "quick", models=[LINE])
    new, known = (try_ways(result, new) for new in (True, False))
    assert known.way == known.table["mae"].idxmin() == LAST
    rows = table.query("year == 2015 and province == 'Anhui'").iloc[[0, 0]]
    rows = rows.reset_index().assign(gdp=rows["gdp"].to_numpy() * [1.001, 2])
    scored = score_new(result, rows, new, known)
    assert scored["way"].tolist() == [LAST, EXACT]
    last, exact = scored["last_score"].iloc[0], min(scored["exact"].iloc[1], 1)
    assert scored["score"].tolist() == [last, exact]


def test_the_bound_comes_from_the_worst_period_in_which_a_way_was_tested():
    early = misses(101, exact=0.2).assign(**{MODEL: np.nan})
    table = ways(early, misses(101), misses(101, model=0.3)).table.loc[[EXACT, MODEL]]
    # The misses run evenly from 0.9 to 1.1 times their mean.
    assert table["bound"].tolist() == pytest.approx([0.2 * 1.09, 0.3 * 1.09])
    assert table["periods"].tolist() == [3, 2]
    for count, worst in [(4, 0.4), (5, 0.4), (8, 0.7)]:
        periods = [misses(101, exact=0.1 * n) for n in range(1, count + 1)]
        assert ways(*periods).table.at[EXACT, "bound"] == pytest.approx(worst * 1.09)


def test_in_simulated_harvests_the_advice_is_right_and_the_bounds_hold():
    world = next(each for each in worlds("dea_ml") if "harvests" in each.name)
    rates = measure(world, 4).set_index("claim")["rate"]
    assert rates["Advises the right way for a known unit"] == 1
    assert rates.filter(like="The bound").min() > 0.8
    assert rates["Names the wrong winner"] == 0


def test_the_wording_follows_each_verdict(run, farms):
    done = run(farms)

    def answer(before, test):
        both = dict.fromkeys(["new", "known"], ways(before, test))
        parts = [done.words.headline, done.words.found, done.words.advice]
        facts = replace(done.facts, **both)
        return " ".join(plain(part(facts)) for part in [*parts, done.words.trust])

    even, good, flat = misses(), misses(model=0.05), misses(mean=0.1)
    great = misses(model=0.03)
    for words, when, otherwise in [
        ("efficiency by machine learning,", (good, good), (even, even)),
        ("learning was clearly better", (great, great), (even, good)),
        ("Do not rely", (flat, flat), (even, even)),
        ("Do not rely", [misses(mean=0.11)] * 2, [misses(mean=0.2)] * 2),
        ("Score a new farm", (even, even), (flat, flat)),
        ("by repeating the last score", (even, misses(last=0.01)), (even, even)),
    ]:
        assert words in answer(*when) and words not in answer(*otherwise), words
    mae = done.result.scores.loc[LINE, "mae"]
    assert done.league.design_leads[0].mean == pytest.approx(
        mae["S1+S2+S4"] - mae["ratios"], abs=1e-8
    )
    lead = gap(good[MODEL] - good[EXACT])
    said = plain(done.words.questions([lead] * 3))
    assert (
        "using amounts clearly beat using ratios, by 0.050 (95% interval 0.04" in said
    )


def test_amounts_and_ratios_are_drawn_for_the_five_best_on_amounts(run, farms):
    done = run(farms)
    names = list("ABCDEF")
    scores = pd.concat(dict.fromkeys(names, done.result.scores.loc[LINE]))
    scores = pd.concat([scores, done.result.scores.loc[[LAST]]])
    scores.index.names = ["model", "design"]
    # F is the best on amounts, and A would be the best if ratios counted.
    scores["r2"] = np.append(np.arange(6.0).repeat(4), 99)
    scores.loc[("A", "ratios"), "r2"] = 50
    amounts, ratios = League(replace(done.result, scores=scores)).amounts_and_ratios
    assert list(amounts.index) == list(ratios.index) == list("FEDCB")
    mae = done.result.scores.loc[LINE, "mae"]
    bars = amounts_and_ratios(amounts, ratios)[2].containers
    assert [bar[0].get_width() for bar in bars] == [mae["S1+S2+S4"], mae["ratios"]]
    for factor, count in [(0.5, "5"), (1, "none"), (2, "none")]:
        other = amounts.assign(mae=factor * amounts["mae"])
        said = done.words.features(amounts, other, done.panel)
        assert f"for {count} of them" in said


def test_too_few_units_name_no_winner():
    few, enough = (ways(*[misses(count, model=0)] * 2) for count in (9, 10))
    assert enough.clear_winner and enough.beats_guessing
    assert not few.clear_winner and not few.beats_guessing


def test_the_test_period_plays_no_part_in_earlier_misses(farms, panel_of):
    changed = farms.copy()
    changed.loc[(farms.year == 2023) & (farms.farm < "farm 05"), "wheat"] *= 9
    first, second = (
        try_ways(compare(panel_of(table), "quick", models=[TREE]), new=True)
        for table in (farms, changed)
    )
    pd.testing.assert_frame_equal(first.periods[-2], second.periods[-2])
    assert not np.allclose(first.test, second.test)


@pytest.mark.parametrize("returns", ["crs", "vrs"])
def test_a_new_unit_meets_a_frontier_drawn_without_it(farms, roles, panel_of, returns):
    result = compare(panel_of(farms, returns), "quick", models=[LINE])
    old, now = (farms[farms.year == year] for year in (2022, 2023))
    guesses = [
        sbm(
            row, **roles, returns=returns, reference=old[old.farm != name]
        ).scores.item()
        for name, row in now.groupby("farm")
    ]
    expected = (np.minimum(guesses, 1) - result.actual).abs()
    np.testing.assert_allclose(
        try_ways(result, new=True).test[EXACT], expected, atol=1e-7
    )
    known = try_ways(result, new=False).table["mae"]
    assert known[MODEL] == pytest.approx(result.scores.at[result.chosen, "mae"])


def test_a_leader_that_slips_is_not_measured_against_its_own_past():
    rows = [(n, year, 1.0, 1 - n / 10) for n in range(5) for year in (1, 2, 3)]
    rows += [(9, 1, 1, 2), (9, 2, 1, 2), (9, 3, 1, 1)]
    table = pd.DataFrame(rows, columns=["name", "year", "x", "y"])
    panel = Panel(table, ["x"], ["y"], unit="name", period="year")
    result = compare(panel, "quick", models=[LINE])
    found = [try_ways(result, new).test.at[9, EXACT] for new in (True, False)]
    assert found == pytest.approx([0, 0.5])


def test_a_model_that_memorises_units_is_not_flattered_on_new_ones(farms, panel_of):
    farms[AMOUNTS] = farms.groupby("farm")[AMOUNTS].transform("first")
    result = compare(panel_of(farms), "quick", models=[TREE])
    new, known = (try_ways(result, new).table.at[MODEL, "mae"] for new in (True, False))
    assert known < 0.02 < 0.08 < new
    hidden = result.fold_errors(result.chosen)
    assert hidden["unit"] > 2 * hidden["row"]


@pytest.mark.parametrize(
    "labels",
    [
        ["Nov-23", "Dec-23", "Jan-24", "Feb-24"],
        ["Q3 2023", "Q4 2023", "Q1 2024", "Q2 2024"],
        ["FY98", "FY99", "FY00", "FY01"],
        ["Wave 8", "Wave 9", "Wave 10", "Wave 11"],
    ],
)
def test_periods_are_taken_in_order_of_time(farms, panel_of, labels):
    spelt = farms.assign(year=[labels[year - 2020] for year in farms.year])[::-1]
    panel = panel_of(spelt)
    assert panel.periods == labels
    pd.testing.assert_frame_equal(
        panel.baselines(labels[-1]), panel_of(farms).baselines(2023)
    )


def test_periods_of_unknown_order_are_refused(farms, panel_of):
    names = {2020: "wet", 2021: "dry", 2022: "hot", 2023: "cold"}
    with pytest.raises(InputError, match="order of the periods"):
        panel_of(farms.assign(year=farms.year.map(names)))


def test_the_report_says_who_came_and_went_and_what_that_did(run, panel_of, farms):
    rows = [(f"f{n}", y, 1.0, 1 - n / 10) for n in range(5) for y in (2021, 2022, 2023)]
    rows += [("star", 2021, 1, 2), ("star", 2022, 1, 2), ("late", 2023, 1, 0.1)]
    table = pd.DataFrame(rows, columns=["farm", "year", "land", "wheat"])
    done = run(table, inputs=["land"], bad_outputs=[])
    # Without the star, scores that averaged 0.4 double, though no figure changed.
    assert "1 left and 1 came, which alone moved the others' scores by 0.400" in (
        done.answer
    )
    assert "Gone: star. New: late." in done.answer
    assert "Some periods lack 2 of the 7" in done.answer
    assert "test on 6 could not show" in done.answer
    assert "no clear winner" in done.answer
    assert list(done.known.test.index) == [f"f{n}" for n in range(5)]
    assert turnover(panel_of(farms)) == []


def test_a_panel_with_other_units_in_every_period_runs(run_in_full, farms):
    farms["farm"] += " of " + farms["year"].astype(str)
    done = run_in_full(farms, new_data=farms.tail(2))
    assert "None stayed" in done.answer and "could not test on known" in done.text
    assert done.scored["score"].notna().all()


def test_a_new_row_that_cannot_be_scored_is_refused_before_any_model_is_fitted(
    run, farms, monkeypatch
):
    monkeypatch.delattr("support.dea.learning.compare")
    with pytest.raises(InputError, match="runoff"):
        run(farms, new_data=farms.tail(5).assign(runoff=0))


def test_a_wrong_unit_is_seen_among_units_of_very_different_sizes():
    world = datasets.load("world_panel").query("year >= 2014")
    panel = Panel(world, ["energy"], ["gdp"], ["co2"], unit="country", period="year")
    small = world.query("year == 2016").nsmallest(4, "co2")
    assert not panel.outside_range(small).any()
    wrong = small.assign(co2=small["co2"] * 1000 / 3.67)
    assert wrong["co2"].max() < world["co2"].max()
    assert panel.outside_range(wrong[:1]).all()


def test_new_rows_are_scored_flagged_and_counted(run, farms, roles):
    # With no noise, the direct comparison is best for both kinds of farm.
    farms[AMOUNTS] = farms.groupby("farm")[AMOUNTS].transform("first")
    new = farms[farms.year == 2022].head(3).drop(columns="year")
    new["farm"] = ["farm 00", "<b>fresh</b>", "huge"]
    new.loc[new.index[2], AMOUNTS] *= 50
    done = run(farms, new_data=new)
    scored = pd.read_csv(done.out / "new_predictions.csv")
    assert list(scored)[:5] == ["farm", "model", "exact", "beyond", "last_score"]
    exact = sbm(new, **roles, returns="crs", reference=farms[farms.year == 2023]).scores
    np.testing.assert_allclose(scored["score"], exact.clip(upper=1))
    assert scored["outside_range"].tolist() == [False, False, True]
    errors = [t.table.at[EXACT, "bound"] for t in (done.known, done.new)]
    errors += [np.nan]
    np.testing.assert_allclose(scored["expected_error"], errors)
    assert "1 of your 3 new rows lies outside" in done.answer
    assert "<b>" not in done.words.key_table(done.facts)

    learnt = ways(misses(model=0.01), misses())
    mixed = score_new(done.result, new, done.new, learnt)
    assert mixed["way"].tolist() == [MODEL, EXACT, EXACT]


def test_the_method_and_its_references_follow_the_run(run, farms):
    def told(**given):
        done = run(farms, **given)
        bib = (done.out / "references.bib").read_text("utf-8")
        return plain(done.words.method(done.facts)), bib, done

    words, bib, done = told(labels={"wheat": "grain (t)"}, figures="pdf")
    assert "16 units in 4 periods" in words and "grain (t) as output" in words
    assert "turns land and water into grain, with little runoff" in done.answer
    assert "tone2001" in bib and "tone2004" in bib and "breiman1984" not in bib
    assert "constant returns" in words and "banker1984" not in bib
    assert len(list(done.out.glob("figures/*.pdf"))) == 5
    cited = done.words.method(done.facts).count("<cite")
    done.setup.models = list(MODELS)  # all but the straight line have a work
    assert done.words.method(done.facts).count("<cite") == cited + len(MODELS) - 1

    words, bib, _ = told(returns="vrs", bad_outputs=[], models=[TREE])
    assert "a decision tree" in words and "linear" not in words
    assert "banker1984" in bib and "breiman1984" in bib and "tone2004" not in bib


def test_rescaled_columns_are_asked_about(run, farms):
    amounts = farms[AMOUNTS]
    farms[AMOUNTS] = 0.1 + 0.9 * (amounts - amounts.min()) / np.ptp(amounts, axis=0)
    with pytest.raises(InputError, match=r"rescaled.*measured: \[land"):
        run(farms)
    assert run(farms, reading=f"measured: [{', '.join(AMOUNTS)}]").answer


def test_the_note_on_the_bundled_rows_is_true():
    study, every = open_study("dea_ml"), datasets.load("world_panel")
    assert f"{len(study.table)} of the file's {len(every):,}" in study.about["about"]
    assert sorted(set(study.table["year"])) == list(range(2009, 2009 + 6 + 2))


@pytest.mark.slow
def test_the_report_on_a_second_panel_agrees_with_the_python_call(
    run_chapter, tmp_path, farms, roles, panel_of
):
    farms["farm"] = farms["farm"].replace("farm 00", "<b>农场</b>")
    new = farms[farms.year == 2021].head(3).drop(columns="year")
    farms.to_csv(tmp_path / "farms.csv", index=False)
    new.to_csv(tmp_path / "new.csv", index=False)
    out = run_chapter(
        "dea_ml",
        data="farms.csv",
        new_data="new.csv",
        unit="farm",
        period="year",
        grid="quick",
        **roles,
    )
    expected = compare(panel_of(farms), "quick")

    models = pd.read_csv(out / "models.csv").set_index(["model", "design"])
    assert len(models) == 4 * len(MODELS) + 2
    assert models.index[models["chosen"]].tolist() == [expected.chosen]
    measures = ["r2", "rmse", "mae"]
    np.testing.assert_allclose(models[measures], expected.scores[measures], atol=1e-4)
    scored = pd.read_csv(out / "new_predictions.csv")
    assert scored["farm"].tolist() == new["farm"].tolist()
    np.testing.assert_allclose(
        scored[["model", "exact"]],
        expected.predict(new)[["predicted", "exact"]],
        atol=1e-4,
    )
    report = (out / "report.html").read_text("utf-8")
    assert f"that of <strong>{expected.chosen[0]}" in report
    assert "<b>农场</b>" not in report
    assert "countries" not in report
