"""Every learner, combiner and baseline, cross-validated with one fit to a fold."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import clone

from support.evaluation.copies import related_rows
from support.evaluation.gaps import resampled_gap
from support.levels import ordered_classes
from support.scoring import Interval, class_scores
from support.stacking.combiners import decide, macro_f1
from support.stacking.ensemble import RiskEnsemble
from support.stacking.folds import level_folds
from support.stacking.learners import FOREST, SAMPLE_ROWS

MAJORITY, STACK = "majority class", "full stack"
# How each further ensemble differs from the full stack.
VARIANTS = {
    "paper's vote": {"learners": "paper", "combiner": "vote", "costs": "equal"},
    "paper's stack": {"learners": "paper", "costs": "equal"},
    "full vote": {"combiner": "vote", "costs": "equal"},
}


@dataclass(frozen=True)
class Comparison:
    """What each model predicted for each row, while that row was held out.

    Rows that were never tested, as those of the earliest periods, are not here.

    Attributes
    ----------
    actual : Series of shape (rows,)
    fold : Series of shape (rows,)
    predictions : DataFrame of shape (rows, models)
    probabilities : DataFrame of shape (rows, levels)
        The full stack's, from the safest level to the riskiest.
    groups : array of shape (rows,)
        Rows with the same number are related, as those of one site are.
    forest : Series of shape (rows,)
        The balanced forest's probability of the riskiest level.
    models : dict
        By fold, the fitted full stack: on a large table, for the last folds only.
    """

    actual: pd.Series
    fold: pd.Series
    predictions: pd.DataFrame
    probabilities: pd.DataFrame
    groups: np.ndarray
    forest: pd.Series = field(default_factory=pd.Series)
    models: dict[int, RiskEnsemble] = field(default_factory=dict)

    def metrics(self) -> pd.DataFrame:
        """Return Eqs. 3 to 6 and the riskiest level's recall, over all rows at once."""
        return self._scores(np.full(len(self.actual), True))

    def fold_metrics(self) -> pd.DataFrame:
        """Return the same scores within each fold, over the levels that it has."""
        fold = self.fold.to_numpy()
        tables = {at: self._scores(fold == at) for at in np.unique(fold)}
        return pd.concat(tables, names=["fold"])

    def confusion(self, model: str = STACK) -> pd.DataFrame:
        """Count the rows of each actual level (down) by predicted level (across)."""
        pairs = self.actual.array, self.predictions[model].array
        return pd.crosstab(
            *pairs, rownames=["actual"], colnames=["predicted"], dropna=False
        )

    def margin(
        self, model: str = STACK, over: str = FOREST, random_state: int | None = 0
    ) -> Interval:
        """Return a model's lead in macro-F1, with a 95% bootstrap interval.

        The interval covers the luck of the rows, with the fitted models held fixed.
        It is too narrow where a model seldom names some level.
        """
        actual = self.actual.cat.codes.to_numpy()
        ours, theirs = (self.predictions[m].cat.codes.to_numpy() for m in (model, over))

        def lead(times: np.ndarray) -> float:
            weights = times[self.groups]
            return macro_f1(actual, ours, weights) - macro_f1(actual, theirs, weights)

        leads, cases = partial(np.apply_along_axis, lead, 1), self.groups.max() + 1
        return Interval(*resampled_gap(leads, cases, random_state, 1000)[:3])

    def _scores(self, rows: np.ndarray) -> pd.DataFrame:
        actual = self.actual.cat.codes[rows]
        riskiest = actual == len(self.actual.cat.categories) - 1
        scores = {}
        for model, levels in self.predictions.items():
            predicted = levels.cat.codes[rows]
            found = (predicted == actual)[riskiest].mean()
            scores[model] = class_scores(actual, predicted) | {"riskiest_recall": found}
        return pd.DataFrame(scores).T.rename_axis("model")


def compare(
    table: pd.DataFrame,
    labels: pd.Series,
    ensemble: RiskEnsemble | None = None,
    units: ArrayLike | None = None,
    folds: int = 10,
    random_state: int | None = 0,
    periods: pd.Series | None = None,
) -> Comparison:
    """Cross-validate the majority class, eight learners and four ensembles.

    Each fold fits one `RiskEnsemble`, tuning included, and reads every model off it.
    Without a search there is no tuned SVM to report.

    Parameters
    ----------
    table : DataFrame of shape (rows, features)
    labels : Series of shape (rows,)
    ensemble : RiskEnsemble, optional
        Gives the full stack's settings, but for its learners and combiner.
    units : array of shape (rows,), optional
        Rows of one unit stay in one fold.
    periods : Series of shape (rows,), optional
        Each fold then learns from earlier periods only, and of other units. The
        periods that hold about the first half of the rows are never tested.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.stacking import RiskEnsemble, compare
    >>> table = pd.DataFrame({"lead": [*range(12), *range(100, 106)]})
    >>> labels = pd.Series(["low"] * 12 + ["high"] * 6)
    >>> result = compare(table, labels, RiskEnsemble(search=1, folds=2), folds=2)
    >>> result.metrics().f1[["majority class", "full stack"]].tolist()
    [0.4, 1.0]
    """
    full = clone(ensemble or RiskEnsemble(random_state=random_state))
    full.set_params(learners="all", combiner="stack")
    labels = ordered_classes(labels, full.levels).set_axis(table.index)
    groups = related_rows(table, units, labels)
    parts = level_folds(labels, groups, folds, random_state, periods)
    fold = np.repeat(np.arange(len(parts)) + 1, [len(rows) for _, rows in parts])
    # Large forests fill memory, so keep only enough to explain some of the rows.
    first_kept = fold[-SAMPLE_ROWS:][0]

    def run(train: np.ndarray, held_out: np.ndarray, keep: bool) -> tuple:
        model = clone(full).fit(table.iloc[train], labels.iloc[train], groups[train])
        scores = model.learner_scores(table.iloc[held_out])
        commonest = np.bincount(labels.cat.codes.iloc[train]).argmax()
        ranks = {MAJORITY: commonest} | {n: s.argmax(axis=1) for n, s in scores.items()}
        variants = {name: model.recombined(**how) for name, how in VARIANTS.items()}
        for name, variant in (variants | {STACK: model}).items():
            ranks[name] = decide(variant.combine(scores), variant.costs_)
        kept = model if keep else None
        return pd.DataFrame(ranks), model.combine(scores), scores[FOREST][:, -1], kept

    jobs = [delayed(run)(*part, at >= first_kept) for at, part in enumerate(parts, 1)]
    answers, chances, forest, models = zip(*Parallel(n_jobs=-1)(jobs), strict=True)
    tested = np.concatenate([held_out for _, held_out in parts])
    order, rows = tested.argsort(), np.sort(tested)
    ranks, index = pd.concat(answers).iloc[order], table.index[rows]
    if full.search == 1:
        ranks = ranks.drop(columns="tuned RBF SVM")
    named = {m: pd.Categorical.from_codes(ranks[m], dtype=labels.dtype) for m in ranks}
    return Comparison(
        labels.iloc[rows],
        pd.Series(fold[order], index, name="fold"),
        pd.DataFrame(named, index),
        pd.DataFrame(np.vstack(chances)[order], index, labels.cat.categories),
        pd.factorize(groups[rows])[0],
        pd.Series(np.concatenate(forest)[order], index),
        {at: model for at, model in enumerate(models, 1) if model is not None},
    )
