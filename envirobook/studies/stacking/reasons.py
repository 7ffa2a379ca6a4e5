"""Why the stack ranks the cases as it does: SHAP values for some held-out rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from envirobook.studies.stacking.setup import WIDE, Setup
from envirobook.studies.stacking.visits import Visits
from support.stacking.comparison import Comparison
from support.stacking.ensemble import RiskEnsemble
from support.stacking.explanation import Explanation, explain, typical_rows


@dataclass(frozen=True)
class Reasons:
    """The SHAP values of `all` the rows explained, and of one `case` from the list."""

    all: Explanation  # its baseline is the mean over the folds
    table: pd.DataFrame  # each row has its own fold's baseline
    case: Explanation


def reasons(setup: Setup, result: Comparison, listed: Visits) -> Reasons:
    """Explain rows of each level, each by the stack that it was held out from."""
    width, seed = setup.features.shape[1], setup.seed
    rounds = int(np.clip(6 * WIDE // width, 1, 6))
    wanted = setup.study.given.explained * min(1, WIDE / width)
    each = np.ceil(wanted / setup.labels.nunique())
    folds = result.fold[result.fold.isin(result.models)]
    levels = result.actual[folds.index].sample(frac=1, random_state=seed)
    chosen = levels.groupby(levels).head(int(each)).index.sort_values()

    def run(model: RiskEnsemble, past: pd.DataFrame, rows: pd.DataFrame) -> Explanation:
        return explain(model, rows, typical_rows(model, past), rounds, seed)

    def job(fold: int, rows: pd.DataFrame) -> tuple:
        """Fold 0 stands for the stack that learnt from every row."""
        model = result.models.get(fold, listed.model)
        train = setup.features.iloc[setup.parts[fold - 1][0] if fold else slice(None)]
        return delayed(run)(model, train, rows)

    jobs = [job(*rows) for rows in setup.features.loc[chosen].groupby(folds)]
    order = listed.ranked.index
    if setup.new is not None:
        jobs.append(job(0, setup.new.loc[order[:1], list(setup.features)]))
    else:
        row = order[order.isin(folds.index)][0]
        jobs.append(job(folds[row], setup.features.loc[[row]]))
    *parts, case = Parallel(n_jobs=-1)(jobs)
    together = Explanation(
        np.concatenate([part.values for part in parts]),
        pd.DataFrame([part.baseline for part in parts]).mean(),
        pd.concat([part.rows for part in parts]),
    )
    table = pd.concat([part.table() for part in parts])
    return Reasons(together, table.loc[chosen], case)
