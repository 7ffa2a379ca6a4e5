"""ChiMerge against toad, reducts against the textbook method, firing against SNAKES."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from benchmarks.measure import Row, peak_megabytes, report, timed
from support.datasets.simulate_lakes import simulate_lakes
from support.rough_petri import (
    ChiMerge,
    PetriNet,
    RoughPetriClassifier,
    SearchTooLarge,
    reducts,
    to_pnml,
)
from support.rough_petri.rough_sets import uncertainty

FEATURES = ["phosphorus", "nitrogen", "carbon", "secchi", "turbidity"]
MILLION_ROWS = (
    "from benchmarks.suites.rough_petri import net_and_markings;"
    "net, markings = net_and_markings(10**6); net.fire(markings); net.winner(markings)"
)


def ratio(what: str, ours: float, theirs: float, at_least: float) -> Row:
    detail = f"{ours * 1000:,.1f} ms against {theirs * 1000:,.0f} ms"
    return Row(what, theirs / ours, at_least=at_least, detail=detail)


def chimerge_against_toad(count: int, at_least: float) -> Row:
    import toad

    generator = np.random.default_rng(count)
    X = generator.normal(size=(count, 5))
    y = np.digitize(X.sum(axis=1) + generator.normal(size=count), [-1.5, 0, 1.5])
    tries = max(3, 20_000 // count)
    ours, model = timed(partial(ChiMerge(1 - 1e-9, max_intervals=6).fit, X, y), tries)
    theirs, cuts = timed(
        lambda: [toad.ChiMerge(column, y, n_bins=6, balance=False) for column in X.T],
        tries,
    )
    # toad breaks ties otherwise and lacks the paper's rule for absent classes, so some
    # cuts differ. The two sets of intervals must tell as much about the class.
    for column, our_cuts, their_cuts in zip(X.T, model.cuts_, cuts, strict=True):
        left = [uncertainty(np.digitize(column, c), y) for c in (our_cuts, their_cuts)]
        assert left[0] == pytest.approx(left[1], rel=0.01)
    what = f"ChiMerge against toad, {count:,} rows × 5 columns"
    return ratio(what, ours, theirs, at_least)


def random_table(count: int, width: int, values: int) -> pd.DataFrame:
    cells = np.random.default_rng(values).integers(values, size=(count, width + 1))
    return pd.DataFrame(cells).rename(columns={width: "class"})


def textbook_reducts(table: pd.DataFrame) -> set[frozenset]:
    """Compare every pair of rows, absorb, and multiply the brackets out."""

    def absorb(sets: set[frozenset]) -> list[frozenset]:
        kept: list[frozenset] = []
        for one in sorted(sets, key=len):
            if not any(map(one.issuperset, kept)):
                kept.append(one)
        return kept

    names = list(table.columns[:-1])
    certain = table.groupby(names)["class"].transform("nunique") == 1
    rows = table.assign(**{"class": table["class"].where(certain, -1)}).values.tolist()
    matrix = {
        frozenset([at for at in names if a[at] != b[at]])
        for a, b in combinations(rows, 2)
        if a[-1] != b[-1]
    }
    terms = [frozenset()]
    for bracket in absorb(matrix):
        longer = {term | {at} for term in terms if not term & bracket for at in bracket}
        terms = absorb(longer | {term for term in terms if term & bracket})
    return set(terms)


def reducts_against_textbook(values: int) -> Row:
    table = random_table(1000, 12, values)
    ours, found = timed(partial(reducts, table, "class"), repeats=20)
    theirs, expected = timed(partial(textbook_reducts, table), repeats=2)
    assert set(found) == expected
    what = (
        "All reducts against the pairwise matrix in plain Python, "
        f"1,000 rows × 12 attributes of {values} values"
    )
    return ratio(what, ours, theirs, 100)


def give_up(table: pd.DataFrame) -> None:
    with pytest.raises(SearchTooLarge):
        reducts(table, "class")


def net_and_markings(count: int) -> tuple[PetriNet, pd.DataFrame]:
    lakes = simulate_lakes(2000, random_state=1)
    model = RoughPetriClassifier(min_support=1, max_rules=None)
    net = model.fit(lakes[FEATURES], lakes["state"]).net_
    net = net.part(net.transitions[:40])
    rows = lakes[FEATURES].sample(count, replace=True, random_state=0)
    return net, model.markings(rows).filter(items=net.places)


def firing_against_snakes(count: int) -> Row:
    from snakes.nets import Marking, MultiSet, dot
    from snakes.pnml import loads

    net, markings = net_and_markings(count)
    peer = loads(to_pnml(net))
    steps = [peer.transition(name) for name in net.transitions]
    places = np.array([f"p{net.places.get_loc(fact) + 1}" for fact in markings])

    def fire_first(tokens: np.ndarray) -> int:
        peer.set_marking(Marking({place: MultiSet([dot]) for place in places[tokens]}))
        for number, step in enumerate(steps, start=1):
            if modes := step.modes():
                step.fire(modes[0])
                return number
        return 0

    ours, found = timed(partial(net.winner, markings), repeats=10)
    theirs, expected = timed(lambda: list(map(fire_first, markings.to_numpy())))
    assert found.tolist() == expected
    what = f"Firing against SNAKES, {count:,} rows through {len(steps)} rules"
    return ratio(what, ours, theirs, 100)


def rows() -> Iterator[Row]:
    yield chimerge_against_toad(1000, at_least=2)
    yield chimerge_against_toad(10_000, at_least=5)
    yield from map(reducts_against_textbook, [2, 3, 5])
    seconds, _ = timed(partial(give_up, random_table(1000, 40, 3)))
    yield Row("Giving up on all reducts of 40 attributes", seconds, "s", at_most=3)
    yield from map(firing_against_snakes, [1000, 10_000])

    net, markings = net_and_markings(10**6)
    tenth, _ = timed(partial(net.winner, markings[: 10**5]), repeats=5)
    whole, _ = timed(partial(net.winner, markings), repeats=3)
    what = "Firing time for a million rows over that for 100,000 (10 is linear)"
    yield Row(what, whole / tenth, at_most=12, detail=f"{whole:.2f} s for a million")
    memory = peak_megabytes(MILLION_ROWS)
    yield Row("Peak memory, firing a million rows", memory, "MB", at_most=1000)

    for size in (1000, 10_000, 100_000):
        lakes = simulate_lakes(size, random_state=2)
        seconds, _ = timed(
            partial(RoughPetriClassifier().fit, lakes[FEATURES], lakes.state)
        )
        what = f"Learning rules from {size:,} simulated lakes"
        yield Row(what, seconds, "s", curve="Rough sets and Petri net", size=size)


if __name__ == "__main__":
    report(rows())
