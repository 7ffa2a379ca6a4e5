"""What a DEA model returns: labelled tables of scores, slacks, targets and peers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from support.dea.scorer import Scorer, frontiers
from support.errors import InputError, listing

NO_FINITE_SCORE = (
    "no blend of the reference units is near enough in size to give a finite score; "
    "constant returns (crs) make units of any size comparable"
)
NO_BETA = (
    "the directional program is infeasible, since no blend of the reference units "
    "makes this mix of good and bad outputs from these inputs; a frontier that "
    "includes the row itself, such as the global one, always has a solution"
)


@dataclass(frozen=True)
class Efficiency:
    """Results for each row, under the table's own index and column names.

    A score is unique, but slacks, targets and peers can be tied: they are then one of
    several equally good answers.

    Attributes
    ----------
    scores : Series
        1 on the frontier, less behind it, and more beyond it. Infinite for a row so
        far beyond it that the model has no solution. The directional model's β runs
        the other way: 0 on the frontier, more behind it, and −∞ without a solution.
    slacks : DataFrame
        The excess of each input and bad output, and the shortfall of each good
        output, in the column's own unit. For radial and directional models, what is
        left after the proportional step. Negative for a row that has room to worsen.
    targets : DataFrame
        The point on the frontier that the row is compared with. A fixed input keeps
        its amount, and has no slack.
    peers : DataFrame
        A line for each peer of each row: `peer`, its label in the index of the
        reference set, and `weight`, its λ. The directional model under variable
        returns adds `idle`: True for a share of a peer that uses inputs and makes
        nothing. A peer can have one line of each kind.
    beyond : Series
        True where the row lies beyond the frontier.
    notes : list of str
        What to know before trusting the scores: too few units, or infinite scores.
    """

    scores: pd.Series
    slacks: pd.DataFrame
    targets: pd.DataFrame
    peers: pd.DataFrame
    beyond: pd.Series
    notes: list[str]


def efficiency(
    scorer: Scorer,
    table: pd.DataFrame,
    reference: pd.DataFrame | None,
    super_efficiency: bool,
    unit: str | None,
    period: str | None,
    pooled: bool,
) -> Efficiency:
    """Check a table, score each row against its frontier, and label the results."""
    points, own = scorer.points(table, unit, period=period), reference is None
    given = None if reference is None else scorer.points(reference, called="reference")
    groups = frontiers(table, period if own and not pooled else None)
    smallest = min(map(len, groups)) if given is None else len(given)
    if own and super_efficiency and smallest < 2:
        raise InputError("Super-efficiency needs two or more units in each period.")

    scores, targets, links = np.empty(len(table)), np.empty_like(points), []
    for rows in groups:
        part, targets[rows] = scorer.project(points[rows], given, super_efficiency)
        members = np.r_[rows, rows + len(points)]  # with their idle twins
        scores[rows], found = part.scores, members[part.peers] if own else part.peers
        links.append((rows[part.points], found, part.weights))

    starts = points if scorer.model == "sbm" else scorer.step(points, scores)
    # A gap this small is rounding, and would read as a slack.
    targets = np.where(np.isclose(targets, starts, rtol=1e-8, atol=0), starts, targets)
    slacks = (starts - targets).clip(np.where(scores > 1, -np.inf, 0)[:, None])

    index, labels = table.index, (table if reference is None else reference).index
    names = index if unit is None else table[unit]
    return Efficiency(
        scores=pd.Series(scorer.reported(scores), index, name="efficiency"),
        slacks=pd.DataFrame(slacks, index, scorer.variables.names),
        targets=pd.DataFrame(np.abs(targets), index, scorer.variables.names),
        peers=_peers(scorer, links, index, labels),
        beyond=pd.Series(scores > 1, index, name="beyond"),
        notes=_notes(scorer, smallest, names[np.isinf(scores)]),
    )


def _peers(
    scorer: Scorer, links: list, index: pd.Index, labels: pd.Index
) -> pd.DataFrame:
    """List each row's peers by their `labels`, the weightiest first."""
    rows, found, weights = map(np.concatenate, zip(*links, strict=True))
    order = np.lexsort((-weights, rows))
    idle, units = np.divmod(found[order], len(labels))
    peers = {"peer": labels[units].to_flat_index(), "weight": weights[order]}
    if scorer.weak and scorer.inside.convex:
        peers["idle"] = idle == 1
    return pd.DataFrame(peers, index[rows[order]])


def _notes(scorer: Scorer, smallest: int, infinite: pd.Index | pd.Series) -> list[str]:
    """Say plainly what makes a set of scores weak."""
    notes, inputs, total = [], len(scorer.variables.inputs), len(scorer.variables.names)
    fewest = max(inputs * (total - inputs), 3 * total)  # a common rule of thumb
    if smallest < fewest:
        notes.append(
            f"Too few units: we compare only {smallest}, and {total} columns call "
            f"for at least {fewest}. Many will look faultless only because nothing "
            "resembles them. Add units, pool the periods or use fewer columns."
        )
    if len(infinite):
        why = NO_BETA if scorer.weak else NO_FINITE_SCORE
        notes.append(f"The score is infinite for {listing(infinite.unique())}: {why}.")
    return notes
