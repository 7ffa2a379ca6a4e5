"""Split a real table into data and new data, whose units are then surely the same."""

import pandas as pd

from benchmarks.real_tables.reader import roles_of
from envirobook.studies import open_study
from envirobook.studies.batches import refuse_other_units, shifts
from support.errors import InputError

FEWEST_ROWS, BATCH = 40, 10


def try_batch(frame: pd.DataFrame) -> tuple[str, str] | None:
    """Return "read", "warning" or "stop" for ten rows drawn at random, and the words.

    Return None for a table that is too small, or that the reader would ask about.
    """
    amounts = roles_of(frame)["amounts"][:5]
    whole = frame[amounts].dropna().sample(frac=1, random_state=0)
    if len(amounts) < 2 or len(whole) < FEWEST_ROWS:
        return None
    roles = {"target": amounts[0], "inputs": amounts[1:]}
    try:
        study = open_study("fuzzy_regression", whole.iloc[BATCH:], **roles)
        study.new_rows(whole.iloc[:BATCH], ["inputs"])
    except InputError:
        return None
    try:
        refuse_other_units(study)
    except InputError as error:
        return "stop", str(error)
    found = shifts(study)
    return ("warning", str(found)) if found else ("read", "")
