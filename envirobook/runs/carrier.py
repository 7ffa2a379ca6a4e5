"""Carry DataFrames into a study's kernel, and its tables out, by cells of our own."""

from pathlib import Path
from typing import Any

import pandas as pd
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from envirobook.runs.execute import tagged

CARRIER = {"tags": ["carrier"]}
# A name that starts with an underscore is never taken for a misspelt parameter.
PANDAS = "import pandas as _pandas\n"


def carry(
    notebook: NotebookNode, parameters: dict[str, Any], tables: Path
) -> dict[str, Any]:
    """Add the cells, and return the parameters that papermill itself can pass.

    The kernel will pickle its results as `tables`, and read the DataFrames beside that.
    """
    frames = {name: x for name, x in parameters.items() if isinstance(x, pd.DataFrame)}
    reading = PANDAS
    for name, frame in frames.items():
        frame.to_pickle(file := tables.with_stem(name))
        reading += f"{name} = _pandas.read_pickle({str(file)!r})\n"
    writing = f"_pandas.to_pickle(study.results, {str(tables)!r})"
    at = [tagged(cell, "parameters") for cell in notebook.cells].index(True)
    notebook.cells.insert(at + 1, new_code_cell(reading, metadata=CARRIER))
    notebook.cells.append(new_code_cell(writing, metadata=CARRIER))
    return {name: x for name, x in parameters.items() if name not in frames}
