"""A column gets its name and unit from its heading, a row of units, or the user."""

from types import SimpleNamespace

import pytest

from envirobook.chapters import chapters
from envirobook.studies import open_study
from envirobook.studies.labels import labels, unmatched
from envirobook.studies.references import bibtex, works

ROWS = "A,1,2\nB,2,3\nC,4,4\n"


@pytest.mark.parametrize(
    ("heading", "given", "expected"),
    [
        ("x,CO2 (Mt)", None, [("x", ""), ("CO2", "Mt")]),
        ("x,y\n,(ha),t", None, [("x", "ha"), ("y", "t")]),
        (
            "x,y [t]",
            {"X": "land (ha)", "y [t]": "crop"},
            [("land", "ha"), ("crop", "t")],
        ),
        ("x,Lead (Pb)", {"Lead (Pb)": "Lead ()"}, [("x", ""), ("Lead", "")]),
        ("Use (low),Use (high)", None, [("Use (low)", ""), ("Use (high)", "")]),
    ],
)
def test_where_a_label_comes_from(tmp_path, heading, given, expected):
    (file := tmp_path / "farms.csv").write_text(f"farm,{heading}\n{ROWS}")
    x, y = heading.split("\n")[0].split(",")
    study = open_study("dea_sbm", file, unit="farm", inputs=[x], outputs=[y])
    study.given = SimpleNamespace(labels=given)
    assert [labels(study)[name] for name in (x, y)] == expected
    assert unmatched(study) == []


def test_a_label_for_no_column_is_told_of():
    study = open_study("dea_sbm")
    study.given = SimpleNamespace(labels={"c02": "CO₂", "methane": "CH₄"})
    assert unmatched(study) == ["c02"]


@pytest.mark.parametrize("name", chapters())
def test_the_bundled_data_has_units_and_the_study_its_references(name):
    study = open_study(name)
    study.given = SimpleNamespace(labels=None)
    assert sum(bool(label.unit) for label in labels(study).values()) >= 3
    entries = bibtex(works(name))
    assert entries.count("\n}\n") == len(works(name)) > 2
    assert entries.count("{") == entries.count("}")
