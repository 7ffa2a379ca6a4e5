"""Which way of scoring did best on new and on known units, and how far it misses."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from support.dea.learning.comparison import Comparison, held_out
from support.dea.learning.panel import EXACT, LAST, Panel
from support.dea.learning.regressor import FOLDS
from support.evaluation.folds import dealt_folds, sample
from support.evaluation.gaps import gap

MODEL, MEAN, WITHHELD = "Chosen model", "Average score", "Withheld"
MOST_NEWCOMERS = 400  # each one can cost a frontier of its own
MOST_PERIODS = 8
WINNING_SHARE, USEFUL_SHARE = 1 / 2, 4 / 5  # of the rival's miss, and of guessing's


@dataclass(frozen=True)
class Ways:
    """Each way's absolute errors, as a table for each period with a row for each unit.

    The model is only in the last two, since it was tuned on the others.
    """

    periods: list[pd.DataFrame]
    random_state: int | None

    @property
    def test(self) -> pd.DataFrame:
        return self.periods[-1]

    @cached_property
    def way(self) -> str:
        """The way with the least recent miss, of those not clearly beaten in the test.

        Guessing the average says nothing of a unit, and serves only as a yardstick.
        """
        if self.test.empty:
            return EXACT
        best = self.test.drop(columns=MEAN).mean().idxmin()
        recent = pd.concat(self.periods[-2:]).mean().round(9)
        order = recent.drop(MEAN).sort_values(kind="stable").index
        return next(way for way in order if not self._ahead(self.test, best, way))

    @property
    def clear_winner(self) -> bool:
        """Whether the way advised for a newcomer is far ahead of the other one."""
        return self._beats(MODEL if self.way == EXACT else EXACT, WINNING_SHARE)

    @property
    def beats_guessing(self) -> bool:
        return self._beats(MEAN, USEFUL_SHARE)

    def _beats(self, other: str, share: float) -> bool:
        """Whether the advised way is clearly ahead, with under a `share` of the miss.

        A clear lead is not enough, since a jump of the frontier hits all units at once.
        """
        by_unit = pd.concat(self.periods).groupby(level=0).mean()
        far = by_unit[self.way].mean() < share * by_unit[other].mean()
        return far and self._ahead(by_unit, self.way, other)

    def _ahead(self, misses: pd.DataFrame, way: str, other: str) -> bool:
        # Rounding noise between two equal predictions is no evidence for either.
        leads = (misses[other] - misses[way]).dropna().round(9)
        return gap(leads, None, self.random_state).verdict == "ahead"

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each way's record, and a `bound` on nine in ten of its future misses.

        The units of a period share its luck, and the next may be worse than any so far.
        So the bound is what held 19 misses in 20 in the worst period, or in the second
        worst of five or more.
        """
        highs = [x.quantile(0.95, interpolation="higher") for x in self.periods]
        columns = {
            "validation_mae": self.periods[-2].mean(),
            "mae": self.test.mean(),
            "nine_in_ten": self.test.quantile(0.9, interpolation="higher"),
            "units": len(self.test),
            "recommended": self.test.columns == self.way,
            "periods": pd.DataFrame(highs).count(),
            "bound": pd.DataFrame(highs).quantile(0.75, interpolation="higher"),
        }
        return pd.DataFrame(columns, self.test.columns).rename_axis("way")


def try_ways(result: Comparison, new: bool) -> Ways:
    """Test each way on the units with a past, or on every unit as if it were `new`."""
    periods = result.panel.periods[1:][-MOST_PERIODS:]
    return Ways([_misses(result, at, new) for at in periods], result.random_state)


def _misses(result: Comparison, period: Any, new: bool) -> pd.DataFrame:
    panel, seed = result.panel, result.random_state
    previous = panel.periods[panel.periods.index(period) - 1]
    units, past = panel.table[panel.unit], panel.before(period)
    known = units.isin(units[past]).to_numpy()
    tested = np.flatnonzero(panel.during(period) & (known | new))
    folds = [(np.flatnonzero(past), tested)]
    if new:
        tested = tested[sample(len(tested), MOST_NEWCOMERS, seed)]
        folds = [
            (np.flatnonzero(past & ~units.isin(units.iloc[tested[held]])), tested[held])
            for _, held in dealt_folds(known[tested], None, FOLDS, seed)
        ]
    rows, actual = panel.table.iloc[tested], panel.scores.iloc[tested]
    if rows.empty:
        return pd.DataFrame(columns=[EXACT, MODEL, LAST, MEAN], dtype=float)
    exact = _as_strangers(panel, rows, previous) if new else panel.exact(rows, previous)
    unseen = period in panel.periods[-2:]
    errors = {
        EXACT: exact.clip(upper=1) - actual,
        MODEL: held_out(result, result.chosen, folds) if unseen else np.nan,
        **({} if new else {LAST: panel.last_scores(rows, previous) - actual}),
        MEAN: panel.scores[panel.during(previous)].mean() - actual,
    }
    return pd.DataFrame(errors).abs().set_axis(rows[panel.unit])


def _as_strangers(panel: Panel, rows: pd.DataFrame, period: Any) -> pd.Series:
    """Score each row against a period's frontier, drawn without the row's own unit."""
    scores, during = panel.exact(rows, period), panel.during(period)
    peers, unit = panel.table[during], panel.unit
    # Only an efficient unit shapes the frontier.
    leaders = panel.table[unit][during & (panel.scores > 1 - 1e-6)]
    for at in np.flatnonzero(rows[unit].isin(leaders)):
        others = peers[peers[unit] != rows[unit].iloc[at]]
        scores.iloc[at] = panel.against(rows.iloc[[at]], others).iloc[0]
    return scores


def score_new(
    result: Comparison, rows: pd.DataFrame, new: Ways, known: Ways
) -> pd.DataFrame:
    """Score each row in the way that is advised for a unit of its kind.

    The `expected_error` is that way's bound. No row outside the range was tested, so
    it gets none, and no score from the model.
    """
    scored = result.predict(rows).rename(columns={"predicted": "model"})
    exact, last = scored["exact"].clip(0, 1), scored["last_score"]
    familiar = last.notna() & (not known.test.empty)
    if known.way == LAST:
        # The last score ignores new figures, so it is no guide to a changed unit.
        tested = result.predictions.droplevel("design", axis=1)
        familiar &= (exact - last).abs() <= (tested[EXACT] - tested[LAST]).abs().max()
    advised = pd.concat([kind.table.loc[[kind.way]] for kind in (new, known)])
    records = advised.iloc[familiar.astype(int)]
    way, outside = pd.Series(records.index, rows.index), scored["outside_range"]
    scored["score"] = exact.mask(way == LAST, last)
    scored.loc[way == MODEL, "score"] = scored["model"].mask(outside)
    scored["way"] = way.mask(outside & (way == MODEL), WITHHELD)
    scored["expected_error"] = np.where(outside, np.nan, records["bound"])
    return scored.set_axis(pd.Index(rows[result.panel.unit]))
