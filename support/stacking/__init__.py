"""Risk levels from an ensemble of classifiers, by stacking or by a weighted vote.

SHAP values are in `support.stacking.explanation`, and figures in
`support.stacking.plots`.
"""

from support.levels import risk_levels
from support.stacking.combiners import decide, weighted_vote
from support.stacking.comparison import Comparison, compare
from support.stacking.ensemble import RiskEnsemble
from support.stacking.folds import split
from support.stacking.kernels import kernel_scores, learning_scores
from support.stacking.preparation import Preparation

__all__ = [
    "Comparison",
    "Preparation",
    "RiskEnsemble",
    "compare",
    "decide",
    "kernel_scores",
    "learning_scores",
    "risk_levels",
    "split",
    "weighted_vote",
]
