from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.errors import InputError
from support.rough_petri import PetriNet, to_pnml
from support.rough_petri import net as net_module
from support.rough_petri.net import layout

PLACES = list("abcdef")
EVERY_MARKING = pd.DataFrame(product([False, True], repeat=6), columns=PLACES)
RULES = [(["a", "b"], "d"), (["c"], "e"), (["d", "c"], "f")]
# Any place may follow from any others, so these have several layers, and cycles.
place = st.sampled_from(PLACES)
rule_lists = st.lists(st.tuples(st.sets(place, max_size=3), place), max_size=8)


def chain_forward(rules, facts):
    while new := {end for tests, end in rules if tests and tests <= facts} - facts:
        facts = facts | new
    return facts


def facts_of(markings):
    return [set(markings.columns[row]) for row in markings.to_numpy()]


@given(rule_lists)
def test_firing_equals_rule_matching(rules):
    net = PetriNet.from_rules(rules, order=PLACES)
    starts = facts_of(EVERY_MARKING)
    ends = [chain_forward(rules, facts) for facts in starts]
    assert facts_of(net.fire(EVERY_MARKING)) == ends
    assert facts_of(net.trace(starts[21]))[-1] == ends[21]
    assert net.enabled(EVERY_MARKING).to_numpy().tolist() == [
        [bool(tests) and tests <= facts for tests, _ in rules] for facts in starts
    ]
    read = set().union(*(tests for tests, _ in rules))
    rivals = [(n, t) for n, (t, end) in enumerate(rules, 1) if t and end not in read]
    assert net.winner(EVERY_MARKING).tolist() == [
        next((n for n, tests in rivals if tests <= facts), 0) for facts in ends
    ]


def test_the_five_matrices():
    matrices = PetriNet.from_rules(RULES).matrices()
    ones = {
        name: {
            f"{row}-{column}" for (row, column), one in matrix.stack().items() if one
        }
        for name, matrix in matrices.items()
    }
    assert ones == {
        "IIM": {"a-t1", "b-t1", "c-t2", "c-t3", "d-t3"},
        "OIM": {"d-t1", "e-t2", "f-t3"},
        "CIIM": {"a-t1", "b-t1", "c-t3", "d-t3"},
        "DIIM": {"c-t2"},
        "DAM": {"e-c"},
    }


def test_the_trace_moves_one_layer_a_step():
    trace = PetriNet.from_rules(RULES).trace("abc")
    assert facts_of(trace) == [set("abc"), set("abcde"), set("abcdef")]


def test_a_batch_in_several_blocks_keeps_its_rows_and_labels(monkeypatch):
    net = PetriNet.from_rules(RULES)
    batch = EVERY_MARKING.sample(700, replace=True, random_state=0)
    monkeypatch.setattr(net_module, "CELLS_AT_ONCE", 1)
    assert net.fire(batch).equals(net.fire(EVERY_MARKING).loc[batch.index])
    assert net.winner(batch).equals(net.winner(EVERY_MARKING).loc[batch.index])


def test_a_blank_is_no_token_and_an_unknown_place_is_refused():
    net = PetriNet.from_rules(RULES)
    assert net.winner(pd.DataFrame({"c": [1, np.nan]})).tolist() == [2, 0]
    with pytest.raises(InputError, match="no place 'z'"):
        net.trace(["z"])


def test_a_part_keeps_its_names_and_only_the_places_it_touches():
    part = PetriNet.from_rules(RULES).part(["t3"])
    assert (set(part.places), list(part.transitions)) == (set("cdf"), ["t3"])


def test_in_the_layout_every_arc_runs_rightwards_and_no_nodes_coincide():
    net = PetriNet.from_rules(RULES)
    places, transitions = layout(net)
    before = places[:, :1] < transitions[:, 0]
    assert before[net.inputs].all() and not before[net.outputs].any()
    assert len(np.unique(np.vstack([places, transitions]), axis=0)) == 9


def test_rival_transitions_are_drawn_in_their_order():
    net = PetriNet.from_rules([(["a"], "x"), (["b"], "y"), (["c"], "x")])
    assert (np.diff(layout(net)[1][:, 1]) > 0).all()


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
def test_snakes_reads_the_pnml_back_and_fires_it(monkeypatch):
    import snakes.nets
    from snakes.pnml import loads

    # SNAKES finds its own modules by a call that Python 3.12 removed.
    modules = [(module.__name__, module) for module in (snakes.nets, snakes.data)]
    monkeypatch.setattr("snakes.pnml._snk_modules", lambda: modules)
    net = PetriNet.from_rules(RULES, order=PLACES)
    read = loads(to_pnml(net, marked="abc"))
    name = {f"p{n}": letter for n, letter in enumerate(PLACES, 1)}
    arcs = {
        step.name: ({name[p] for p in step.pre}, *(name[p] for p in step.post))
        for step in read.transition()
    }
    assert arcs == {f"t{n}": (set(t), end) for n, (t, end) in enumerate(RULES, 1)}
    assert not read.transition("t3").modes()
    for step in map(read.transition, ["t1", "t3"]):
        step.fire(step.modes()[0])
    assert {name[p] for p in read.get_marking()} == {"f"}


def test_names_stay_text_in_pnml():
    net = PetriNet.from_rules([(["总磷 < 5 & <b>", "bell\x07"], "=1+1")])
    root = ElementTree.fromstring(to_pnml(net).encode())
    names = [text.text for text in root.findall(".//{*}place/{*}name/{*}text")]
    assert names == ["总磷 < 5 & <b>", "bell ", "=1+1"]
