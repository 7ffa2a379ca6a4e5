"""Test the card on rows held out of its training, and then against other methods."""

import numpy as np
import pandas as pd
from sklearn.base import clone

from envirobook.studies.rough_petri.learning import LearntCard
from support.evaluation.gaps import Gap, gap
from support.rough_petri import RoughPetriClassifier, validation

LENGTHS = [2, 3, 4, 6, 8, 12, 20, 40]
PULLS = np.geomspace(1000, 0.01, 51)  # the values tried for k, the largest first
# Intervals are widened, as the final card is not the folds' cards, and as the best of
# several rivals is partly lucky. The first is set by simulation. The second turns a
# tail of 2.5% into one of 2.5% / 8, for eight rivals.
OTHER_CARD, BEST_OF_MANY = 1.25, 1.4
# The final card learns from more rows than the folds' cards. By simulation, it may keep
# this share of its lead over them on new rows.
MORE_ROWS = 1 / 3


def held_out_confidence(
    model: RoughPetriClassifier, y: pd.Series, held_out: pd.DataFrame, useful: bool
) -> pd.Series:
    """Return what to expect of each rule on new rows.

    A rule is picked for doing well, partly by luck, and luck adds about √n right rows
    to a rule that decides n. So its confidence is pulled towards p, the share of its
    class in all rows:

        expected = (right + k √n p) / (n + k √n)

    The folds' cards hold other rules, but they were picked in the same way. We take
    the largest k that is within a standard error of best foretelling how those did on
    their `held_out` rows. A card that is not shown to be `useful` may be all luck, down
    to its choice of class. So we allow three standard errors, and lower p by half of
    its own.
    """
    shares = y.value_counts(normalize=True)
    if not useful:
        shares -= np.sqrt(shares * (1 - shares) / len(y)) / 2

    def expected(rules: pd.DataFrame, k: np.ndarray) -> np.ndarray:
        right, confidence = rules[["support", "confidence"]].to_numpy(float).T
        n, p = right / confidence, rules["then"].map(shares).to_numpy(float)
        return (right + k * np.sqrt(n) * p) / (n + k * np.sqrt(n))

    said = held_out[held_out["covered"]].rename(columns={"predicted": "then"})
    chances = expected(said, PULLS[:, None])  # a row for each k
    right = said["then"] == y[said.index]
    fit = np.log(np.where(right, chances, 1 - chances)).sum(axis=1)
    k = PULLS[np.argmax(fit >= fit.max() - (1 if useful else 3) ** 2 / 2)]
    return pd.Series(expected(model.rules_, k), model.rules_.index)


def widened(found: Gap, times: float) -> Gap:
    """Return a gap whose interval reaches so many times as far from its mean."""
    ends = found.mean + times * (np.array([found.low, found.high]) - found.mean)
    return found._replace(low=ends[0], high=ends[1])


class TestedCard:
    """How cards made in the same way did on held-out rows."""

    def __init__(self, learnt: LearntCard) -> None:
        model, s, most = learnt.model, learnt.setup, learnt.model.max_rules
        self.learnt, self.seed = learnt, model.random_state or 0
        lengths = sorted({min(n, max(most, 2)) for n in LENGTHS}) if most else LENGTHS
        rows = s.X, s.y, s.folds
        self.trial = validation.validate_rules(model, *rows, None, s.groups, lengths)
        self.by_length, self.said = self.trial.totals[lengths], self.trial.held_out
        tried = s.y.index.isin(self.said.index)
        self.y, self.groups = s.y[tried].astype("str"), s.groups[tried]
        self.fold, self.costs = self.said["fold"], self.y.map(learnt.costs)
        order, counts = s.y.cat.categories, pd.crosstab(self.y, self.said["predicted"])
        self.confusion = counts.reindex(order, columns=order, fill_value=0)
        self.right = (self.said["predicted"] == self.y).astype(int)
        found = widened(gap(self.right, self.groups, self.seed, 1000), OTHER_CARD)
        lead_in_training = max(model.score(s.X, s.y.astype("str")) - found.mean, 0)
        high = min(found.high + MORE_ROWS * lead_in_training, 1)
        self.accuracy = found._replace(low=max(found.low, 0), high=high)
        blind_guess = self.costs.groupby(self.y).sum().idxmax()
        self.over_floor = self.lead_over(self.y == blind_guess)
        useful = self.over_floor.verdict == "ahead"
        self.expected = held_out_confidence(model, s.y.astype("str"), self.said, useful)
        by_class = self.right.groupby(self.y).mean()
        self.hardest = str(by_class.idxmin()) if by_class.min() < 1 else None
        self.new_rows = new = learnt.new
        if new is not None:
            rates = new["rule"].map(self.expected).astype(float).mask(new["withheld"])
            self.new_rows = new.assign(held_out_confidence=rates)

    def lead_over(self, right: pd.Series) -> Gap:
        """Return the card's lead over a method, with each row counted at its cost."""
        leads = (self.right - right) * self.costs / self.costs.mean()
        return gap(leads, self.groups, self.seed, draws=1000)


def certain_rules(learnt: LearntCard) -> validation.Validation:
    """Test the paper's own rules, which allow no exception, in the same folds."""
    strict, s = clone(learnt.model), learnt.setup
    strict.set_params(min_confidence=1, max_rules=None, costs="equal")
    most = validation.MOST_RIVAL_ROWS
    return validation.validate_rules(strict, s.X, s.y, s.folds, most, s.groups)


class CardRivals:
    """Trees and the other methods, on the same held-out rows."""

    most_rows = validation.MOST_RIVAL_ROWS

    def __init__(self, tested: TestedCard) -> None:
        s, lengths = tested.learnt.setup, tested.by_length.index.tolist()
        indices = s.index_columns, s.nutrient_unit
        costs = tested.learnt.model.known_.row_costs
        said = validation.rival_predictions(
            s.X, s.y, s.folds, *indices, tested.seed, lengths, costs
        )
        self.said, right = said.drop(columns=lengths), said.eq(tested.y, axis=0)
        curves = {"cards": tested.by_length, "trees": right.mean()}
        self.lengths = pd.DataFrame(curves, lengths)
        self.best = str((tested.costs @ right.drop(columns=lengths)).idxmax())
        self.lead = widened(tested.lead_over(right[self.best]), BEST_OF_MANY)
