"""Fuzzy rules and ANFIS against peers, on simulated rows and the bundled panel."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from anfis_toolbox import ANFISRegressor

from benchmarks.measure import Row, peak_megabytes, report, timed
from support import datasets
from support.fuzzy_rules import FRBSRegressor, Labels, Panel, backtest
from support.fuzzy_rules.anfis import EPOCHS, anfis

# The peer prints a line on import, and a suite's output is for its rows alone.
with redirect_stdout(None):
    from fuzzy_systems import MamdaniSystem, SugenoSystem
    from fuzzy_systems.core.operators import TNorm
    from fuzzy_systems.learning.wang_mendel import WangMendelLearning

N_INPUTS, N_LABELS = 4, 3
MILLION_ROWS = """
import numpy as np
from support.fuzzy_rules import FRBSRegressor
generator = np.random.default_rng(0)
X = generator.normal(size=(1_000_000, 4)) @ generator.normal(size=(4, 10))
X += generator.normal(scale=0.3, size=X.shape)
assert FRBSRegressor(3).fit(X, X.sum(axis=1)).score(X, X.sum(axis=1)) > 0.5
"""


def simulated(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    generator = np.random.default_rng(n_rows)
    X = generator.uniform(size=(n_rows, N_INPUTS))
    return X, np.sin(3 * X).sum(axis=1) + generator.normal(scale=0.1, size=n_rows)


def ours(X: np.ndarray, y: np.ndarray) -> tuple[FRBSRegressor, np.ndarray]:
    model = FRBSRegressor(N_LABELS, min_variance=None, merge="wang_mendel").fit(X, y)
    return model, model.predict(X)


def with_labels(system: Any, X: np.ndarray, y: np.ndarray | None = None) -> Any:
    """Give one of the peer's systems our triangles."""
    columns = {f"x{at}": column for at, column in enumerate(X.T)}
    for name, values in (columns if y is None else columns | {"y": y}).items():
        triangles = Labels([values.min()], [values.max()], N_LABELS).triangles()
        add = system.add_output if name == "y" else system.add_input
        add(name, (triangles["left"].min(), triangles["right"].max()))
        for label, corners in triangles.iterrows():
            system.add_term(name, label, "triangular", tuple(corners))
    return system


def peer(X: np.ndarray, y: np.ndarray) -> WangMendelLearning:
    """Fit and predict with the peer's learner, which predicts by centroids."""
    learner = WangMendelLearning(with_labels(MamdaniSystem(), X, y), X, y[:, None])
    learner.fit()
    learner.predict(X)
    return learner


def peer_equation_10(rules: pd.DataFrame, X: np.ndarray) -> list[float]:
    """Predict from our rules with the peer's Sugeno system, which is Eq. 10."""
    system = with_labels(SugenoSystem(and_method=TNorm.PRODUCT), X)
    system.add_output("y", (0, 1))
    for rule in rules.itertuples(index=False):
        system.add_rule([*rule[:N_INPUTS], float(rule.value)])
    return [system.evaluate(*row)["y"] for row in X.tolist()]


def against_peer(n_rows: int) -> Iterator[Row]:
    X, y = simulated(n_rows)
    our_time, (model, predicted) = timed(lambda: ours(X, y), repeats=20)
    peer_time, learner = timed(lambda: peer(X, y))
    theirs = {r["antecedents"] + r["consequents"] for r in learner.final_rules}
    assert theirs == set(map(tuple, model.rules_.iloc[:, : N_INPUTS + 1].to_numpy()))
    yield Row(
        f"Fuzzy rules, fit and predict {n_rows:,} rows, against pyfuzzy-toolbox",
        peer_time / our_time,
        at_least=100,
        detail=f"{our_time * 1e3:.1f} ms against {peer_time:.2f} s; the same rules",
    )
    our_time, _ = timed(lambda: model.predict(X), repeats=20)
    peer_time, answers = timed(lambda: peer_equation_10(model.rules_, X))
    np.testing.assert_allclose(predicted, answers, rtol=1e-8)
    yield Row(
        f"Fuzzy rules, Eq. 10 on {n_rows:,} rows, against its Sugeno system",
        peer_time / our_time,
        at_least=100,
        detail=f"{our_time * 1e3:.1f} ms against {peer_time:.2f} s; the same values",
    )


def copies_of_the_world(copies: int) -> Panel:
    world = datasets.load("world_panel")
    table = pd.concat(
        world.assign(country=world["country"] + str(copy)) for copy in range(copies)
    )
    return Panel(
        table,
        unit="country",
        period="year",
        indicators=["gdp", "population", "co2", "oil_co2", "methane"],
        targets=["labour", "capital", "energy"],
    )


def against_anfis_toolbox(count: int = 100) -> Row:
    """Train networks of the back-test's size: ten rows of two components."""
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(count, 10, 2)), generator.normal(size=(count, 10))
    network = ANFISRegressor(n_mfs=2, mf_type="bell", epochs=EPOCHS)
    our_time, predicted = timed(partial(anfis, X, y, X), repeats=5)
    peer_time, answers = timed(
        lambda: [network.fit(a, b).predict(a) for a, b in zip(X, y, strict=True)]
    )
    np.testing.assert_allclose(predicted, answers, atol=1e-6)
    return Row(
        f"ANFIS, {count} networks of ten rows, against anfis-toolbox",
        peer_time / our_time,
        at_least=20,
        detail=f"{our_time * 1e3:.1f} ms against {peer_time:.2f} s; the same values",
    )


def rows() -> Iterator[Row]:
    yield from against_peer(319)
    yield from against_peer(10_000)
    yield against_anfis_toolbox()
    tenth, _ = timed(partial(ours, *simulated(100_000)), repeats=3)
    whole, _ = timed(partial(ours, *simulated(1_000_000)), repeats=3)
    yield Row(
        "Fuzzy rules, time per row at a million rows over that at 100,000",
        whole / tenth / 10,
        at_most=1.5,
        detail=f"{whole:.2f} s against {tenth:.3f} s",
    )
    yield Row(
        "Fuzzy rules, peak memory for a million rows of ten indicators",
        peak_megabytes(MILLION_ROWS),
        unit="MB",
        at_most=1000,
    )
    for copies in (1, 10, 100):
        panel = copies_of_the_world(copies)
        work = partial(backtest, panel, methods=["level rules"], n_periods=1)
        seconds, _ = timed(work)
        n_rows = sum(map(len, panel.histories.values()))
        yield Row(
            f"Fuzzy rules, a model for each of {len(panel.histories):,} units",
            seconds,
            unit="s",
            curve="Fuzzy rules",
            size=n_rows,
        )


if __name__ == "__main__":
    report(rows())
