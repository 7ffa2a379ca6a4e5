"""Worked solutions to the assignments, for the teacher alone.

Each function takes a student's table, as ``pandas.read_csv`` gives it, and returns
answers 1, 2 and 3.
"""

import numpy as np
import pandas as pd

from support import dea, scoring
from support.fuzzy_regression import FuzzyLinearRegression
from support.fuzzy_rules import FRBSRegressor
from support.rough_petri import RoughPetriClassifier
from support.stacking import RiskEnsemble


def dea_sbm(table: pd.DataFrame) -> list[float]:
    def scores(rows: pd.DataFrame, returns: str) -> pd.Series:
        inputs = ["labour", "capital", "energy"]
        return dea.sbm(rows, inputs, ["gdp"], ["co2"], returns).scores

    variable, constant = scores(table, "vrs"), scores(table, "crs")
    leader = (table["gdp"] / table["co2"]).idxmax()
    without_leader = scores(table.drop(leader), "crs")
    return [variable.mean(), constant.mean(), without_leader.mean()]


def fuzzy_rules(table: pd.DataFrame) -> list[float]:
    def last_row(rows: pd.DataFrame) -> float:
        X, y = rows.drop(columns="energy"), rows["energy"]
        return FRBSRegressor().fit(X[:-1], y[:-1]).predict(X[-1:])[0]

    errors = []
    for _, years in table.set_index(["country", "year"]).groupby("country"):
        *_, before, actual = years["energy"]
        growth = years.map(np.log).diff().dropna()
        grown = before * np.exp(last_row(growth))
        forecasts = np.array([last_row(years), before, grown])
        errors.append(100 * abs(forecasts - actual) / actual)
    return list(np.mean(errors, axis=0))


def fuzzy_regression(table: pd.DataFrame) -> list[float]:
    def width(rows: pd.DataFrame, method: str) -> float:
        X, model = rows[["energy"]], FuzzyLinearRegression(method, h=0)
        model.fit(X, rows["centre"], spread=rows["high"] - rows["centre"])
        return 2 * model.predict_spread(X).mean()

    table = table.assign(centre=(table["low"] + table["high"]) / 2)
    line = np.polyfit(table["energy"], table["centre"], 1)
    furthest = (table["centre"] - np.polyval(line, table["energy"])).abs().idxmax()
    rest = table.drop(furthest)
    return [width(table, "tanaka"), width(table, "diamond"), width(rest, "tanaka")]


def stacking(table: pd.DataFrame) -> list[float]:
    X, y = table.drop(columns=["system", "risk", "part"]), table["risk"]
    train, test = table["part"] == "train", table["part"] == "test"
    learners, levels = ["KNN", "LDA", "naive Bayes"], ["low", "raised"]
    model = RiskEnsemble(learners, costs="equal", levels=levels, search=1, folds=3)
    model.fit(X[train], y[train])
    majority = [y[train].mode()[0]] * test.sum()
    chance = model.probabilities(X[test])["raised"]
    return [
        scoring.class_scores(y[test], majority)["f1"],
        scoring.class_scores(y[test], model.predict(X[test]))["f1"],
        np.mean((chance - (y[test] == "raised")) ** 2),
    ]


def rough_petri(table: pd.DataFrame) -> list[float]:
    X, y = table[["phosphorus", "nitrogen", "secchi"]], table["state"]
    train, test = table["part"] == "train", table["part"] == "test"
    strict, loose = (
        RoughPetriClassifier(min_confidence=confidence, min_support=2, costs="equal")
        .fit(X[train], y[train])
        .explain(X[test])
        for confidence in (0.75, 0.5)
    )
    return [
        strict["covered"].mean(),
        np.mean(strict["predicted"] == y[test]),
        np.mean(loose["predicted"] == y[test]),
    ]
