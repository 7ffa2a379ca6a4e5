"""Each quicker calculation against the call of scikit-learn that it stands for."""

import numpy as np
import pytest
from sklearn.svm import SVC

from support.stacking import learners


def rows(levels, columns=6):
    numbers = np.random.default_rng(levels).normal(size=(700, columns))
    ranks = np.digitize(numbers[:, 0] + numbers[:, -1] ** 2, range(1, levels))
    return numbers[:100], ranks[:100], numbers[100:]


@pytest.mark.parametrize("levels", [2, 3, 5])
@pytest.mark.parametrize("gamma", ["scale", 0.02])
def test_an_svm_has_the_same_margins(levels, gamma):
    numbers, ranks, unseen = rows(levels)
    svm = SVC(C=5, gamma=gamma).fit(numbers, ranks)
    found = learners.rbf_margins(learners.fit(svm, numbers, ranks), unseen)
    np.testing.assert_allclose(found, svm.decision_function(unseen), atol=1e-10)
