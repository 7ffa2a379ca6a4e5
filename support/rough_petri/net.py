"""A Petri net held as matrices, and fired by Eq. 17–20."""

from collections.abc import Hashable, Iterable, Iterator
from typing import Self

import numpy as np
import pandas as pd

from support.errors import InputError, suggestion

CELLS_AT_ONCE = 2**17  # a block of markings that fits the processor's cache


class PetriNet:
    """Places that hold facts, and transitions t1, t2, ... that are rules.

    The marking H has a 1 for each place with a token. One step of firing is::

        H′ = H ⊕ (Ddw ⊗ H) ⊕ (D⁺ ⊗ (Dc⁻ᵀ ⊙ H))        (Eq. 17, our reconstruction)

    Dc⁻ (`conjunctive`) keeps the columns of D⁻ with several inputs, Dd⁻ (`disjunctive`)
    those with one, and Ddw (`adjacency`) is D⁺ ⊗ Dd⁻ᵀ. ⊕ is "or", ⊗ asks whether some
    input is marked, and ⊙ whether every one is (Eq. 18–20).

    Firing uses up no token, since a fact stays true once a rule has used it. A batch
    of markings is a table of rows × places; a place that it leaves out is empty.

    Parameters
    ----------
    inputs, outputs : DataFrame
        D⁻ and D⁺ (Definitions 13–14): zeros and ones, places × transitions.

    References
    ----------
    Yan and others (2016), *Journal of Central South University* 23, 3204–3216,
    section 2.3.

    Examples
    --------
    >>> from support.rough_petri import PetriNet
    >>> net = PetriNet.from_rules([(["warm", "rich"], "bloom"), (["bloom"], "warn")])
    >>> net.trace(["warm", "rich"])["warn"].tolist()
    [False, False, True]
    """

    def __init__(self, inputs: pd.DataFrame, outputs: pd.DataFrame) -> None:
        self.places, self.transitions = inputs.index, inputs.columns
        self.inputs = inputs.to_numpy(dtype=bool)
        self.outputs = outputs.loc[self.places, self.transitions].to_numpy(dtype=bool)
        needed = self.inputs.sum(axis=0)
        self.conjunctive = self.inputs & (needed >= 2)
        self.disjunctive = self.inputs & (needed == 1)
        self.adjacency = _some(self.outputs, self.disjunctive.T)

    @classmethod
    def from_rules(
        cls,
        rules: Iterable[tuple[Iterable[Hashable], Hashable]],
        order: Iterable[Hashable] = (),
    ) -> Self:
        """Build a net from pairs of conditions and a conclusion.

        The places named in `order` come first, and the others as the rules use them.
        """
        pairs = [(list(conditions), conclusion) for conditions, conclusion in rules]
        named = [place for conditions, _ in pairs for place in conditions]
        named += [conclusion for _, conclusion in pairs]
        places = {place: at for at, place in enumerate(dict.fromkeys([*order, *named]))}
        arcs = np.zeros((2, len(places), len(pairs)), dtype=bool)
        for at, (conditions, conclusion) in enumerate(pairs):
            arcs[0, [places[place] for place in conditions], at] = True
            arcs[1, places[conclusion], at] = True
        rows = pd.Index(list(places), tupleize_cols=False)
        columns = [f"t{number}" for number in range(1, len(pairs) + 1)]
        return cls(*(pd.DataFrame(matrix, rows, columns) for matrix in arcs))

    def part(self, transitions: Iterable[Hashable]) -> Self:
        """Return the net of some transitions and the places that they touch."""
        names, matrices = list(transitions), self.matrices()
        inputs, outputs = matrices["IIM"][names], matrices["OIM"][names]
        return type(self)(inputs[(inputs + outputs).any(axis=1)], outputs)

    def matrices(self) -> dict[str, pd.DataFrame]:
        """Return the five matrices of Definitions 13–17, under the paper's names."""
        arcs = self.inputs, self.outputs, self.conjunctive, self.disjunctive
        return {
            name: pd.DataFrame(matrix, self.places, self.transitions, dtype=int)
            for name, matrix in zip(["IIM", "OIM", "CIIM", "DIIM"], arcs, strict=True)
        } | {"DAM": pd.DataFrame(self.adjacency, self.places, self.places, dtype=int)}

    def fire(self, markings: pd.DataFrame) -> pd.DataFrame:
        """Repeat Eq. 17 until nothing changes, and return the final markings."""
        final = np.hstack([self._steps(block)[-1] for block in self._blocks(markings)])
        return pd.DataFrame(final.T, markings.index, self.places, copy=False)

    def trace(self, marked: Iterable[Hashable]) -> pd.DataFrame:
        """Return the marking after each step, given the places that start marked."""
        start = pd.DataFrame([dict.fromkeys(marked, True)])
        steps = np.hstack(self._steps(next(self._blocks(start))))
        return pd.DataFrame(steps.T, columns=self.places).rename_axis("step")

    def enabled(self, markings: pd.DataFrame) -> pd.DataFrame:
        """Return which transitions have a token in every input: rows × transitions."""
        ready = np.hstack([_every(self.inputs.T, b) for b in self._blocks(markings)])
        return pd.DataFrame(ready.T, markings.index, self.transitions)

    def winner(self, markings: pd.DataFrame) -> pd.Series:
        """Settle conflicts as the paper does: the lowest-numbered transition wins.

        Only transitions into a final place, which no rule reads, compete. The result
        counts from 1, with 0 where none of them fires.
        """
        final, numbers = ~self.inputs.any(axis=1), []
        rivals = self.inputs & self.outputs[final].any(axis=0)
        for block in self._blocks(markings):
            fired = _every(rivals.T, self._steps(block)[-1])
            numbers.append(np.vstack([~fired.any(axis=0), fired]).argmax(axis=0))
        return pd.Series(np.hstack(numbers), markings.index, name="transition")

    def _steps(self, H: np.ndarray) -> list[np.ndarray]:
        """Return H (places × rows) and each new H that Eq. 17 makes of it."""
        Ddw, D_plus, Dc = self.adjacency, self.outputs, self.conjunctive
        steps: list[np.ndarray] = []
        while not (steps and np.array_equal(H, steps[-1])):
            steps.append(H)
            # H′ = H ⊕ (Ddw ⊗ H) ⊕ (D⁺ ⊗ (Dc⁻ᵀ ⊙ H))
            H = H | _some(Ddw, H) | _some(D_plus, _every(Dc.T, H))
        return steps

    def _blocks(self, markings: pd.DataFrame) -> Iterator[np.ndarray]:
        places = self.places.get_indexer(markings.columns)
        for name in markings.columns[places < 0]:
            hint = suggestion(name, self.places)
            raise InputError(f"The net has no place {name!r}. {hint}")
        given = markings.to_numpy(na_value=False).astype(bool, copy=False).T
        step = max(256, CELLS_AT_ONCE // max(*self.inputs.shape, 1))
        for block in np.hsplit(given, range(step, len(markings), step)):
            tokens = np.zeros((len(self.places), block.shape[1]), dtype=bool)
            tokens[places] = block
            yield tokens


def layout(net: PetriNet) -> tuple[np.ndarray, np.ndarray]:
    """Return (column, height from 0 to 1) of each place and of each transition.

    Tokens flow from left to right, through places in the even columns. Each column
    keeps the net's order, so the rule that wins a conflict stands above its rivals.
    """
    places = np.zeros(len(net.places), dtype=int)
    transitions = np.ones(len(net.transitions), dtype=int)
    for _ in net.places:  # enough rounds for any net without a cycle
        transitions = (net.inputs * places[:, None]).max(axis=0) + 1
        deeper = (net.outputs * (transitions + 1)).max(axis=1, initial=0)
        if np.array_equal(deeper, places):
            break
        places = deeper
    # A given fact stands just before the first rule that reads it.
    for at in np.flatnonzero(~net.outputs.any(axis=1) & net.inputs.any(axis=1)):
        places[at] = transitions[net.inputs[at]].min() - 1
    return _spread(places), _spread(transitions)


def _spread(columns: np.ndarray) -> np.ndarray:
    above = pd.Series(columns).groupby(columns).cumcount()
    return np.column_stack([columns, (above + 0.5) / np.bincount(columns)[columns]])


def _some(matrix: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """⊗ (Eq. 19): does a row of the matrix meet any token?"""
    # NumPy multiplies floats far faster than integers, and small counts stay exact.
    return matrix.astype(np.float32) @ tokens.astype(np.float32) > 0


def _every(matrix: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """⊙ (Eq. 20): does a row meet all the tokens that it asks for, and ask for any?"""
    asked = matrix.sum(axis=1, keepdims=True, dtype=np.float32)
    return matrix.astype(np.float32) @ tokens.astype(np.float32) >= np.maximum(asked, 1)
