"""The whole method as one scikit-learn classifier."""

from collections.abc import Sequence
from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from support.errors import InputError, listing, one_of
from support.evaluation.copies import related_rows
from support.evaluation.folds import stratified_sample
from support.levels import ordered_classes, read_costs
from support.stacking import combiners
from support.stacking import learners as base
from support.stacking.folds import level_folds
from support.stacking.preparation import Preparation, RawColumnsMixin


class Training(NamedTuple):
    """What a learner is given: prepared rows, their levels' numbers, and the folds."""

    numbers: np.ndarray
    ranks: np.ndarray
    parts: list[tuple]  # training rows, their ranks, unseen rows, their positions


class RiskEnsemble(RawColumnsMixin, ClassifierMixin, BaseEstimator):
    """Predict a risk level from raw columns, by stacking or by a weighted vote.

    Fitting has four steps: deal the rows into folds; prepare each fold; tune each
    learner, keeping its out-of-fold scores; and fit the combiner to those scores.

    Preparation, tuning and combining all use folds of the training rows. Past 3,000
    rows, they use a stratified sample of about that size, as do the paper's six
    learners; the two forests draw on about 20,000, up to 5,000 to a tree.

    Parameters
    ----------
    learners : "all", "paper" or list of str
        The paper has KNN, CART, LDA, naive Bayes, SVM and tuned RBF SVM; "all" adds
        balanced forest and extra trees.
    combiner : "stack" or "vote"
        Logistic regression on out-of-fold scores, or a vote weighted by accuracy.
    costs : "auto", "equal" or list of float
        The cost of missing each level, safest first. "equal" predicts the likeliest
        level. "auto" makes a stack lean towards rare levels, as far as gives the best
        macro-F1 out of fold, and leaves a vote equal. Costs never alter probabilities.
    levels : list, optional
        The classes from safest to riskiest; see `risk_levels`.
    search : int
        Settings tried for each of KNN, CART, LDA, naive Bayes and the tuned RBF SVM.
    folds : int
    max_blank : float
        A feature with a larger share of blanks is dropped.
    random_state : int or None

    Attributes
    ----------
    classes_ : array of shape (levels,)
        The classes in scikit-learn's sorted order.
    levels_ : array of shape (levels,)
        The classes from safest to riskiest.
    weights_ : Series
        Each learner's cross-validated accuracy, which is its weight in the vote.
    costs_ : array of shape (levels,)
    folds_ : list
        The positions of the training and held-out rows of each fold, in the sample.
    stack_ : Pipeline or None
        The meta-learner, unless the ensemble votes.
    learners_ : dict
        Each fitted learner, by name.
    trials_ : dict
        The table of each learner's random search.

    References
    ----------
    Yang, Feng and Sun, Research Square preprint, version 1, sections 2.3 and 3.3 to
    3.5. https://doi.org/10.21203/rs.3.rs-2845690/v1

    Wolpert (1992), Neural Networks 5(2), 241-259.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.stacking import RiskEnsemble
    >>> table = pd.DataFrame({"lead": [1, 2, None, 3, 2, 1, 30, 40, 35, 50]})
    >>> model = RiskEnsemble("paper", search=2).fit(table, ["low"] * 6 + ["high"] * 4)
    >>> model.predict(pd.DataFrame({"lead": [2, 45]})).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        learners: str | Sequence[str] = "all",
        combiner: str = "stack",
        costs: str | Sequence[float] = "auto",
        levels: Sequence[Any] | None = None,
        search: int = 8,
        folds: int = 5,
        max_blank: float = 0.8,
        random_state: int | None = 0,
    ) -> None:
        self.learners = learners
        self.combiner = combiner
        self.costs = costs
        self.levels = levels
        self.search = search
        self.folds = folds
        self.max_blank = max_blank
        self.random_state = random_state

    def fit(self, X: Any, y: Any, units: Any = None) -> Self:
        """Learn from `X` (rows, features) and the classes `y` (rows,).

        Rows that share a value in `units`, such as a site, stay in one fold.
        """
        table = self._read(X, reset=True)
        labels = self._read_labels(y, table)
        self._check_settings()
        groups = related_rows(table, units, labels)
        sample = self._deal(labels, groups)

        self.preparation_ = Preparation(self.max_blank).fit(table, labels)
        usual = for_forests = self._prepare_sample(table.iloc[sample])
        if len(sample) < len(table):
            for_forests = self._prepare_pool(table, labels, groups, sample)

        self.learners_: dict[str, BaseEstimator] = {}
        self.trials_: dict[str, pd.DataFrame] = {}
        self._held_out: dict[str, np.ndarray] = {}
        for name in self._names():
            training = usual if name in base.PAPER_LEARNERS else for_forests
            best = self._tune(name, training)
            self.learners_[name] = base.fit(best, training.numbers, training.ranks)
        return self._fit_combiner()

    def recombined(self, **settings: Any) -> Self:
        """Return a copy with other `learners`, `combiner` or `costs`.

        It equals a fresh fit with those settings, but refits no learner.
        """
        check_is_fitted(self)
        other = copy(self).set_params(**settings)
        refits = set(settings) - {"learners", "combiner", "costs"}
        if refits := refits | set(other._names()) - set(self.learners_):
            raise InputError(f"{listing(sorted(refits))} would need a new fit.")
        other._check_settings()
        other.learners_ = {name: self.learners_[name] for name in other._names()}
        return other._fit_combiner()

    def learner_scores(self, X: Any) -> dict[str, np.ndarray]:
        """Return each learner's scores, of shape (rows, levels), safest level first."""
        check_is_fitted(self)
        numbers = self.preparation_.transform(self._read(X, reset=False))
        fitted = self.learners_.items()
        return {name: base.level_scores(model, numbers) for name, model in fitted}

    def combine(self, scores: dict[str, np.ndarray]) -> np.ndarray:
        """Turn `learner_scores` into probabilities, or into shares of the vote."""
        own = [scores[name] for name in self.learners_]
        if self.stack_ is not None:
            return self.stack_.predict_proba(np.hstack(own))
        votes = np.column_stack([score.argmax(axis=1) for score in own])
        return combiners.weighted_vote(votes, self.weights_, len(self.levels_))

    def probabilities(self, X: Any) -> pd.DataFrame:
        """Return the probabilities under their levels' names, safest first."""
        index = X.index if isinstance(X, pd.DataFrame) else None
        return pd.DataFrame(self.combine(self.learner_scores(X)), index, self.levels_)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the probabilities in the order of `classes_`."""
        return self.combine(self.learner_scores(X))[:, self.levels_.argsort()]

    def predict(self, X: Any) -> np.ndarray:
        """Return the level with the least expected cost for each row."""
        ranks = combiners.decide(self.probabilities(X), self.costs_)
        return self.levels_[ranks]

    def _deal(self, labels: pd.Series, groups: np.ndarray) -> np.ndarray:
        """Deal a sample into folds, and return its positions in the table."""
        seed, ranks = self.random_state, labels.cat.codes.to_numpy(dtype=int)
        sample = stratified_sample(labels, base.SAMPLE_ROWS, seed)
        self.folds_ = level_folds(labels.iloc[sample], groups[sample], self.folds, seed)
        self._ranks = ranks[sample]
        # A sample keeps extra rows of rare levels; these weights restore the true mix.
        stands_for = np.bincount(ranks) / np.bincount(self._ranks)
        self._row_weights = stands_for[self._ranks] * len(sample) / len(ranks)
        return sample

    def _prepare_sample(self, rows: pd.DataFrame) -> Training:
        """Prepare the sample, and each fold of it by that fold's training rows."""
        ranks, parts = self._ranks, []
        for train, held_out in self.folds_:
            own = clone(self.preparation_).fit(rows.iloc[train], ranks[train])
            numbers = own.transform(rows)
            parts.append((numbers[train], ranks[train], numbers[held_out], held_out))
        return Training(self.preparation_.transform(rows), ranks, parts)

    def _prepare_pool(
        self, table: pd.DataFrame, labels: pd.Series, groups: np.ndarray, sample: Any
    ) -> Training:
        """Prepare a larger pool of rows, from which the forests learn in every fold.

        A forest grown on the sample alone would score on another scale than the final
        one, and the meta-learner's probabilities would be wrong.
        """
        more = stratified_sample(labels, base.FOREST_ROWS, self.random_state, 1000)
        pool, parts = np.union1d(more, sample), []
        numbers = self.preparation_.transform(table.iloc[pool])
        ranks = labels.cat.codes.to_numpy(dtype=int)[pool]
        for _, held_out in self.folds_:
            rest = ~np.isin(groups[pool], groups[sample[held_out]])
            unseen = numbers[pool.searchsorted(sample[held_out])]
            parts.append((numbers[rest], ranks[rest], unseen, held_out))
        return Training(numbers, ranks, parts)

    # Checks are a tenth of the cost of so many small fits. The final fit makes them.
    @config_context(assume_finite=True, skip_parameter_validation=True)
    def _tune(self, name: str, training: Training) -> BaseEstimator:
        """Return the learner at the setting that is most accurate over the folds.

        Its out-of-fold scores are kept for the combiner, so none is made twice.
        """
        fewest = min(len(ranks) for _, ranks, *_ in training.parts)
        shape = fewest, self.n_features_in_
        model, settings = base.candidates(name, self.search, shape, self.random_state)
        if len(training.ranks) > len(self._ranks):  # each tree draws from the pool
            model.set_params(bootstrap=True, max_samples=min(base.TREE_ROWS, fewest))
        tried = [clone(model).set_params(**setting) for setting in settings]
        scores = np.empty((len(tried), len(self._ranks), len(self.levels_)))
        known = int(name == "tuned RBF SVM" and "SVM" in self._held_out)
        if known:  # its first setting is the plain SVM
            scores[0] = self._held_out["SVM"]
        for numbers, ranks, unseen, held_out in training.parts:
            for at in range(known, len(tried)):
                fitted = base.fit(tried[at], numbers, ranks)
                scores[at, held_out] = base.level_scores(fitted, unseen)
        accuracy = (scores.argmax(axis=2) == self._ranks).mean(axis=1)
        self.trials_[name] = pd.DataFrame(settings).assign(accuracy=accuracy)
        self._held_out[name] = scores[accuracy.argmax()].copy()
        return tried[accuracy.argmax()]

    def _read_labels(self, y: Any, table: pd.DataFrame) -> pd.Series:
        values = column_or_1d(y, warn=True)
        check_consistent_length(table, values)
        target = y if isinstance(y, pd.Series) else pd.Series(values)
        if not target.isna().any():
            check_classification_targets(values)
        labels = ordered_classes(target, self.levels)
        self.levels_ = np.array(labels.cat.categories, dtype=values.dtype)
        self.classes_ = np.sort(self.levels_)
        return labels

    def _names(self) -> list[str]:
        if isinstance(self.learners, str):
            paper = one_of("learners", self.learners, ["all", "paper"]) == "paper"
            return base.PAPER_LEARNERS if paper else base.ALL_LEARNERS
        names = self.learners or [""]
        return [one_of("A learner", name, base.ALL_LEARNERS) for name in names]

    def _check_settings(self) -> None:
        self._votes = one_of("combiner", self.combiner, ["stack", "vote"]) == "vote"
        if self.search < 1:
            raise InputError(f"search cannot be {self.search}. Use 1 or more.")
        self.costs_ = read_costs(self.costs, self.levels_)

    def _fit_combiner(self) -> Self:
        scores = {name: self._held_out[name] for name in self.learners_}
        ranks, weights = self._ranks, self._row_weights
        right = pd.DataFrame({n: s.argmax(axis=1) == ranks for n, s in scores.items()})
        self.weights_ = right.apply(np.average, weights=weights)
        self.stack_ = None
        if not self._votes:
            columns = np.hstack(list(scores.values()))
            self.stack_, held_out = combiners.fit_stack(
                columns, ranks, weights, self.folds_
            )
            if str(self.costs).strip().casefold() == "auto":
                self.costs_ = combiners.choose_costs(held_out, ranks, weights)
        return self
