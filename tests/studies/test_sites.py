"""A column with no role never stops a run, and never flatters its test."""

from pathlib import Path

import pytest

from envirobook.studies import open_study
from envirobook.studies.leaks import sites_of

FILE = Path(__file__).with_name("unused_column.csv")
FEATURES = ["sector", "area", "year"]


@pytest.mark.parametrize(("unit", "sites"), [("building", "building"), ("", "use")])
def test_rows_are_kept_together_by_the_unit_or_else_by_what_leaks(unit, sites):
    study = open_study("stacking", FILE, features=FEATURES, target="ghg", unit=unit)
    labels = (study.table["ghg"] >= 1).astype(int) + (study.table["ghg"] >= 3)
    assert sites_of(study, study.table[FEATURES], labels).name == sites
    # Sites that the test ignores put the answer itself in doubt.
    told = study.doubts if unit else study.notes
    assert "same 'use' give each other's 'ghg' away" in told[-1]
