import re

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from pytest import approx
from scipy import stats

from benchmarks.truth import measure, opened, worlds
from envirobook.studies import fuzzy_regression as steps
from envirobook.studies.fuzzy_regression.links import clear_slopes
from support import page
from support.errors import InputError
from support.fuzzy_regression import METHODS, FuzzyLinearRegression

INPUTS = ["雨量", "<b>x</b>"]
LAKES = pd.DataFrame(
    {
        "x": [54.0, 140, 106, 105, 234, 18, 31, 17, 50, 134, 54],
        "y": [29.9, 4.4, 22.6, 9.7, 83.1, 40.8, 42.9, 19.2, 32.8, 34, 15.2],
    }
)


@pytest.fixture
def run(run_study, monkeypatch):
    """The study on x and y. It draws no figure, and saves only if given new rows."""

    def discard(ax, *_):
        page.figures.plt.close(ax.figure)
        return b""

    monkeypatch.setattr(page.figures, "saved", discard)
    usual = {"inputs": ["x"], "target": "y", "method": "diamond"}

    def study(data, **given):
        unsaved = {} if "new_data" in given else {"output_dir": ""}
        return run_study("fuzzy_regression", data=data, **usual | unsaved | given)

    return study


@pytest.fixture
def rivers():
    generator = np.random.default_rng(0)
    table = pd.DataFrame(generator.normal(1, 2, (24, 2)), columns=INPUTS)
    table["center"] = table @ np.array([2, -1]) + generator.normal(size=24)
    table["spread"] = generator.uniform(1, 2, 24)
    table["low"] = table["center"] - table["spread"]
    table["high"] = table["center"] + table["spread"]
    return table


def line(rows=120, errors=lambda noise, time: noise):
    generator = np.random.default_rng(1)
    x, time = generator.uniform(10, 20, rows), np.linspace(0, 1, rows)
    y = 2 * x + errors(generator.normal(size=rows), time)
    return pd.DataFrame({"year": 1900 + np.arange(rows), "x": x, "y": y})


def setup(table, method="diamond", **roles):
    given = {"inputs": ["x"], "target": "y", "method": method} | roles
    return steps.Setup(opened("fuzzy_regression", table, **given))


@pytest.mark.slow
def test_the_command_writes_a_report_in_which_text_stays_text(
    rivers, run_chapter, tmp_path
):
    rivers.to_csv(tmp_path / "rivers.csv", index=False)
    folder = run_chapter(
        "fuzzy_regression", data="rivers.csv", inputs=INPUTS, target="center"
    )
    report = (folder / "report.html").read_text("utf-8")
    assert "center rises with 雨量, and falls with &lt;b&gt;x&lt;/b&gt;" in report
    assert "<b>x</b>" not in report and "San Diego" not in report


@pytest.mark.parametrize(
    "roles",
    [
        {"target": "center", "spread": "spread"},
        {"target": None, "low": "low", "high": "high"},
        {"target": "center"},
    ],
    ids=["spread", "ends", "crisp"],
)
def test_the_study_agrees_with_the_python_call(roles, rivers, run):
    new_X = rivers[INPUTS][:4].copy()
    new_X.iloc[0, 0] = 9
    done = run(rivers, new_data=new_X, inputs=INPUTS, method="shakouri_nadimi", **roles)
    crisp = len(roles) == 1
    data = rivers[INPUTS], rivers["center"], 0 if crisp else rivers["spread"]
    saved = pd.read_csv(done.out / "coefficients.csv", index_col=["method", "term"])
    assert set(METHODS) - set(saved.index.unique("method")) == {"tanaka_max"}
    for name in saved.index.unique("method"):
        expected = FuzzyLinearRegression(name).fit(*data).coefficients()
        pd.testing.assert_frame_equal(saved.loc[name], expected, check_dtype=False)

    model = FuzzyLinearRegression("shakouri_nadimi").fit(*data)
    new = pd.read_csv(done.out / "new_predictions.csv")
    ends = model.predict_interval(new_X, h=0)
    assert new[["predicted_low", "predicted_high"]].to_numpy() == approx(ends)
    if crisp:
        ends = FuzzyLinearRegression("diamond").fit(*data).predict_interval(new_X)
    ends += done.covering.margin_ * np.array([-1, 1])
    assert new[["covering_low", "covering_high"]].to_numpy() == approx(ends)
    assert list(new["outside_range"]) == list(new["extrapolated"]) == [1, 0, 0, 0]
    assert "3 of the 4 new cases" in done.answer
    assert "no advice for the 1 new case" in done.answer

    width = 2 * model.predict_spread(rivers[INPUTS]).mean()
    assert done.facts.outcomes["Mean width before any margin"] == f"{width:,.4g}"
    assert done.facts.settings["h"] == approx(model.h_, abs=1e-4)
    assert "The Max problem has no solution" in done.text
    assert ("cannot settle h" in done.text) == crisp
    assert ("with crisp outputs." in " ".join(done.text.split())) == crisp


def test_the_bundled_report_owns_up_to_its_band_and_its_trend(run_study):
    done = run_study("fuzzy_regression")
    answer, found = done.answer, done.relation
    assert found.at["income", "center"] < 0 and not found["sign"].any()
    assert list(found["verdict"]) == ["trend", "trend", "tangled"]
    assert "rises with" not in answer and "only share a trend" in answer
    assert "fitted band held 0 of 5 ranges" in done.text
    assert "5 of 5 fell inside" in answer
    last, first = done.setup.X.iloc[-1], done.setup.X.iloc[0]
    ends = done.covering.predict_interval((last + (last - first) / 20).to_frame().T)
    low, high = ends[0].round(-1)
    assert f"{low:,.0f} and {high:,.0f} million kWh a quarter in 1994" in answer
    assert not re.search("band|cover|fuzzy|input|1993", answer)
    assert "Where income is" not in answer
    assert "a trend in income and customers" in answer


def test_the_band_hinges_on_a_binding_row_that_does_not_fit_worst(run):
    done = run(LAKES, method="shakouri_nadimi")
    assert "Row 6 of the file (x = 234) stretches" in done.text
    assert "falls from 43.1 to 26.7" in done.text


def test_a_binding_row_is_tried_before_many_that_fit_worse():
    table = line(300)
    table.loc[0, ["x", "y"]] = 200, 400  # least squares passes through it
    found = setup(table, "tanaka")
    model = found.fit("tanaka")
    tried = steps.hinges(found, model)
    low, high = model.predict_interval(found.X).T
    touching = np.isclose(low, table["y"]) | np.isclose(high, table["y"])
    assert set(tried.index[tried["binds"]]) == set(found.X.index[touching])
    assert len(tried) == 30


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"tanaka_max"}))
def test_every_method_finds_the_row_that_trying_them_all_would(method):
    table = line(40).assign(e=0.5)
    table.loc[7, ["y", "e"]] += [30, 20]
    found = setup(pd.concat([table, table[7:8]], ignore_index=True), method, spread="e")
    first = steps.hinges(found, found.fit(method)).iloc[0]
    assert first.name in (9, 42) and first["stretches"] and first["copies"] == 1


def test_a_mistyped_spread_is_named_and_clean_rows_are_not(rivers, run):
    roles = {"inputs": INPUTS, "target": "center", "spread": "spread"}
    assert "Check row" not in run(rivers, **roles).answer
    few = run(line(8), method="tanaka")  # among so few, a sound row sets the width
    assert few.hinges["stretches"].any() and not few.facts.suspect
    slip = (rivers["center"] - rivers[INPUTS] @ np.array([2, -1])).abs().idxmin()
    rivers.loc[slip, "spread"] *= 100  # its centre gives nothing away
    twice = pd.concat([rivers, rivers.loc[[slip]]])  # a copy must not hide it
    assert f"Check row {slip + 2} " in run(twice, method="tanaka", **roles).answer


def test_only_a_firm_slope_is_put_in_words(run):
    table = line()
    generator = np.random.default_rng(2)
    a, b, noise = generator.normal(size=(3, 120))
    table = table.assign(a=a, b=b, both=a + b + noise / 100, y=a + b - table["y"])
    answer = run(table, inputs=["x", "a", "b", "both"]).answer
    assert "falls with x" in answer and "about 2 lower" in answer
    assert "cannot be told apart" in answer and answer.count(" is about ") == 1
    assert "about 2 higher" in run(line()).answer
    answer = run(table, inputs=["a"], target="x").answer
    assert "No one factor shows a clear link" in answer and " is about " not in answer


@pytest.mark.parametrize("period", ["year", None])
@pytest.mark.parametrize(
    "errors, words",
    [
        (lambda noise, time: noise, None),
        (lambda noise, time: noise + 8 * time, "drift to one side"),
        (lambda noise, time: noise * np.exp(4 * time), "grow|change in size"),
    ],
)
def test_a_trend_is_said_to_break_the_promise(run, period, errors, words):
    done = run(line(errors=errors), period=period)
    answer = done.answer
    assert ("trend breaks the promise" in answer) == bool(words)
    assert ("set period" in done.text) == bool(words and not period)
    assert ("Do not count on" in answer) == bool(words)
    assert re.search(f"errors ({words})" if words else "Plan for y between", answer)


def test_neither_shrinking_errors_nor_a_sorted_file_is_a_trend():
    calming = line(errors=lambda noise, time: noise * np.exp(-4 * time))
    assert not steps.trend(setup(calming, period="year")).grow
    noisy = line(errors=lambda noise, time: 9 * noise).sort_values("y")
    assert steps.trend(setup(noisy)) == (False, False, [])


def test_the_test_rows_never_set_the_margin_that_is_tested(run):
    calm = run(line(), period="year")
    shifted = line(errors=lambda noise, time: noise + 20 * (time > 0.75))
    broken = run(shifted, period="year")
    widths = [each.trial.scores.at["Covering band", "width"] for each in (calm, broken)]
    assert widths[0] == approx(widths[1])
    assert "0 of 30 fell" in broken.answer and "clearly short" in broken.answer
    assert "clearly short" not in calm.answer


def test_the_covering_band_is_ranked_against_ordinary_regression(run):
    # The band can follow ranges that fan out, and straight ends cannot.
    table = line(400)
    fan = table.assign(x=table["x"] - 15, y=table["y"] / 100 - 0.3)
    fan["e"] = 10 * fan["x"].abs()
    assert "It beat an ordinary" in run(fan, spread="e").answer
    wild = line(400, lambda noise, time: np.exp(1.5 * noise))
    assert "poor single guess" not in run(table).answer
    answer = run(wild, method="tanaka").answer
    assert "forecast did better" in answer and "may serve you better" in answer
    assert "poor single guess" in answer


def test_too_few_rows_say_what_they_can_promise(run):
    new = pd.DataFrame({"x": [15]})
    done = run(line(7), new_data=new)
    assert "too few for a range that is right 9 times in 10" in done.answer
    assert "right 87% of" in done.answer and "set coverage to 0.87" in done.text
    assert np.isinf(pd.read_csv(done.out / "new_predictions.csv")["covering_low"]).all()
    assert np.isfinite(run(line(7), new_data=new, coverage=0.87).ahead.values[0, 5])


@pytest.mark.parametrize(
    "table",
    [line(1), line(3), line(12).assign(x=1), line(12).assign(y=1)],
    ids=["one row", "three rows", "constant input", "constant output"],
)
def test_a_degenerate_table_claims_no_link(run, table):
    done = run(table, method="shakouri_nadimi")
    assert ("untested" in done.answer) == (len(table) < 4)
    assert len(table) == 3 or "No one factor" in done.answer


def test_new_rows_in_another_unit_are_refused(run):
    with pytest.raises(InputError, match="'x' of the new data seems to be in another"):
        run(line(), new_data=pd.DataFrame({"x": [0.011, 0.015, 0.019]}))


def test_a_hotter_summer_is_predicted_and_flagged_but_not_advised_on(run):
    done = run(line(), new_data=pd.DataFrame({"x": [27, 29, 32]}))
    assert done.ahead["predicted_center"].to_numpy() == approx([54, 58, 64], abs=1)
    assert done.ahead["outside_range"].all() and done.facts.dependable
    assert "no advice" in done.answer and "Plan " not in done.answer


def test_a_row_that_parts_two_inputs_is_beyond_the_data_though_each_is_in_range(run):
    table = line()
    table["z"] = table["x"] + np.random.default_rng(2).normal(0, 0.1, len(table))
    new = pd.DataFrame({"x": [12, 18, 12], "z": [12, 18, 18]})
    done = run(table, inputs=["x", "z"], new_data=new)
    assert list(done.ahead["outside_range"]) == [False, False, True]
    assert "2 of the 3 new cases" in done.answer


@pytest.mark.parametrize("by", ["x", "y", "year"])
def test_a_link_survives_sorting_and_time_itself_may_be_the_input(by):
    table = line(errors=lambda noise, time: 3 * noise + 20 * time).sort_values(by)
    period = "year" if by == "year" else None
    found = setup(table, inputs=["x", "year"], period=period)
    assert list(steps.relation(found, found.fit("diamond"))["sign"]) == [1, 1]


def test_unrelated_inputs_seldom_get_a_link_however_many_or_uneven():
    generator, alarms = np.random.default_rng(0), []
    for _ in range(200):
        X = generator.lognormal(size=(60, 10))
        alarms.append(
            clear_slopes(X, X[:, 0] * generator.normal(size=60), None)[0].any()
        )
    assert np.mean(alarms) <= 0.05


def test_series_that_wander_seldom_get_a_link():
    named = {world.name: world for world in worlds("fuzzy_regression")}
    assert measure(named["Unrelated series that wander"], 20)["rate"].max() <= 0.1


def sites(count=12):
    generator, site = np.random.default_rng(3), np.arange(8 * count) % count
    x, y = generator.normal(size=(2, count))[:, site]
    wobble = generator.normal(0, 0.2, (2, len(site)))
    return pd.DataFrame({"site": site, "x": x + wobble[0], "y": y + wobble[1]})


def test_named_sites_seldom_get_a_link():
    named = {world.name: world for world in worlds("fuzzy_regression")}
    assert measure(named["Those ten sites, named as such"], 15)["rate"].max() <= 0.1


@pytest.mark.parametrize("shown_by", ["site", 12])
def test_sites_are_seen_to_recur_by_an_unused_name_or_by_their_turns(run, shown_by):
    table = sites()
    table = table.sample(frac=1, random_state=0) if shown_by == "site" else table
    table["y"] += (
        0.6 * table["x"] - np.polyfit(table["x"], table["y"], 1)[0] * table["x"]
    )
    assert clear_slopes(table[["x"]].to_numpy(), table["y"].to_numpy(), None)[0].any()
    done = run(table if shown_by == "site" else table[["x", "y"]])
    assert done.setup.shown_by == shown_by and not done.relation["sign"].any()
    assert "each such group as one case" in done.answer


def test_no_sites_are_seen_in_separate_rows_or_in_a_column_of_notes():
    table = line().assign(basin=np.arange(120) // 10, note=None)
    table.loc[:5, "y"] += 9
    table.loc[:5, "note"] = list("abcdef")
    assert setup(table.drop(columns="basin")).shown_by is None
    assert setup(line().assign(basin=table["basin"])).shown_by is None


def test_long_tails_put_no_sound_row_up_for_checking():
    table = line(errors=lambda noise, time: noise**3)
    table.loc[0, "y"] += 40
    for slip, blamed in [(0, False), (400, True)]:
        table.loc[0, "y"] += slip
        found = setup(table, "tanaka")
        tried = steps.hinges(found, found.fit("tanaka"))
        assert tried["stretches"].any() and steps.suspect(found, tried) == blamed


def test_on_plain_numbers_the_default_covering_band_is_the_narrower():
    table = line(errors=lambda noise, time: noise**3)
    usual, widest = (setup(table, name) for name in ("shakouri_nadimi", "tanaka"))
    ends = [each.cover().predict_interval(each.X) for each in (usual, widest)]
    assert np.diff(ends[0]).mean() < 0.8 * np.diff(ends[1]).mean()


def test_sites_that_climb_together_only_share_a_trend():
    table = sites().assign(year=lambda rows: 2000 + rows.index // 12)
    table[["x", "y"]] += 2 * (table[["year"]].to_numpy() - 2000)
    found = setup(table, unit="site", period="year")
    assert list(steps.relation(found, found.fit("diamond"))["verdict"]) == ["trend"]


def test_a_slope_is_clear_where_refits_without_each_site_say_so():
    site, x, y = sites().to_numpy().T
    y = y - np.polyfit(x, y, 1)[0] * x
    moves = [np.polyfit(x[site != each], y[site != each], 1)[0] for each in range(12)]
    least = np.linalg.norm(moves) * stats.t.isf(0.0125, 10)
    for share in (0.99, 1.01):
        slopes, _ = clear_slopes(x[:, None], y + share * least * x, site)
        assert bool(slopes[0]) == (share > 1)


def test_a_site_stays_in_one_fold_and_gives_one_error():
    table = sites()
    found = setup(table, unit="site")
    assert set(table["site"][found.tested]).isdisjoint(table["site"][~found.tested])
    assert len(found.cover().errors_) == 12
    dated = setup(
        table.assign(year=2000 + table.index // 12), unit="site", period="year"
    )
    assert set(dated.periods[dated.tested]) == {2006, 2007}
    assert not setup(table.assign(site="A"), unit="site").by_site


def test_the_paragraph_of_method_its_works_and_the_units_follow_the_run(run, tmp_path):
    saved = {"output_dir": str(tmp_path / "results")}
    plain = run(line(30), labels={"x": "rain (mm)", "y": "load (kg)"}, **saved)
    works = (plain.out / "references.bib").read_text("utf-8")
    assert "diamond1988" in works and "mackinnon2023" not in works
    assert "Diamond (1988)" in plain.text and "30 observations" in plain.text
    assert "1 mm higher" in plain.answer and "2 kg higher" in plain.answer
    assert "test_rows.svg" in (plain.out / "figures/captions.txt").read_text("utf-8")
    other = run(sites(), unit="site", method="tanaka", **saved)
    works = (other.out / "references.bib").read_text("utf-8")
    assert "diamond1988" not in works and "mackinnon2023" in works
    assert "Min problem of Tanaka et al. (1989)" in other.text


def test_a_narrow_range_of_large_numbers_keeps_its_two_ends_apart(run):
    done = run(line().assign(y=lambda table: table["y"] + 1e6))
    said = re.search(r"between ([\d,.]+) and ([\d,.]+) in", done.answer).groups()
    ends = done.covering.predict_interval(done.setup.X.median().to_frame().T)[0]
    assert [float(x.replace(",", "")) for x in said] == approx(ends, abs=0.06)


def test_a_short_test_ranks_no_band():
    wild = setup(line(80, lambda noise, time: np.exp(1.5 * noise)), "tanaka")
    assert steps.trial(wild, {}).lead == "too few"


def test_later_years_are_flagged_and_not_refused(run):
    new = pd.DataFrame({"year": [1950, 1960, 1970]})
    done = run(line(20), inputs=["year"], period="year", new_data=new)
    assert "all lie beyond" in done.answer


def test_formulas_without_values_are_not_zeros(run, tmp_path):
    book = Workbook()
    book.active.append(["x", "z", "y"])
    for row in range(2, 12):
        book.active.append([row, f"=A{row}^2", 3 * row])
    book.save(tmp_path / "sums.xlsx")
    with pytest.raises(InputError, match="formula"):
        run(str(tmp_path / "sums.xlsx"), inputs=["x", "z"])
