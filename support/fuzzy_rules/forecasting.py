"""One model for each unit: tested on periods held back, and used to forecast."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from support.errors import InputError, listing, one_of, suggestion
from support.fuzzy_rules import methods as ways
from support.fuzzy_rules.model import MIN_HISTORY, Settings, beyond
from support.fuzzy_rules.panel import History, Panel

PAPER = Settings()
TESTED_PERIODS = 11
VALUES_AT_ONCE = 10_000  # of the targets in one stack of cases, which bounds the memory
FLAGS = ["no_rule_fired", "outside_range"]
TESTED = ["unit", "period", "target", "method", "actual", "predicted", *FLAGS]
FORECAST = ["unit", "period", "target", "method", "periods_ahead", "predicted", *FLAGS]
PLACE = ["case", "time", "column"]  # the order of one method's rows
Case = tuple[Hashable, History, History]  # a unit, rows to learn from, rows to predict
TOO_SHORT = (
    f"No unit can be tested: that takes {MIN_HISTORY} periods to learn from and one "
    "to predict, among the latest periods. Give longer histories."
)


def backtest(
    panel: Panel,
    settings: Settings = PAPER,
    *,
    methods: Sequence[str] | None = None,
    n_periods: int = TESTED_PERIODS,
    units: Iterable[Hashable] | None = None,
    n_jobs: int | None = None,
    ahead: int = 0,
) -> pd.DataFrame:
    """Predict each of the last `n_periods` periods from earlier periods only.

    A unit is tested wherever it has at least four earlier rows. `units` limits which
    are tested; the pooled rules still learn from all. `methods` is by default all
    eight, or the four baselines for a panel without indicators. With `ahead`, each fit
    looks up to that many periods on, and further columns say which fit made a row.

    Returns
    -------
    DataFrame
        `unit`, `period`, `target`, `method`, `actual`, `predicted`, and the flags
        `no_rule_fired` and `outside_range`. No forecast is negative unless one of the
        values that it learnt from is.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.fuzzy_rules import Panel, backtest
    >>> table = pd.DataFrame({"year": range(5), "x": range(5), "y": [2, 4, 6, 8, 10]})
    >>> panel = Panel(table, period="year", indicators=["x"], targets=["y"])
    >>> backtest(panel, methods=["drift", "level rules"]).iloc[:, 3:6]
            method  actual  predicted
    0        drift    10.0       10.0
    1  level rules    10.0        8.0
    """
    tested, jobs = _picked("unit", units, panel.histories), []
    methods = checked(panel, methods)
    for time in panel.times.tail(n_periods):
        pasts, cases = panel.pasts(time, settings.window), []
        for unit in tested:
            rows = panel.histories[unit]
            if unit in pasts and time in rows.times:
                end = max(time, pasts[unit].times[-1] + ahead + 1e-6)
                future = rows[(rows.times >= time) & (rows.times <= end)]
                cases.append((unit, pasts[unit], future))
        if cases and methods:
            jobs.append(delayed(_predict)(settings, methods, cases, [*pasts.values()]))
    if not jobs:
        raise InputError(TOO_SHORT)
    found = _named(pd.concat(Parallel(n_jobs)(jobs)), panel, panel.times)
    return found if ahead else found[TESTED]


def leave_one_out(
    panel: Panel, settings: Settings = PAPER, *, units: Iterable[Hashable] | None = None
) -> pd.DataFrame:
    """Predict each of the last ``window + 1`` periods from the others (Table 6).

    This is the paper's test of its level rules. It is no test of forecasting, as most
    periods are predicted with the help of later ones. The columns are `backtest`'s.
    """
    start = panel.times.tail(settings.window + 1).iloc[0]
    cases: list[Case] = []
    for unit in _picked("unit", units, panel.histories):
        rows = panel.histories[unit][panel.histories[unit].times >= start]
        if len(rows) > MIN_HISTORY:
            cases += [(unit, rows[~out], rows[out]) for out in np.eye(len(rows)) == 1]
    if not cases:
        raise InputError(TOO_SHORT)
    predicted = _predict(settings, checked(panel, ["level rules"]), cases, [])
    return _named(predicted, panel, panel.times)[TESTED]


def forecast(
    panel: Panel,
    methods: Mapping[str, str],
    new: pd.DataFrame | None = None,
    settings: Settings = PAPER,
    detailed: bool = False,
) -> pd.DataFrame:
    """Forecast each target with the method that `methods` gives for it.

    `new` holds the units, later periods and indicators to forecast for. Without it,
    the forecast is for the period after the panel's last, and only the baselines can
    make one. The columns are `backtest`'s, with `periods_ahead` in place of `actual`.
    `detailed` adds those that the study's ranges need.
    """
    targets = _picked("target", methods, panel.targets)
    named = dict(zip(targets, checked(panel, methods.values()), strict=True))
    futures, times = futures_of(panel, new, named.values())
    pasts = panel.pasts(np.inf, settings.window)
    if short := [unit for unit in futures if unit not in pasts]:
        remedy = f"Give more for {listing(map(repr, short))}, or leave them out."
        raise InputError(f"A forecast needs {MIN_HISTORY} past periods. {remedy}")
    cases = [(unit, pasts[unit], future) for unit, future in futures.items()]
    used = list(dict.fromkeys(named.values()))
    rows = _named(_predict(settings, used, cases, [*pasts.values()]), panel, times)
    # A baseline reads no plan, and so has no flag of its own for a strange one.
    rows["outside_range"] |= rows["strange"] & rows["method"].isin(ways.BASELINES)
    rows = rows[rows["method"] == rows["target"].map(named)].sort_values(PLACE)
    return (rows if detailed else rows[FORECAST]).reset_index(drop=True)


def checked(panel: Panel, methods: Iterable[str] | None) -> list[str]:
    """Return the methods' proper names, or for None all that the panel can feed."""
    if methods is None:
        return ways.METHODS if panel.indicators else ways.BASELINES
    names = [one_of("method", method, ways.METHODS) for method in methods]
    if not panel.indicators and (needy := set(names) - set(ways.BASELINES)):
        raise InputError(f"Name some indicators to use {listing(sorted(needy))}.")
    return names


def futures_of(
    panel: Panel, new: pd.DataFrame | None, methods: Iterable[str]
) -> tuple[dict[Hashable, History], pd.Series]:
    """Return each unit's rows for `methods` to forecast, and their periods' times."""
    if new is not None:
        return panel.later(new)
    if needy := sorted(set(methods) - set(ways.BASELINES)):
        remedy = f"Give the future indicators to use {listing(needy)}, as new_data."
        raise InputError(f"{remedy} Only {listing(ways.BASELINES)} do without.")
    times = pd.Series({panel.calendar.following(): panel.times.iloc[-1] + 1})
    blank = np.full((1, len(panel.indicators)), np.nan)
    row = History(times.to_numpy(), blank, np.empty((1, 0)))
    return dict.fromkeys(panel.histories, row), times


def _picked(kind: str, names: Iterable | None, known: Collection) -> list:
    """Return `names`, or all that are known if it is None."""
    picked = list(known if names is None else names)
    for name in [name for name in picked if name not in known]:
        raise InputError(f"The panel has no {kind} {name!r}. {suggestion(name, known)}")
    return picked


def _named(rows: pd.DataFrame, panel: Panel, times: pd.Series) -> pd.DataFrame:
    """Add the names of each row's `period` and `target`."""
    period = times.index[times.searchsorted(rows["time"])]
    target = pd.Index(panel.targets)[rows["column"]]
    return rows.reset_index(drop=True).assign(period=period, target=target)


def _predict(
    settings: Settings, methods: Sequence[str], cases: list[Case], pool: list[History]
) -> pd.DataFrame:
    """Return a row for each method, case, future period and target.

    Like cases are stacked, and predicted at once. The pooled rules learn from `pool`.
    """
    forecasters = [ways.forecaster(method, settings, pool) for method in methods]
    parts = []
    for numbers in _alike(cases):
        _, pasts, futures = zip(*(cases[number] for number in numbers), strict=True)
        past, future = History.stack(pasts), History.stack(futures)
        shared = _context(past, future) | {"case": np.c_[numbers]}
        for method, predict in enumerate(forecasters):
            columns = shared | predict(past, future)._asdict() | {"method": method}
            parts.append(np.broadcast_arrays(*columns.values()))
    joined = (np.concatenate(part, axis=None) for part in zip(*parts, strict=True))
    rows = dict(zip(columns, joined, strict=True))
    rows["unit"] = pd.Index([unit for unit, _, _ in cases])[rows["case"]]
    rows["predicted"] = np.maximum(rows["predicted"], rows["floor"])
    order = np.lexsort([rows[key] for key in reversed(["method", *PLACE])])
    rows["method"] = pd.Index(methods)[rows["method"]]
    return pd.DataFrame({name: values[order] for name, values in rows.items()})


def _context(past: History, future: History) -> dict[str, ArrayLike]:
    """Return the columns that all methods share, for a stack of cases.

    A row's `origin` is the first time that its model had not seen. Its `scale` is the
    target's mean change a period in the rows learnt from, or NaN if it never moved.
    """
    moved = np.abs(np.diff(past.targets, axis=0)).sum(axis=0)
    ahead = (future.times - past.times[-1])[..., None].round(6)
    return {
        "column": np.arange(past.targets.shape[-1]),
        "actual": future.targets if future.targets.size else np.nan,
        "strange": beyond(past.indicators, future.indicators)[..., None],
        "time": future.times[..., None],
        "origin": future.times[0, :, None],
        "periods_ahead": ahead,
        "horizon": np.ceil(ahead).astype(int),
        "scale": np.where(moved, moved, np.nan) / np.ptp(past.times, axis=0)[:, None],
        "floor": np.where((past.targets >= 0).all(axis=0), 0, -np.inf),
    }


def _alike(cases: list[Case]) -> Iterator[np.ndarray]:
    """Yield the numbers of cases that are of one shape, and so can be stacked."""
    shapes = pd.DataFrame([(len(past), len(future)) for _, past, future in cases])
    for shape, numbers in shapes.groupby([0, 1]).indices.items():
        size = 1 + VALUES_AT_ONCE // (sum(shape) * cases[0][1].targets.shape[1])
        yield from (numbers[at : at + size] for at in range(0, len(numbers), size))
