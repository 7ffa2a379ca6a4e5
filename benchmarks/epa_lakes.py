"""The card of rules for the EPA's real lakes, and its held-out scores.

``python -m benchmarks.epa_lakes ltmData.csv`` rewrites the two stored tables, in about
half a minute. book/epa_lakes.yml says where to get that file.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.tree import DecisionTreeClassifier

from envirobook.studies.rough_petri.testing import held_out_confidence
from support import datasets
from support.rough_petri import RoughPetriClassifier
from support.rough_petri.folds import deal_folds
from support.rough_petri.validation import validate_rules

COMMAND = "python -m benchmarks.epa_lakes ltmData.csv"
FEATURES = {
    "PTL": "phosphorus",
    "NTL": "nitrogen",
    "DOC": "carbon",
    "SECMEAN": "secchi",
    "TURB": "turbidity",
}
STATES = {
    "Oligo": "oligotrophic",
    "Meso": "mesotrophic",
    "Eu": "eutrophic",
    "Hyper": "hypereutrophic",
}
LENGTHS = [2, 3, 4, 6, 8, 12]


def fold_scores(
    X: pd.DataFrame, y: pd.Series, train: np.ndarray, test: np.ndarray
) -> dict[tuple[str, int], float]:
    """Return one fold's accuracy for each method and limit on its rules."""
    known, new = (X.iloc[train], y.iloc[train]), (X.iloc[test], y.iloc[test])
    card = RoughPetriClassifier(max_rules=12).fit(*known)
    scores = {
        ("card", 12): card.score(*new),
        ("commonest class", 1): DummyClassifier().fit(*known).score(*new),
    }
    for few in (["secchi"], ["secchi", "nitrogen"]):
        cheap = RoughPetriClassifier(max_rules=12).fit(known[0][few], known[1])
        scores[f"card of {' and '.join(few)}", 12] = cheap.score(new[0][few], new[1])
    for length, accuracy in card.length_scores(*new, LENGTHS).items():
        scores["card of fixed length", length] = accuracy
    for length in LENGTHS:
        tree = DecisionTreeClassifier(max_leaf_nodes=length, random_state=0)
        scores["tree", length] = tree.fit(*known).score(*new)
    return scores


def tables(file: Path) -> dict[str, pd.DataFrame]:
    """Return the card of all complete lakes, and scores over five deals of folds."""
    lakes = pd.read_csv(file)[[*FEATURES, "TS_CHLA_4"]].dropna()
    X, y = lakes[list(FEATURES)].rename(columns=FEATURES), lakes.TS_CHLA_4.map(STATES)
    model = RoughPetriClassifier(max_rules=12).fit(X, y)
    held_out = validate_rules(model, X, y, deal_folds(y)).held_out
    rules = model.rules_.assign(
        held_out_confidence=held_out_confidence(model, y, held_out, useful=True)
    )
    deals = RepeatedStratifiedKFold(n_splits=4, n_repeats=5, random_state=1)
    folds = pd.DataFrame(fold_scores(X, y, *fold) for fold in deals.split(X, y))
    folds.columns = pd.MultiIndex.from_tuples(folds, names=["method", "most_rules"])
    ends = {
        "accuracy": folds.mean(),
        "worst_fold": folds.min(),
        "best_fold": folds.max(),
    }
    found = {
        "card": rules[["if", "then", "support", "confidence", "held_out_confidence"]],
        "scores": pd.DataFrame(ends),
    }
    return {
        name: table.round(4).reset_index().assign(lakes=len(y), command=COMMAND)
        for name, table in found.items()
    }


if __name__ == "__main__":
    for name, table in tables(Path(sys.argv[1])).items():
        path = datasets.FOLDER / "epa_lakes" / f"{name}.csv"
        table.to_csv(path, index=False, lineterminator="\n")
