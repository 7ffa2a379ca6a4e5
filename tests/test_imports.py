import subprocess
import sys

import pytest

METHODS = ["dea", "fuzzy_rules", "fuzzy_regression", "stacking", "rough_petri"]
HEAVY = {"matplotlib", "xgboost", "lightgbm", "catboost"}
HEAVY |= {"IPython", "papermill", "sphinx"}


@pytest.mark.parametrize("method", METHODS)
def test_a_method_loads_no_other_method_and_no_heavy_library(method):
    code = f"import sys, support.{method}; print(*sys.modules)"
    loaded = set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )
    assert loaded & {f"support.{name}" for name in METHODS} == {f"support.{method}"}
    assert not loaded & HEAVY
    assert ("highspy" in loaded) == (method in ("dea", "fuzzy_regression"))
    assert "anfis_toolbox" not in loaded  # only the tests have it
    assert ("sklearn" in loaded) == (method != "dea")
