"""The paper's study: four folds, a pruning table, and rival methods."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.base import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, QuantileTransformer
from sklearn.tree import DecisionTreeClassifier

from support.evaluation.folds import Fold, sample
from support.rough_petri import baselines
from support.rough_petri.classifier import RoughPetriClassifier
from support.rough_petri.facts import numbers_and_text
from support.rough_petri.indices import PARTS, IndexClassifier
from support.rough_petri.rules import rule_scores
from support.scoring import class_scores

MOST_RIVAL_ROWS = 5000  # the kernel networks compare each row with every training row
Folds = np.ndarray | list[Fold]


class Validation(NamedTuple):
    """What `validate_rules` found, all of it on rows held out of training."""

    #: One row a fold and pruning level; ``chosen`` marks the level that training chose.
    pruning: pd.DataFrame
    #: What `RoughPetriClassifier.explain` says of each row that was tested, with its
    #: ``fold``, and the ``support`` that its rule had in training.
    held_out: pd.DataFrame
    #: The mean number of rules, and the coverage, accuracy and ATCA of all rows.
    totals: pd.Series


def validate_rules(
    model: RoughPetriClassifier,
    X: pd.DataFrame,
    y: pd.Series,
    folds: Folds,
    most_rows: int | None = None,
    groups: np.ndarray | None = None,
    lengths: Sequence[int] = (),
) -> Validation:
    """Fit the whole model once for each fold, and test it on that fold's rows.

    `folds` comes from `deal_folds`, or lists the positions of each fold's training and
    test rows. Training uses a sample of `most_rows`, if given. Pass the `groups` that
    dealt the folds, so that the choice of pruning keeps them whole too. Each number in
    `lengths` adds to the totals the accuracy of cards with at most so many rules.
    """
    splits = _splits(folds, most_rows)
    owners = np.arange(len(y)) if groups is None else np.asarray(groups)
    fitted = Parallel(n_jobs=-1)(
        delayed(clone(model).fit)(X.iloc[train], y.iloc[train], owners[train])
        for train, _ in splits.values()
    )
    levels = sorted({n for each in fitted for n in (*each.levels_, each.min_support_)})
    pruning, held_out, right_by_length = {}, [], pd.Series(0.0, lengths)
    for (fold, (_, test)), each in zip(splits.items(), fitted, strict=True):
        rows = X.iloc[test], y.iloc[test]
        scores = each.pruning_scores(*rows, levels)
        pruning[fold] = scores.assign(chosen=scores.index == each.min_support_)
        said = each.explain(rows[0]).set_axis(test).assign(fold=fold)
        held_out.append(said.assign(support=said["rule"].map(each.rules_["support"])))
        right_by_length += each.length_scores(*rows, lengths) * len(test)
    said = pd.concat(held_out).sort_index()
    right = (said["predicted"] == y.to_numpy()[said.index])[said["covered"]]
    totals: dict = {"rules": np.mean([len(each.rules_) for each in fitted])}
    totals |= rule_scores(len(said), len(right), right.sum())
    totals.update(right_by_length / len(said))
    table = pd.concat(pruning, names=["fold"]).reset_index()
    return Validation(table, said.set_axis(X.index[said.index]), pd.Series(totals))


def rival_predictions(
    X: pd.DataFrame,
    y: pd.Series,
    folds: Folds,
    index_columns: Mapping[str, Hashable] | None = None,
    nutrient_unit: str = "mg/L",
    random_state: int = 0,
    leaves: Iterable[int] = (),
    costs: np.ndarray | None = None,
) -> pd.DataFrame:
    """Return the other methods' held-out predictions: tested rows × methods.

    Each learns from at most `MOST_RIVAL_ROWS` rows, with numbers replaced by their
    ranks, blanks by the median, and text by indicators. An index takes part if
    `index_columns` (see `trophic_index`) names any of its measurements. Each number in
    `leaves` adds a column, under that number, for a tree with so many leaves. The
    trees weigh the rows by their `costs`, if given.
    """
    columns = index_columns or {}
    tree = partial(DecisionTreeClassifier, random_state=random_state)
    learners = {
        "GRNN": baselines.GRNN(),
        "PNN": baselines.PNN(),
        "Elman network": baselines.Elman(random_state),
        "Projection pursuit": baselines.ProjectionPursuit(random_state),
        "Cloud model": baselines.CloudModel(random_state),
        "Tree of depth 4": tree(max_depth=4),
        "Random forest": RandomForestClassifier(random_state=random_state),
        "Commonest class": DummyClassifier(),
    } | {count: tree(max_leaf_nodes=count) for count in leaves}
    for index, parts in PARTS.items():
        if parts.keys() & columns.keys():
            learners[f"{index} index"] = IndexClassifier(columns, index, nutrient_unit)
    table, labels = numbers_and_text(X), y.to_numpy()
    weights = np.ones(len(y)) if costs is None else costs
    found = Parallel(n_jobs=-1)(
        delayed(_predict_fold)(learners, table, labels, weights, fold)
        for fold in _splits(folds, MOST_RIVAL_ROWS).values()
    )
    said = pd.concat(found).sort_index()
    return said.set_axis(X.index[said.index])


def score_methods(
    predictions: pd.DataFrame, y: pd.Series, folds: np.ndarray | pd.Series
) -> pd.DataFrame:
    """Score each column of held-out predictions over all rows, the best first."""
    scores = predictions.apply(lambda said: pd.Series(class_scores(y, said))).T
    by_fold = predictions.eq(y, axis=0).groupby(folds).mean()
    scores = scores.assign(worst_fold=by_fold.min(), best_fold=by_fold.max())
    ranked = scores.sort_values("accuracy", ascending=False, kind="stable")
    return ranked.rename_axis("method")


def _splits(folds: Folds, most_rows: int | None) -> dict[int, Fold]:
    if isinstance(folds, list):
        pairs = dict(enumerate(folds, start=1))
    else:
        tested = {n: folds == n for n in np.unique(folds).tolist()}
        pairs = {n: (np.flatnonzero(~t), np.flatnonzero(t)) for n, t in tested.items()}
    return {n: (a[sample(len(a), most_rows, 0)], b) for n, (a, b) in pairs.items()}


def _predict_fold(
    learners: dict, X: pd.DataFrame, y: np.ndarray, weights: np.ndarray, fold: Fold
) -> pd.DataFrame:
    train, test = fold
    ranks = make_pipeline(
        SimpleImputer(strategy="median", keep_empty_features=True),
        QuantileTransformer(n_quantiles=min(len(train), 200), subsample=None),
    )
    scaler = make_column_transformer(
        (ranks, make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    raw, said = (X.iloc[train], X.iloc[test]), {}
    scaled = scaler.fit_transform(raw[0]), scaler.transform(raw[1])
    for name, learner in learners.items():
        known, new = raw if isinstance(learner, IndexClassifier) else scaled
        told = [weights[train]] if isinstance(learner, DecisionTreeClassifier) else []
        said[name] = clone(learner).fit(known, y[train], *told).predict(new)
    return pd.DataFrame(said, test)
