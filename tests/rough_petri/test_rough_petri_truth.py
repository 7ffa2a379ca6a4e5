import pandas as pd
import pytest

from benchmarks.truth import measure, worlds
from envirobook.studies.rough_petri.testing import held_out_confidence
from support.rough_petri import RoughPetriClassifier

WORLDS = {world.name: world for world in worlds("rough_petri")}


def test_rules_found_in_noise_are_not_flattered():
    rates = measure(WORLDS["Three classes at random, 150 cases"], 3).set_index("claim")
    small = rates.loc["How often a small rule is right"]
    # In training such rules are right about two times in three, and in truth one.
    assert small["stated"] == pytest.approx(small["rate"], abs=0.1)
    assert rates.query("kind == 'false alarm'")["rate"].max() == 0


@pytest.mark.parametrize(
    ("held", "useful", "expected"),
    [(40, True, 1.0), (20, True, 0.5), (24, False, 0.5 - 0.25 / 80**0.5)],
)
def test_a_rule_keeps_its_confidence_only_if_such_rules_held_up(held, useful, expected):
    y = pd.Series(["a"] * 40 + ["b"] * 40)
    model = RoughPetriClassifier().fit(y.to_frame("land"), y)
    said = y.where(y.index % 40 < held, y[::-1].to_numpy())
    held_out = pd.DataFrame({"predicted": said, "covered": True})
    held_out = held_out.assign(support=30, confidence=1.0)
    found = held_out_confidence(model, y, held_out, useful)
    assert found.tolist() == pytest.approx([expected] * 2, abs=0.01)
