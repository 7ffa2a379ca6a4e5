import numpy as np
import pandas as pd
import pytest

from envirobook.runs.execute import read_notebook
from envirobook.studies import fuzzy_rules as steps
from support.errors import InputError
from support.fuzzy_rules import BASELINES, backtest, choose, describe, forecast, losses

ROLES = {"period": "year", "indicators": ["waste", "people"], "targets": ["cost"]}


def bib(run):
    return (run.out / "references.bib").read_text("utf-8")


def test_the_study_reports_on_a_second_panel(run_study, towns, panel_of):
    # Town A skips a year, and town F's history is too short to use.
    known = towns.query("year < 2018 and (town != 'F' or year > 2014)").drop(3)
    plan = towns.query("year == 2018").drop(columns="cost")
    run = run_study("fuzzy_rules", data=known, new_data=plan, unit="town", **ROLES)

    panel = panel_of(known.query("town != 'F'"))
    scored = losses(backtest(panel))
    chosen = choose(
        scored.query("period < 2017"), ["growth rules", "pooled growth rules"]
    )
    saved = pd.read_csv(run.out / "new_predictions.csv")
    assert saved["town"].tolist() == list("ABCDE")
    np.testing.assert_allclose(
        saved["predicted"], forecast(panel, chosen, plan[:-1])["predicted"]
    )

    def levels(name):
        return pd.read_csv(run.out / f"{name}.csv").query("method == 'level rules'")

    eigenvalues, rules = describe(panel)
    final = scored.query("period == 2017 and method == 'level rules'")
    np.testing.assert_allclose(levels("predictions")["predicted"], final["predicted"])
    np.testing.assert_allclose(
        levels("eigenvalues")["eigenvalue"], eigenvalues["eigenvalue"]
    )
    assert levels("rules")["sentence"].tolist() == rules["sentence"].tolist()
    models = [
        pd.read_csv(run.out / f"{name}.csv").query("method.str.endswith('rules')")
        for name in ("predictions", "rules")
    ]
    assert set(models[0]["method"]) == set(models[1]["method"]) > {"level rules"}
    assert f"final choice was {chosen['cost']} for cost" in run.text
    assert "Wang and Mendel (1992)" in run.text and "jang1993" in bib(run)

    cells = read_notebook("fuzzy_rules").cells
    prose = [cell.source for cell in cells if cell.cell_type == "markdown"]
    report = " ".join([run.text, *prose])
    assert set(saved["method"]) == {chosen["cost"]}
    assert (saved["low"] < saved["predicted"]).equals(saved["advice"] != "none")
    assert "Periods are missing for A" in report
    assert "in the plan, their unit has fewer than 5 periods" in report
    assert "Turkey" not in report


def test_months_as_decimals_are_months(run_study):
    months = pd.date_range("2023-05-01", periods=12, freq="MS").strftime("%Y.%m")
    table = pd.DataFrame({"year": months, "waste": range(50, 62), "people": 1})
    run = run_study("fuzzy_rules", data=table.assign(cost=range(100, 220, 10)), **ROLES)
    saved = pd.read_csv(run.out / "forecasts.csv")
    assert saved["predicted"].tolist() == pytest.approx([220])
    assert "Expect cost in 2024.05 to be about 220." in run.answer
    cost = pd.read_csv(run.out / "statistics.csv", index_col="column").loc["cost"]
    assert cost.tolist() == pytest.approx([210, 100, 155, 10 * 13**0.5])


def test_without_indicators_the_baselines_forecast(run_study, towns, panel_of):
    roles = {"unit": "town", "period": "year", "targets": ["cost"]}
    run = run_study("fuzzy_rules", data=towns[["town", "year", "cost"]], **roles)
    panel = panel_of(towns)
    chosen = choose(losses(backtest(panel)).query("period < 2018"), BASELINES)
    saved = pd.read_csv(run.out / "forecasts.csv")
    np.testing.assert_allclose(saved["predicted"], forecast(panel, chosen)["predicted"])
    assert set(pd.read_csv(run.out / "predictions.csv")["method"]) == set(BASELINES)
    assert not (run.out / "rules.csv").exists()
    assert "no rules to show" in run.text
    assert {x.stem for x in run.out.glob("figures/*.svg")} == {"methods", "forecast"}
    assert "were not fitted" in run.text and "jang" not in bib(run)


def test_a_share_keeps_its_unit_and_is_not_advised_past_the_whole(run_study):
    share = [62, 67, 70, 76, 79, 85, 88, 91, 96, 99]
    table = pd.DataFrame({"year": range(2010, 2020), "share": share})
    roles = {"period": "year", "targets": ["share"]}
    run = run_study("fuzzy_rules", data=table, labels="share: renewables (%)", **roles)
    assert "Expect renewables in 2020" in run.answer and "it was 99%" in run.answer
    assert "read those as 100%" in run.answer
    assert "renewables (%)" in next(iter(run.facts.outcomes))
    assert "budget" not in run.answer.lower()


def test_a_wild_plan_is_flagged_and_users_text_stays_text(run_study, towns):
    evil = "<b>$x$ {y}</b>"
    town = towns[:9].assign(town=evil).rename(columns={"cost": f"{evil}!"})
    plan = town[-1:].assign(year=2019, waste=town["waste"].max() * 30)
    roles = ROLES | {"targets": [f"{evil}!"], "unit": "town"}
    run = run_study("fuzzy_rules", data=town, new_data=plan, **roles)
    assert "beyond past experience" in run.answer
    assert "Work with" not in run.answer
    assert f"for {evil} in 2019" in run.answer
    assert "<b>" not in run.words.frame.findings(run.words, run.facts, [])
    assert pd.read_csv(run.out / "new_predictions.csv")["outside_range"].all()


@pytest.mark.parametrize("cost", [[7] * 6, [3, -3, 0, 2, 1, -1]])
def test_the_shortest_history_gets_a_forecast_without_a_range(run_study, towns, cost):
    table = towns[:6].assign(cost=cost)
    run = run_study("fuzzy_rules", data=table, min_variance=None, **ROLES)
    assert "no range" in run.answer
    assert "nan" not in run.text.split()
    assert run.outlook.forecasts["high"].isna().all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: {"data": t[:5]}, "at least 6 periods"),
        (lambda t: {"method": "drfit"}, "Did you mean 'drift'"),
        (lambda t: {"method": "anfis"}, "future indicators to use ANFIS, as new_data"),
        (lambda t: {"focus": "Z"}, "focus cannot be 'Z'"),
        (lambda t: {"new_data": t[8::9].assign(year=2019, people=5)}, "another unit"),
    ],
)
def test_faults_are_found_before_the_back_test(
    run_study, monkeypatch, towns, change, message
):
    monkeypatch.setattr(steps, "BackTest", None)
    with pytest.raises(InputError, match=message):
        run_study(
            "fuzzy_rules", **{"data": towns} | change(towns), unit="town", **ROLES
        )
