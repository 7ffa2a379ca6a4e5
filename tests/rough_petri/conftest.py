from functools import partial

import pytest
from sklearn.ensemble import RandomForestClassifier

from support.rough_petri import baselines, validation


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    """Starting workers would take longer than these small tables do."""
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")


@pytest.fixture
def quick_rivals(monkeypatch):
    """Call this to train the rivals briefly, where their skill is not the point."""

    def cut_short():
        small = partial(RandomForestClassifier, 3)
        monkeypatch.setattr(validation, "RandomForestClassifier", small)
        monkeypatch.setattr(baselines.Elman, "rounds", 3)
        monkeypatch.setattr(baselines.ProjectionPursuit, "sample", 10)

    return cut_short
