from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import rough_petri as rp
from support.errors import InputError
from support.rough_petri import reduction


def random_table(seed, rows, width, values=3):
    cells = np.random.default_rng(seed).integers(values, size=(rows, width + 1))
    return pd.DataFrame(cells, columns=[*(f"a{n}" for n in range(width)), "d"])


# Small enough that most of them are inconsistent.
tables = st.builds(
    random_table,
    st.integers(0, 10**6),
    st.integers(1, 30),
    st.integers(1, 5),
    st.integers(2, 3),
)


def positive_region(table, attributes):
    places = [list(table).index(name) for name in attributes]
    keys = list(map(tuple, table.to_numpy()[:, places].tolist()))
    seen = {}
    for key, kind in zip(keys, table["d"], strict=True):
        seen.setdefault(key, set()).add(kind)
    return {at for at, key in enumerate(keys) if len(seen[key]) == 1}


def reducts_by_definition(table):
    names, found = list(table.columns[:-1]), []
    whole = positive_region(table, names)
    for size in range(len(names) + 1):
        for some in map(frozenset, combinations(names, size)):
            minimal = not any(other < some for other in found)
            if minimal and positive_region(table, some) == whole:
                found.append(some)
    return found


@pytest.mark.parametrize(
    ("file", "decision", "expected"),
    [
        ("flu", "Flu", [{"Headache", "Temperature"}, {"MusclePain", "Temperature"}]),
        (
            "hiring",
            "Decision",
            [{"Diploma", "Experience"}, {"Experience", "Reference"}],
        ),
    ],
)
def test_classic_tables(external, file, decision, expected):
    table = pd.read_csv(external / f"{file}.csv")
    assert rp.reducts(table, decision=decision) == expected
    assert rp.core(table, decision) == set.intersection(*expected)


@given(tables)
def test_reducts_core_and_greedy_reduct_follow_definition_6(table):
    expected = reducts_by_definition(table)
    assert rp.reducts(table, "d") == expected
    assert rp.core(table, "d") == frozenset.intersection(*expected)
    assert rp.greedy_reduct(table, "d") in expected
    assert rp.greedy_reduct(table, "d", 0.6) in rp.reducts(table, "d", 0.6)


@pytest.mark.parametrize("seed", range(5))
def test_wide_tables_and_small_blocks_give_the_same_reducts(seed, monkeypatch):
    table = random_table(seed, 60, 11)
    expected = rp.reducts(table, "d")
    assert len(expected) > 20
    monkeypatch.setattr(reduction, "PAIRS_AT_ONCE", 50)
    padding = pd.DataFrame(0, table.index, range(53))
    assert rp.reducts(padding.join(table), "d") == expected


@given(tables)
def test_the_function_is_the_matrix_after_absorption(table):
    matrix = rp.discernibility_matrix(table, "d")
    entries = set(matrix.to_numpy().flat) - {frozenset()}
    absorbed = {one for one in entries if not any(other < one for other in entries)}
    assert set(rp.discernibility_function(table, "d")) == absorbed
    assert matrix.equals(matrix.T)


@given(tables)
def test_approximations_and_significance_follow_their_definitions(table):
    names = list(table.columns[:-1])
    certain = positive_region(table, names)
    sets = rp.indiscernibility(table, names)
    assert sets.tolist() == table.groupby(names, sort=False).ngroup().tolist()
    for kind, row in rp.approximations(table, "d").iterrows():
        members = table["d"] == kind
        assert set(row["lower"]) == certain & set(table.index[members])
        assert (
            row["upper"] == table.index[members.groupby(sets).transform("any")].tolist()
        )
    assert rp.dependency(table, "d") == len(certain) / len(table)
    lost = [len(certain - positive_region(table, set(names) - {a})) for a in names]
    found = rp.significance(table, "d")
    assert (found["significance"] * len(table)).tolist() == pytest.approx(lost)
    assert found["weight"].sum() == pytest.approx(float(any(lost)))


def test_rows_that_differ_in_one_of_200_columns_are_told_apart():
    table = pd.DataFrame(np.eye(200, dtype=int))
    assert rp.indiscernibility(table, None).nunique() == 200


@given(tables)
def test_certain_rules_are_right_minimal_and_explain_the_positive_region(table):
    def matches(conditions):
        return np.all([cells[a] == value for a, value in conditions.items()], axis=0)

    cells = {name: column.to_numpy() for name, column in table.items()}
    rules = rp.minimal_rules(table, "d")
    for rule in rules.itertuples():
        members, met = cells["d"] == rule.decision, matches(rule.conditions)
        assert members[met].all() and rule.confidence == 1
        assert rule.support == met.sum()
        assert rule.strength == met.mean()
        assert rule.coverage == met.sum() / members.sum()
        for name in rule.conditions if len(rule.conditions) > 1 else ():
            fewer = {a: value for a, value in rule.conditions.items() if a != name}
            assert not members[matches(fewer)].all()
    covered = table.index[rp.first_match(rules, table) > 0]
    assert set(covered) == positive_region(table, table.columns[:-1])


def test_uncertain_rules_report_their_true_confidence_and_never_test_a_blank():
    table = random_table(1, 300, 4).astype(float)
    table["d"] = (table["a0"] + table["d"]) // 2
    table.loc[::5, "a1"] = np.nan
    rules = rp.minimal_rules(table, "d", min_confidence=0.6)
    assert rules["confidence"].is_monotonic_decreasing
    assert 0.6 <= rules["confidence"].min() < 1
    for rule in rules.itertuples():
        met = table[(table[list(rule.conditions)] == rule.conditions).all(axis=1)]
        assert rule.confidence == (met["d"] == rule.decision).mean()


def test_pruning_keeps_the_best_supported_rules_in_their_order():
    rules = pd.DataFrame({"support": [1, 5, 2, 9]}, index=[1, 2, 3, 4])
    assert rp.prune(rules, 2)["support"].to_dict() == {1: 5, 2: 2, 3: 9}
    assert rp.prune(rules, 1, max_rules=2)["support"].to_dict() == {1: 5, 2: 9}


@pytest.mark.parametrize(("rows", "width"), [(200, 40), (20, 70), (30_000, 15)])
def test_a_search_that_would_explode_points_to_the_greedy_reduct(rows, width):
    table = random_table(0, rows, width)
    with pytest.raises(rp.SearchTooLarge, match="greedy_reduct"):
        rp.reducts(table, "d")
    reduct = rp.greedy_reduct(table, "d")
    whole = rp.dependency(table, "d")
    assert rp.dependency(table, "d", reduct) == whole
    assert all(rp.dependency(table, "d", reduct - {a}) < whole for a in reduct)


def test_faults_in_a_table_are_named():
    table = pd.DataFrame({"a": [1, 2], "state": ["x", None]}, index=[2, 3])
    with pytest.raises(InputError, match="Did you mean 'state'"):
        rp.reducts(table, "State")
    with pytest.raises(InputError, match="'state' is blank in row 3"):
        rp.reducts(table, "state")
    with pytest.raises(InputError, match="Two columns are called 'a'"):
        rp.reducts(table[["a", "a", "state"]], "state")
    with pytest.raises(InputError, match="no rows"):
        rp.reducts(table[:0], "state")
    with pytest.raises(InputError, match="at most 1,000 rows"):
        rp.discernibility_matrix(random_table(0, 1001, 2), "d")
