"""Risk levels from an ensemble of classifiers, by stacking or by a weighted vote.

Section and equation numbers refer to Yang, Feng and Sun. Start at `RiskEnsemble.fit` in
ensemble.py, which takes the paper's steps in order.

- Blanks and scaling (Eq. 2): preparation.py
- The six learners: learners.py
- The weighted vote W (section 2.3), the stack and macro-F1 (Eq. 6): combiners.py
- The test and its scores (Eqs. 3 to 6): comparison.py, on the folds of folds.py
- The SVM's kernels (section 3.4): kernels.py
- SHAP values (Eq. 1): explanation.py
"""

from support.levels import risk_levels
from support.stacking.combiners import decide, weighted_vote
from support.stacking.comparison import Comparison, compare
from support.stacking.ensemble import RiskEnsemble
from support.stacking.folds import split
from support.stacking.kernels import kernel_scores, learning_scores
from support.stacking.preparation import Preparation
