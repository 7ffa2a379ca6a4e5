import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from support.dea import leave_one_out, radial, ranks, sbm, scale_efficiency, score

both_returns = pytest.mark.parametrize("returns", ["crs", "vrs"])
both_ways = pytest.mark.parametrize("orientation", ["input", "output"])
kinds = pytest.mark.parametrize(
    "kind", [{"seed": 1}, {"seed": 2, "sizes": 3}, {"seed": 3, "whole": True}]
)


def assert_same(ours, theirs):
    assert_allclose(ours, theirs, rtol=1e-6, atol=1e-9)


@both_returns
def test_tones_examples(external, returns):
    table = pd.read_csv(external / "tone2001_sbm.csv")
    roles = ["Input1", "Input2"], ["Output1", "Output2"]
    assert_same(sbm(table, *roles, returns=returns).scores, table[f"sbm_{returns}"])
    assert_same(radial(table, *roles, returns="crs").scores, table["ccr_in"])
    table = pd.read_csv(external / "tone2003_undesirable.csv")
    assert_same(
        sbm(table, "x", "yg", "yb", returns).scores, table[f"sbm_bad_{returns}"]
    )


def test_tones_super_efficiency(external):
    table = pd.read_csv(external / "tone2002_super.csv")
    settings = {"inputs": ["X1", "X2", "X3", "X4"], "outputs": ["Y1", "Y2"]}
    settings |= {"returns": "crs", "super_efficiency": True}
    assert_same(sbm(table, **settings).scores, table["super_sbm_nonoriented_crs"])
    assert_same(radial(table, **settings).scores, table["super_ccr_in"])


@both_returns
def test_each_year_has_its_own_frontier(world, roles, plain, returns):
    world = world[world.year % 5 == 1]
    scores = sbm(world, **roles, returns=returns, unit="country", period="year").scores
    for label, unit in world.sample(80, random_state=0).iterrows():
        year = world[world.year == unit.year]
        assert_same(scores[label], plain.sbm(unit, year, **roles, returns=returns))


@both_returns
def test_pooled_frontier(world, roles, plain, returns):
    scores = sbm(world, **roles, returns=returns, period="year", pooled=True).scores
    for label, unit in world.sample(15, random_state=0).iterrows():
        assert_same(scores[label], plain.sbm(unit, world, **roles, returns=returns))


@both_returns
@kinds
def test_super_efficiency_and_a_fixed_reference(simulate, roles, plain, returns, kind):
    def expected(unit, others):
        inside = plain.sbm(unit, others, **roles, returns=returns)
        return inside or plain.super_sbm(unit, others, **roles, returns=returns)

    table = simulate(**kind)
    result = sbm(table, **roles, returns=returns, super_efficiency=True)
    assert_same(
        result.scores, [expected(u, table.drop(k)) for k, u in table.iterrows()]
    )
    old, new = table[14:], table[:14]
    result = sbm(new, **roles, returns=returns, reference=old)
    assert_same(result.scores, [expected(unit, old) for _, unit in new.iterrows()])
    assert result.beyond.any() and result.beyond.equals(result.scores > 1)


@both_returns
def test_next_years_leaders_score_above_one(world, roles, returns):
    old, new = (world[world.year == year] for year in (2015, 2016))
    result = sbm(new, **roles, returns=returns, reference=old)
    assert np.isfinite(result.scores).all() and result.beyond.any()
    assert set(result.peers.peer) <= set(old.index)


@both_returns
@both_ways
@pytest.mark.parametrize("whole", [False, True])
def test_radial_models_with_zeros(simulate, plain, returns, orientation, whole):
    table = simulate(4, whole=whole)
    table.loc[[1, 5], "labour"] = table.loc[[2, 5], "co2"] = 0
    settings = ["labour", "capital", "energy"], ["gdp", "co2"], returns, orientation
    scores = radial(table, *settings, super_efficiency=True).scores
    assert_same(
        scores, [plain.radial(u, table.drop(k), *settings) for k, u in table.iterrows()]
    )
    result = radial(table, *settings)
    assert_same(result.scores, scores.clip(upper=1))
    assert (result.slacks >= -1e-9).all(axis=None)
    again = radial(result.targets, *settings, reference=table)
    assert_same(again.scores, 1)
    assert_allclose(again.slacks, 0, atol=1e-7)


@both_ways
def test_radial_finds_the_slack_of_a_weakly_efficient_unit(orientation):
    table = pd.DataFrame({"a": [1, 1, 2], "b": [2, 5, 1], "y": 1}, index=list("PQR"))
    result = radial(table, ["a", "b"], ["y"], "crs", orientation)
    assert result.scores["Q"] == 1
    assert_same(result.slacks.loc["Q"], [0, 3, 0])
    assert result.peers.peer["Q"] == "P"


def test_scale_efficiency_by_hand():
    table = pd.DataFrame({"x": [1, 2, 6, 4], "y": [1, 4, 6, 4]})
    assert_same(scale_efficiency(table, "x", "y").scale, [0.5, 1, 0.5, 1])
    assert_same(scale_efficiency(table, "x", "y", "output").scale[3], 0.5 / 0.8)


@both_returns
@kinds
def test_slacks_targets_and_peers_explain_the_score(simulate, roles, returns, kind):
    table = simulate(count=150, **kind)
    result = sbm(table, **roles, returns=returns)
    shares = result.slacks / table
    saved, gained = shares[roles["inputs"]], shares[["gdp", "co2"]]
    assert (shares >= 0).all(axis=None)
    assert_same((1 - saved.mean(axis=1)) / (1 + gained.mean(axis=1)), result.scores)
    peers = result.peers
    blend = table.loc[peers.peer].set_axis(peers.index).mul(peers.weight, axis=0)
    assert_same(blend.groupby(level=0).sum(), result.targets)
    assert (result.scores[peers.peer] == 1).all()
    if returns == "vrs":
        assert_same(peers.weight.groupby(level=0).sum(), 1)


@both_returns
@pytest.mark.parametrize("seed", range(5))
def test_units_order_and_copies_change_nothing(simulate, roles, returns, seed):
    def scores(table):
        radial_roles = roles["inputs"], roles["outputs"], returns
        both = sbm(table, **roles, returns=returns), radial(table, *radial_roles)
        return np.c_[*(result.scores.sort_index()[:30] for result in both)]

    table = simulate(seed, count=30, sizes=seed)
    expected = scores(table)
    for factor in (1e9, 1e-9):
        column = table.columns[seed]
        assert_same(scores(table.assign(**{column: table[column] * factor})), expected)
    assert_same(scores(table.sample(frac=1, random_state=seed)), expected)
    assert_same(scores(pd.concat([table, table[:15]], ignore_index=True)), expected)


def test_constant_returns_ignore_sizes_from_1e_9_to_1e12(simulate, roles):
    table = simulate(0, count=60)
    resized = table.mul(np.logspace(-9, 12, 60), axis=0)
    expected = sbm(table, **roles, returns="crs").scores
    assert_same(sbm(resized, **roles, returns="crs").scores, expected)
    assert (sbm(resized, **roles, returns="vrs").scores >= expected - 1e-7).all()


@both_returns
@pytest.mark.parametrize("model", ["sbm", "radial", "directional"])
def test_leaving_out_a_unit_equals_scoring_without_it(simulate, roles, returns, model):
    def merit(table):
        return score(table, **settings).scores * (-1 if model == "directional" else 1)

    table, settings = (
        simulate(5, count=40),
        roles | {"returns": returns, "model": model},
    )
    full = merit(table)
    influence = leave_one_out(table, **settings, most=4)
    assert len(influence) == 4
    for absent, line in influence.iterrows():
        before, after = full.drop(absent), merit(table.drop(absent))
        assert_same(line.largest_gain, (after - before).max())
        assert_same(line.mean_move, (ranks(after) - ranks(before)).abs().mean())
