"""The paper's method as a scikit-learn regressor that can explain itself."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from support.errors import InputError
from support.fuzzy_rules.components import Components, component_names, eigen_table
from support.fuzzy_rules.model import RuleModel, Settings


class FRBSRegressor(RegressorMixin, BaseEstimator):
    """Fuzzy rules learnt from principal components (FRBS-FE).

    Each training row proposes a rule (Eq. 1) with a weight (Eq. 2), and the heaviest of
    like rules is kept. A prediction is the mean of the kept rows' targets, weighted by
    how strongly each rule fires (Eq. 10), so it never leaves their range.

    Parameters
    ----------
    n_labels : int or sequence of int, default=2
        Labels for each variable. A sequence gives a number for each input of the
        rules, and last for the target.
    min_variance : float or None, default=0.9
        The share of variance that the kept components reach (Eq. 8). With None, the
        rules read the columns of `X` themselves.
    merge : {"paper", "wang_mendel"}, default="paper"
        The paper merges rules that agree in both the IF and the THEN part, so rules
        that contradict each other survive. Wang and Mendel keep one for each IF part.

    Attributes
    ----------
    labels_ : Labels
        The triangles of the rules' inputs.
    input_names_ : list of str
        The kept components, or the columns of `X`.

    References
    ----------
    *Fuzzy rule based system with feature extraction for environmental governance cost
    prediction*, Journal of Intelligent & Fuzzy Systems, Sections 3 and 4.
    https://doi.org/10.3233/JIFS-182628

    Examples
    --------
    >>> import pandas as pd
    >>> from support.fuzzy_rules import FRBSRegressor
    >>> X = pd.DataFrame({"waste": [10, 12, 19, 20]})
    >>> cost = pd.Series([5, 6, 8, 9], name="cost")
    >>> model = FRBSRegressor(min_variance=None).fit(X, cost)
    >>> print(*model.sentences(), sep="\\n")
    IF waste is Low THEN cost is Low
    IF waste is High THEN cost is High
    >>> model.predict_table(pd.DataFrame({"waste": [15, 22, 40]}))
       predicted  no_rule_fired  outside_range
    0        7.0          False          False
    1        9.0          False           True
    2        9.0           True           True
    """

    def __init__(
        self,
        n_labels: int | Sequence[int] = 2,
        min_variance: float | None = 0.9,
        merge: str = "paper",
    ) -> None:
        self.n_labels = n_labels
        self.min_variance = min_variance
        self.merge = merge

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from `X`, of shape (n_rows, n_indicators), and `y`, (n_rows,)."""
        settings = Settings(self.n_labels, self.min_variance, self.merge)
        values, target = validate_data(self, X, y, dtype=float, y_numeric=True)
        self._model = RuleModel(values, target.astype(float), settings)
        self._sources = _row_names(X, len(values))
        unnamed = (f"x{at}" for at in range(values.shape[1]))
        self._indicators = [str(name) for name in getattr(X, "columns", unnamed)]
        name = getattr(y, "name", None)
        self.target_name_ = "y" if name is None else str(name)
        self.labels_ = self._model.labels
        kept = component_names(len(self.labels_.counts))
        self.input_names_ = kept if self._model.components else self._indicators
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return Eq. 10 for each row, or the nearest rules' mean where none fires."""
        values = self._checked(X)
        return self._model.base.predict(self._model.inputs(values)).predicted

    def predict_table(self, X: ArrayLike) -> pd.DataFrame:
        """Return `predicted` with the flags `no_rule_fired` and `outside_range`.

        A row is outside the range if an indicator or a score lies beyond those of the
        training rows.
        """
        values = self._checked(X)
        columns = self._model.predict(values)._asdict()
        return pd.DataFrame(columns, _row_names(X, len(values)))

    def scores(self, X: ArrayLike) -> pd.DataFrame:
        """Return what the rules read: the scores of Eq. 9, or `X` without PCA."""
        values = self._checked(X)
        index = _row_names(X, len(values))
        return pd.DataFrame(self._model.inputs(values), index, self.input_names_)

    def explain(self, X: ArrayLike) -> pd.DataFrame:
        """List the rules behind the prediction for `X`, a table of one row.

        Eq. 10 is the sum of `share` times `value`, where for rule l::

            strength f_l = Π_i m_l(x_i)        share = f_l / Σ_l f_l

        `strength` is 0 when the nearest rules stand in.
        """
        inputs = self.scores(X).to_numpy()
        if len(inputs) != 1:
            raise InputError(f"explain takes one row, not {len(inputs):,}. Try X[:1].")
        base, table = self._model.base, self.rules_[["value"]]
        distances = np.abs(self.labels_.positions(inputs) - base.antecedents)
        table.insert(0, "share", base.shares(inputs))
        table.insert(0, "strength", np.maximum(1 - distances, 0).prod(axis=1))
        table.insert(0, "sentence", self.sentences())
        fired = table[table["share"] > 0]
        return fired.sort_values("share", ascending=False, kind="stable")

    def sentences(self) -> list[str]:
        """Return the rules as IF ... THEN ... sentences."""
        check_is_fitted(self)
        return self._model.sentences(self.input_names_, self.target_name_)

    @property
    def rules_(self) -> pd.DataFrame:
        """The rules as in Table 4, with their `weight`, `value` and `source` row."""
        check_is_fitted(self)
        kept = self._model.kept
        table = self._rule_table(kept)
        table.index = pd.Index([f"R{at + 1}" for at in table.index], name="rule")
        return table.assign(value=self._model.y[kept], source=list(self._sources[kept]))

    @property
    def row_rules_(self) -> pd.DataFrame:
        """Each training row's rule (Eq. 1), with `weight` (Eq. 2) and `kept`."""
        check_is_fitted(self)
        table = self._rule_table(slice(None)).set_axis(self._sources)
        return table.assign(kept=self._model.kept)

    @property
    def eigen_table_(self) -> pd.DataFrame:
        """The eigenvalues, their shares and the cut, as in Table 2."""
        components = self._components()
        return eigen_table(components.eigenvalues, components.min_variance)

    @property
    def loadings_(self) -> pd.DataFrame:
        """The kept eigenvectors of Eq. 7, one row for each indicator."""
        return pd.DataFrame(self._components().U, self._indicators, self.input_names_)

    def _components(self) -> Components:
        check_is_fitted(self)
        if self._model.components is None:
            raise AttributeError("With min_variance=None there are no components.")
        return self._model.components

    def _rule_table(self, rows: np.ndarray | slice) -> pd.DataFrame:
        names = [f"if {name}" for name in self.input_names_]
        names.append(f"then {self.target_name_}")
        table = pd.DataFrame(self._model.words(rows), columns=names)
        return table.assign(weight=self._model.weights[rows])

    def _checked(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=float, reset=False)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # Two labels a variable are too coarse for the checks' R² of 0.5.
        tags.regressor_tags.poor_score = True
        return tags


def _row_names(X: ArrayLike, n_rows: int) -> pd.Index:
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(n_rows)
