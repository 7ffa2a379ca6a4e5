"""From the learners' answers to one: the weighted vote, the stack and the decision."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from support.evaluation.folds import Fold

FREEDOMS = [0.01, 0.1, 1.0, 10.0]  # the meta-learner's C: larger fits more closely
LEANS = [0.25, 0.5, 0.75, 1.0]  # powers of a level's rarity, to serve as its cost


def weighted_vote(votes: ArrayLike, weights: ArrayLike, levels: int) -> np.ndarray:
    """Return each level's share of the vote (the paper's section 2.3).

    Learner i has the weight alpha_i, and names one level::

        share_k = sum of alpha_i over the learners that name k / sum of all alpha_i

    With two levels, the safe share less the risky share has the sign of the paper's W.

    Parameters
    ----------
    votes : array of shape (rows, learners)
        The level that each learner names, counted from 0 for the safest.
    weights : array of shape (learners,)
    levels : int

    Examples
    --------
    >>> from support.stacking import weighted_vote
    >>> weighted_vote([[0, 1, 1]], [0.9, 0.3, 0.3], levels=2).round(2).tolist()
    [[0.6, 0.4]]
    """
    ballots = np.asarray(votes)[:, :, None] == np.arange(levels)
    # If no learner was ever right, they count equally.
    alpha = np.asarray(weights) if np.any(weights) else None
    return np.average(ballots, axis=1, weights=alpha)


def decide(probabilities: ArrayLike, costs: ArrayLike = 1.0) -> np.ndarray:
    """Return the level with the least expected cost; a tie goes to the riskier.

    That is the level k with the largest c_k p_k, its cost times its probability.

    Parameters
    ----------
    probabilities : array of shape (rows, levels)
        From the safest level to the riskiest.
    costs : array of shape (levels,)
        The cost of missing a case of each level.

    Examples
    --------
    >>> from support.stacking import decide
    >>> decide([[0.5, 0.5], [0.8, 0.2]]), decide([[0.8, 0.2]], costs=[1, 5])
    (array([1, 0]), array([1]))
    """
    stakes = np.asarray(probabilities) * np.asarray(costs)
    tied = np.isclose(stakes, stakes.max(axis=1, keepdims=True), rtol=1e-12, atol=0)
    return stakes.shape[1] - 1 - tied[:, ::-1].argmax(axis=1)


def fit_stack(
    scores: np.ndarray, ranks: np.ndarray, weights: np.ndarray, folds: list[Fold]
) -> tuple[Pipeline, np.ndarray]:
    """Fit the logistic meta-learner, with the penalty that has the least log loss.

    From the learners' out-of-fold scores z, the probability of level k is::

        p_k = exp(b_k + w_k . z) / sum_j exp(b_j + w_j . z)

    With two levels and votes for scores, that is 1 / (1 + exp(-W)), where W is the
    weighted vote plus a head start b. Returns the meta-learner with its own
    out-of-fold probabilities.

    References
    ----------
    Wolpert (1992), Neural Networks 5(2), 241-259.
    """
    held_out = np.empty((len(FREEDOMS), len(ranks), ranks.max() + 1))
    # From the last penalty's answer, Newton's method needs only a few steps. With
    # eight levels or more, those steps grow too dear.
    solver = "newton-cholesky" if ranks.max() < 7 else "lbfgs"
    for train, test in folds:
        scaled = StandardScaler().fit(scores[train]).transform(scores)
        trial = LogisticRegression(solver=solver, max_iter=2000, warm_start=True)
        for at, freedom in enumerate(FREEDOMS):
            trial.C = freedom
            trial.fit(scaled[train], ranks[train], weights[train])
            held_out[at, test] = trial.predict_proba(scaled[test])
    given = held_out[:, np.arange(len(ranks)), ranks]  # to each row's actual level
    best = np.argmin(-np.log(given.clip(np.finfo(float).eps)) @ weights)
    final = LogisticRegression(C=FREEDOMS[best], max_iter=2000)
    stack = make_pipeline(StandardScaler(), final)
    stack.fit(scores, ranks, logisticregression__sample_weight=weights)
    return stack, held_out[best]


def choose_costs(
    probabilities: np.ndarray, ranks: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return the costs, rising with a level's rarity, that give the best macro-F1."""
    counts = np.bincount(ranks, weights)
    options = [(counts.max() / counts) ** lean for lean in LEANS]
    return max(
        options,
        key=lambda costs: macro_f1(ranks, decide(probabilities, costs), weights),
    )


def macro_f1(ranks: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    """Return Eq. 6 for weighted rows, quickly enough to be bootstrapped.

    A level's F1 = 2 P R / (P + R) = 2 hits / (rows that have it + rows given it).
    """
    levels = max(ranks.max(), predicted.max()) + 1
    hits = np.bincount(ranks, weights * (ranks == predicted), levels)
    sizes = np.bincount(ranks, weights, levels)
    sizes += np.bincount(predicted, weights, levels)
    return float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0]))
