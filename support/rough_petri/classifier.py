"""The whole RPN model: intervals, a reduct, rules, pruning and a net."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from support.errors import InputError
from support.evaluation.folds import dealt_folds, stratified_sample
from support.levels import read_costs
from support.rough_petri.card import Card, Chooser, Rows, longest, shortest_as_good
from support.rough_petri.chimerge import ChiMerge, check_count
from support.rough_petri.facts import Fact, FactFinder
from support.rough_petri.folds import FOLDS
from support.rough_petri.net import PetriNet
from support.rough_petri.reduction import SearchTooLarge, greedy_reduct, reducts
from support.rough_petri.rough_sets import uncertainty
from support.rough_petri.rules import COLUMNS, minimal_rules, prune, rule_scores

START_INTERVALS = 1000
AUTO_INTERVALS = 4  # "auto" allows this many, or one for each class
MOST_MINIMAL = 200  # only the best supported minimal rules compete for a card
MOST_TRIAL_ROWS = 5000  # an inner fold learns from about this many at most
HANDFUL = 8  # the fewest rows in an interval, unless the table is tiny
MOST_COPIES = 4  # of a costly row, when the cuts are found
ROWS_PER_LEVEL = 20  # pruning never asks a rule for more than a twentieth of the rows
CLASS = object()  # a column name that no user's column can have


@dataclass(repr=False, eq=False)
class RoughPetriClassifier(ClassifierMixin, BaseEstimator):
    """Classify rows of numbers and text by a short list of if-then rules.

    The first rule that a row meets decides it, and a blank meets no condition. A row
    that no rule covers gets `default_class_`, and `explain` flags it.
    ``min_confidence=1, max_rules=None`` keeps only certain rules, as the paper does.

    Parameters
    ----------
    alpha : float
        As in `ChiMerge`, which here starts from at most 1,000 quantiles and leaves no
        interval with a handful of rows.
    max_intervals : "auto", int or None
        The most intervals in a column. "auto" allows four, or one for each class, and
        more where they are clear-cut.
    min_confidence : float
        From 0.5 to 1: the share that a rule must get right of the rows that it decides,
        each counted at its cost.
    min_support : int or None
        The pruning level: how many training rows a rule must decide rightly. None picks
        the one of 1, 2, 4, ... with the best ATCA in four folds of the training rows.
    max_rules : int or None
        Rules are chosen one by one for what they add, up to this many. From 40 rows up,
        the list then ends where those folds show it to be about as good as the best.
        None keeps every minimal rule that passes the two limits above.
    random_state : int or None
        Deals those folds.
    costs : "auto", "equal" or list of float
        The cost of missing each class, in the order of `y`'s categories, or else of
        `classes_`. "equal" aims to be right most often. "auto" makes rare classes
        count: one that is k times rarer than the commonest costs √k, as a whole number.

    Attributes
    ----------
    costs_ : array
        The cost of each of `classes_`, scaled so that the least is 1.
    cuts_ : dict
        The cuts of each column of numbers, in its own units.
    reducts_ : list of frozenset
        Every reduct at `min_confidence`. If ``reducts_complete_`` is False, there is
        only a greedy one.
    reduct_ : list
        The one in use: the most informative of the shortest.
    rules_ : DataFrame
        ``if``, ``then``, and the measures described under `minimal_rules`, counted on
        the training rows that each rule decides.
    net_ : PetriNet
        Its transition t1 is rule 1, and so on.
    min_support_ : int
        The pruning level in use.
    default_class_
        The class with most at stake among the training rows that no rule covers, or
        among all if the rules cover them all. At equal costs it is the commonest.

    References
    ----------
    Yan and others (2016), A fast method to evaluate water eutrophication, *Journal of
    Central South University* 23, 3204–3216. Section 3.1 gives the steps.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.rough_petri import RoughPetriClassifier
    >>> lakes = pd.DataFrame({"phosphorus": [5, 8, 12, 48, 60, 90]})
    >>> model = RoughPetriClassifier().fit(lakes, ["clear"] * 3 + ["green"] * 3)
    >>> model.rules_[["if", "then", "support"]].to_numpy().tolist()
    [['phosphorus ≥ 30', 'green', 3], ['phosphorus < 30', 'clear', 3]]
    """

    alpha: float = 0.1
    max_intervals: int | str | None = "auto"
    min_confidence: float = 0.5
    min_support: int | None = None
    max_rules: int | None = 40
    random_state: int | None = 0
    costs: str | Sequence[float] = "auto"

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Learn rules from `X` (rows × columns) and the classes `y`.

        Rows with one value in `groups`, such as a site's samples, share an inner fold.
        """
        check_count("min_support", self.min_support, least=1)
        check_count("max_rules", self.max_rules, least=1)
        features = self._features(X, y=y)
        labels = column_or_1d(y, warn=True)
        check_consistent_length(features, labels)
        for row in features.index[pd.isna(labels)]:
            raise InputError(f"The class of row {row} is blank. Fill it, or drop it.")
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        order = pd.Index(y.cat.categories if hasattr(y, "cat") else self.classes_)
        self.costs_ = self._costs(np.bincount(classes), order)
        self._learn(features, classes, self.costs_)
        highest = max(min(len(classes), MOST_TRIAL_ROWS) // ROWS_PER_LEVEL, 1)
        self.levels_ = 2 ** np.arange(highest.bit_length())
        level, length = self._choose(features, classes, groups)
        # A last rule may take the default's rows, so those left choose it afresh.
        self.cards_ = [self.known_.card(x.rules, level) for x in self._cards(level)]
        self.min_support_, self.card_ = level, longest(self.cards_, length)
        kinds = [kind for _, kind in self.card_.rules]
        self.conclusions_ = self.classes_[[self.card_.default, *kinds]]
        self.default_class_ = self.conclusions_[0]
        self._build_net(getattr(y, "name", None) or "class", order)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return a class for every row."""
        markings = self.markings(X)
        return self.conclusions_[self.net_.winner(markings)]

    def explain(self, X: ArrayLike) -> pd.DataFrame:
        """Return each row's ``predicted`` class, with the ``rule`` behind it.

        ``because`` and ``confidence`` are that rule's. ``covered`` is False where no
        rule applies; ``has_blank`` marks a blank, or a category unseen in training.
        """
        markings = self.markings(X)
        numbers = self.net_.winner(markings)
        rules = self.rules_.reindex(numbers.to_numpy()).set_axis(numbers.index)
        return pd.DataFrame(index=numbers.index).assign(
            predicted=self.conclusions_[numbers],
            rule=numbers.astype("Int64").mask(numbers == 0),
            because=rules["if"].astype("str").fillna("no rule applies"),
            confidence=rules["confidence"],
            covered=numbers > 0,
            has_blank=self.decision_table(X).isna().any(axis=1),
        )

    def decision_table(self, X: ArrayLike) -> pd.DataFrame:
        """Return `X` with each value replaced by its interval or category."""
        check_is_fitted(self)
        return self.finder_.decision_table(self._features(X, reset=False))

    def markings(self, X: ArrayLike) -> pd.DataFrame:
        """Return the tokens with which each row enters the net: rows × places."""
        table = self.decision_table(X)
        levels = [column.cat.codes.to_numpy() for _, column in table.items()]
        given = self.net_.places[self.net_.inputs.any(axis=1)]
        tokens = {fact: fact.holds(levels[fact.column]) for fact in given}
        return pd.DataFrame(tokens, table.index, dtype=bool)

    def pruning_scores(
        self, X: ArrayLike, y: ArrayLike, levels: ArrayLike
    ) -> pd.DataFrame:
        """Return the rules left, coverage, accuracy and ATCA at each pruning level.

        This is the paper's Table 12, before the list is cut to its shortest. `X` and
        `y` should be rows not used in `fit`.
        """
        rows, levels = self._rows(X, y), np.asarray(levels).tolist()
        scores = [self._pruned(level, rows) for level in levels]
        return pd.DataFrame(scores, pd.Index(levels, name="level"))

    def length_scores(
        self, X: ArrayLike, y: ArrayLike, lengths: Sequence[int]
    ) -> pd.Series:
        """Return the accuracy of the best list with at most each number of rules."""
        rows = self._rows(X, y)
        right = [rows.follow(longest(self.cards_, n))[1].bit_count() for n in lengths]
        return pd.Series(right, lengths) / rows.count

    def _rows(self, X: ArrayLike, y: ArrayLike) -> Rows:
        classes = pd.Index(self.classes_).get_indexer(np.asarray(y))
        return Rows(self.decision_table(X), classes, self.costs_, self.min_confidence)

    def _costs(self, sizes: np.ndarray, order: pd.Index) -> np.ndarray:
        costs = read_costs(self.costs, order)[order.get_indexer(self.classes_)]
        if str(self.costs).strip().casefold() == "auto":
            # A few rows must not count as many, or chance would write their rules.
            costs = np.minimum(np.sqrt(sizes.max() / sizes).round(), sizes // 4).clip(1)
        return costs / costs.min()

    def _learn(self, X: pd.DataFrame, classes: np.ndarray, costs: np.ndarray) -> Self:
        """Take the paper's steps: intervals, a reduct and its minimal rules."""
        self._find_intervals(X, classes, costs)
        table = self.finder_.decision_table(X)
        self.known_ = Rows(table, classes, costs, self.min_confidence)
        table[CLASS] = classes
        self._find_reducts(table, classes)
        found = minimal_rules(table, CLASS, self.reduct_, self.min_confidence)
        found["support"] *= costs[found["decision"].to_numpy(int)]
        found = prune(found, 1, self.max_rules and MOST_MINIMAL)
        tests = [tuple(conditions.values()) for conditions in found["conditions"]]
        self.minimal_ = list(zip(tests, found["decision"], strict=True))
        if self.max_rules:
            self.chooser_ = Chooser(self.known_, self.minimal_, self.finder_)
        return self

    def _find_intervals(
        self, X: pd.DataFrame, classes: np.ndarray, costs: np.ndarray
    ) -> None:
        # ChiMerge sees copies of a costly row, so that a rare class keeps its cuts.
        copies = costs.round().clip(1, MOST_COPIES).astype(int)
        rows = np.repeat(np.arange(len(classes)), copies[classes])
        sizes = np.unique(classes[rows], return_counts=True)[1]
        # An interval holds a fiftieth of the rows, unless that would hide a rare class.
        least = max(HANDFUL * copies.max(), min(len(rows) // 50, sizes.min() // 2))
        least = min(least, len(rows) // (2 * len(sizes)))
        auto = self.max_intervals == "auto"
        most: Any = max(len(costs), AUTO_INTERVALS) if auto else self.max_intervals
        merger = ChiMerge(self.alpha, most, START_INTERVALS, int(least), soft_cap=auto)
        self.finder_ = FactFinder(X.iloc[rows], classes[rows], merger)
        self.cuts_, self.max_intervals_ = self.finder_.cuts, most

    def _cards(self, level: int, every: bool = True) -> list[Card]:
        """Return the lists that a pruning level allows, from empty to longest."""
        if self.max_rules:
            return self.chooser_.cards(level, self.max_rules, every)
        return [self.known_.card(some, level) for some in ([], self.minimal_)]

    def _pruned(self, level: int, rows: Rows) -> dict[str, float]:
        """Return the scores of the longest list that a pruning level allows."""
        card = self._cards(level, every=False)[-1]
        covered, right = rows.follow(card)
        counts = rows.count, covered.bit_count(), (right & covered).bit_count()
        return {"rules": len(card.rules)} | rule_scores(*counts)

    def _features(self, X: Any, **checks: Any) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame) or X.empty:
            # As objects, the numbers in a list of mixed rows do not turn into text.
            kind = object if isinstance(X, list) else None
            X = check_array(X, dtype=kind, ensure_all_finite=False)
        validate_data(self, X, skip_check_array=True, **checks)
        unnamed = [f"x{at}" for at in range(self.n_features_in_)]
        names = list(getattr(self, "feature_names_in_", unnamed))
        return pd.DataFrame(X).set_axis(names, axis=1)

    def _find_reducts(self, table: pd.DataFrame, classes: np.ndarray) -> None:
        try:
            self.reducts_ = reducts(table, CLASS, self.min_confidence)
            self.reducts_complete_ = True
        except SearchTooLarge:
            self.reducts_ = [greedy_reduct(table, CLASS, self.min_confidence)]
            self.reducts_complete_ = False
        columns = zip(self.finder_.facts, self.known_.levels, strict=True)
        doubt = {name: uncertainty(n.astype(int) + 1, classes) for name, n in columns}
        best = min(self.reducts_, key=lambda r: (len(r), fsum(doubt[n] for n in r)))
        self.reduct_ = [name for name in doubt if name in best]

    def _choose(
        self, features: pd.DataFrame, classes: np.ndarray, groups: ArrayLike | None
    ) -> tuple[int, float]:
        """Return the pruning level and the length that do best in inner folds."""
        folds = dealt_folds(classes, groups, FOLDS, self.random_state)
        settled = self.min_support and not self.max_rules
        if settled or len(self.levels_) == 1 or len(folds) == 1:
            return self.min_support or 1, np.inf
        # Pruning must spare a rule that finds a quarter of a costly class.
        rarest = np.bincount(classes)[self.costs_ > 1].min(initial=len(classes))
        levels = self.levels_[self.levels_ <= max(rarest // 4, 1)].tolist()
        trials = [self._trial(features, classes, *fold) for fold in folds]
        level = self.min_support or max(
            levels, key=lambda n: sum(m._pruned(n, rows)["atca"] for m, rows in trials)
        )
        cards = [(trial._cards(level), rows) for trial, rows in trials]
        return level, shortest_as_good(cards) if self.max_rules else np.inf

    def _trial(
        self, X: pd.DataFrame, classes: np.ndarray, train: np.ndarray, test: np.ndarray
    ) -> tuple[Self, Rows]:
        """Return a copy that has learnt from the `train` rows, and the `test` rows."""
        some = stratified_sample(classes[train], MOST_TRIAL_ROWS, self.random_state)
        train = train[some]
        trial = clone(self)._learn(X.iloc[train], classes[train], self.costs_)
        table = trial.finder_.decision_table(X.iloc[test])
        return trial, Rows(table, classes[test], self.costs_, self.min_confidence)

    def _build_net(self, target: str, order: pd.Index) -> None:
        names, pairs, rules, known = self.classes_.tolist(), [], [], self.known_
        for (tests, kind), (right, decided) in self.card_.rules.items():
            then, at = names[kind], order.tolist().index(names[kind])
            end = Fact(self.n_features_in_, at, at, f"{target} is {then}")
            pairs.append((tests, end))
            wholes = np.array([known.count, decided, known.members[kind].bit_count()])
            rules.append((" and ".join(map(str, tests)), then, right, *right / wholes))
        places = {fact for tests, end in pairs for fact in (*tests, end)}
        self.net_ = PetriNet.from_rules(pairs, order=sorted(places))
        numbers = pd.RangeIndex(1, len(rules) + 1, name="rule")
        self.rules_ = pd.DataFrame(rules, numbers, ["if", "then", *COLUMNS[2:]])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
