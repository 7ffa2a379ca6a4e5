"""The textbook programs, one `linprog` call a unit, sharing no code with `support`."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from support import datasets

EXACT = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}


def numbers(rows, columns):
    return np.array([rows[name] for name in columns], float)


def relative(unit, reference, columns):
    return numbers(reference, columns) / numbers(unit, columns)[:, None]


def plain_sbm(unit, reference, inputs, outputs, bad_outputs, returns):
    """Eq. 4, or None where the unit lies outside the technology."""
    m, q, n = len(inputs), len(outputs) + len(bad_outputs), len(reference)
    data = relative(unit, reference, inputs + outputs + bad_outputs)
    signs = [1] * m + [-1] * len(outputs) + [1] * len(bad_outputs)
    rows = [
        np.r_[1, np.zeros(n + m), np.full(q, 1 / q)],
        *np.c_[-np.ones(m + q), data, np.diag(signs)],
    ]
    if returns == "vrs":
        rows.append(np.r_[-1, np.ones(n), np.zeros(m + q)])
    cost = np.r_[1, np.zeros(n), np.full(m, -1 / m), np.zeros(q)]
    answer = linprog(cost, A_eq=rows, b_eq=np.eye(len(rows))[0], options=EXACT)
    assert answer.status in (0, 2)
    return answer.fun


def plain_super_sbm(unit, reference, inputs, outputs, bad_outputs, returns):
    m, q, n = len(inputs), len(outputs) + len(bad_outputs), len(reference)
    data = relative(unit, reference, inputs + outputs + bad_outputs)
    signs = np.array([1] * m + [-1] * len(outputs) + [1] * len(bad_outputs))
    limits = np.c_[-signs, signs[:, None] * data, -np.eye(m + q)]
    rows = [np.r_[1, np.zeros(n + m), np.full(q, -1 / q)]]
    if returns == "vrs":
        rows.append(np.r_[-1, np.ones(n), np.zeros(m + q)])
    cost = np.r_[1, np.zeros(n), np.full(m, 1 / m), np.zeros(q)]
    answer = linprog(
        cost, limits, np.zeros(m + q), rows, np.eye(len(rows))[0], options=EXACT
    )
    assert answer.status in (0, 2)
    return answer.fun if answer.status == 0 else np.inf


def plain_radial(unit, reference, inputs, outputs, returns, orientation):
    x, y = numbers(unit, inputs), numbers(unit, outputs)
    data = np.r_[numbers(reference, inputs), -numbers(reference, outputs)]
    n = len(reference)
    if orientation == "input":
        sense, column, limit = 1, np.r_[-x, 0 * y], np.r_[0 * x, -y]
    else:
        sense, column, limit = -1, np.r_[0 * x, y], np.r_[x, 0 * y]
    convex = {"A_eq": [np.r_[0, np.ones(n)]], "b_eq": [1]} if returns == "vrs" else {}
    answer = linprog(np.r_[sense, np.zeros(n)], np.c_[column, data], limit, **convex)
    assert answer.status in (0, 2)
    if answer.status == 2 or answer.fun == 0:
        return np.inf
    return answer.fun if orientation == "input" else -1 / answer.fun


def plain_directional(unit, reference, inputs, outputs, bad_outputs, returns):
    """The largest β. The variables are β, the running weights, then the idle ones."""
    x, y, b = (numbers(reference, c) for c in (inputs, outputs, bad_outputs))
    x0, y0, b0 = (numbers(unit, c) for c in (inputs, outputs, bad_outputs))
    n = len(reference)
    limits = np.r_[np.c_[0 * x0, x, x], np.c_[y0, -y, 0 * y]]
    rows, totals = np.c_[b0, b, 0 * b], b0
    if returns == "vrs":
        rows, totals = np.r_[rows, [np.r_[0, np.ones(2 * n)]]], np.r_[totals, 1]
    cost, bounds = -np.eye(2 * n + 1)[0], [(-1, None)] + [(0, None)] * (2 * n)
    answer = linprog(cost, limits, np.r_[x0, -y0], rows, totals, bounds)
    assert answer.status in (0, 2)
    return -answer.fun if answer.status == 0 and answer.fun < 1 else -np.inf


@pytest.fixture(scope="session")
def plain():
    return SimpleNamespace(
        sbm=plain_sbm,
        super_sbm=plain_super_sbm,
        radial=plain_radial,
        directional=plain_directional,
    )


@pytest.fixture(scope="session")
def world():
    return datasets.load("world_panel")


@pytest.fixture(scope="session")
def outside():
    """Scores for 2016 from R: deaR 1.5.3, and `dea.boot` in Benchmarking 0.33."""
    return pd.read_csv(
        Path(__file__).with_name("world_2016_reference.csv"), index_col=0
    )


@pytest.fixture(scope="session")
def countries(world, outside):
    return world[world.year == 2016].set_index("country").loc[outside.index]


@pytest.fixture(scope="session")
def roles():
    return {
        "inputs": ["labour", "capital", "energy"],
        "outputs": ["gdp"],
        "bad_outputs": ["co2"],
    }


@pytest.fixture(scope="session")
def simulate(roles):
    """Make units with the world panel's columns; `sizes` spreads their scale."""

    def make(seed, count=20, sizes=1.0, whole=False):
        generator = np.random.default_rng(seed)
        values = generator.lognormal(0, 0.6, (count, 5))
        values *= generator.lognormal(0, sizes, (count, 1))
        if whole:  # small whole numbers give ties and repeated rows
            values = generator.integers(1, 4, (count, 5))
        return pd.DataFrame(values, columns=sum(roles.values(), []))

    return make
