"""The paper's four folds."""

import numpy as np
from numpy.typing import ArrayLike

from support.evaluation.folds import deal

FOLDS = 4


def deal_folds(
    y: ArrayLike, groups: ArrayLike | None = None, random_state: int | None = 0
) -> np.ndarray:
    """Give each row a fold from 1 to 4, sharing out each class as evenly as it can.

    Rows with the same value in `groups`, such as one lake's samples, stay together.
    Unlike scikit-learn's splitters, this accepts a class with fewer rows than folds.

    >>> from support.rough_petri.folds import deal_folds
    >>> sorted(deal_folds(list("aaaabbbb"))[:4].tolist())
    [1, 2, 3, 4]
    """
    return deal(y, groups, random_state) % FOLDS + 1
