"""Eight ways to forecast a unit's targets from its past.

Each takes a stack of pasts and a stack of futures, and forecasts them all at once, in
the shape (n_periods, n_stacked, n_targets).
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from support.fuzzy_rules import stacked
from support.fuzzy_rules.anfis import anfis
from support.fuzzy_rules.components import Components
from support.fuzzy_rules.grey import grey_model
from support.fuzzy_rules.model import RuleModel, Settings, beyond
from support.fuzzy_rules.panel import History
from support.fuzzy_rules.rules import Prediction

# The first listed wins a tie. Only the baselines do without new indicators.
BASELINES = ["last value", "drift", "GM(1,1)", "last growth"]
RULE_METHODS = ["level rules", "growth rules", "pooled growth rules"]
METHODS = [*BASELINES, *RULE_METHODS, "ANFIS"]
PLAN_METHODS = METHODS[len(BASELINES) :]

ANFIS_COMPONENTS = 4  # its rules double with each; the paper's example has four

Forecaster = Callable[[History, History], Prediction]


def forecaster(method: str, settings: Settings, pasts: Iterable[History]) -> Forecaster:
    """Return one of the `METHODS`. Only the pooled rules read every unit's `pasts`."""
    if method == "pooled growth rules":
        X, Y, settings = pooled_growth(pasts, settings)
        return partial(_pooled, [RuleModel(X, y, settings) for y in Y.T])
    methods: dict[str, Forecaster] = {
        "last value": lambda past, future: Prediction(past.targets[-1]),
        "drift": _drift,
        "GM(1,1)": _grey,
        "last growth": _last_growth,
        "level rules": partial(_level_rules, settings),
        "growth rules": partial(_growth_rules, settings),
        "ANFIS": partial(_anfis, settings),
    }
    return methods[method]


def growth(past: History) -> tuple[np.ndarray, np.ndarray]:
    """Return growth per period of the indicators and of the targets.

    A target's growth is  g(t) = ln(y(t) / y(t−1)),  and an indicator's its `_change`.
    """
    logged, size = _growth_scale(past.targets)
    scaled = np.log(past.targets, out=past.targets / size, where=logged)
    elapsed = np.diff(past.times, axis=0)[..., None]
    return _change(past.indicators) / elapsed, np.diff(scaled, axis=0) / elapsed


def pooled_growth(
    pasts: Iterable[History], settings: Settings
) -> tuple[np.ndarray, np.ndarray, Settings]:
    """Return all units' `growth` in one table, and the settings for its rules."""
    X, Y = map(np.vstack, zip(*map(growth, pasts), strict=True))
    return X, Y, replace(settings, n_labels=settings.pooled_labels)


def planned_growth(past: History, future: History) -> np.ndarray:
    """Return the indicators' growth per period, in each step from the last known."""
    path = np.vstack([past.indicators[-1:], future.indicators])
    return _change(path) / _elapsed(past, future)


def _elapsed(past: History, future: History) -> np.ndarray:
    return np.diff(future.times, axis=0, prepend=past.times[-1:])[..., None]


def _level_rules(settings: Settings, past: History, future: History) -> Prediction:
    return stacked.predict(past.indicators, past.targets, future.indicators, settings)


def _growth_rules(settings: Settings, past: History, future: History) -> Prediction:
    rates = stacked.predict(*growth(past), planned_growth(past, future), settings)
    return _compound(rates, past, future)


def _pooled(models: list[RuleModel], past: History, future: History) -> Prediction:
    """Ask each target's model about every unit's steps, as the rows of one table."""
    steps = planned_growth(past, future)
    answers = [model.predict(np.concatenate(steps)) for model in models]
    parts = (np.stack(part, axis=1) for part in zip(*answers, strict=True))
    rates = Prediction(*(part.reshape(*steps.shape[:2], -1) for part in parts))
    return _compound(rates, past, future)


def _growth_scale(targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Tell which targets have logarithms; the others grow by shares of their size."""
    size = np.abs(targets).mean(axis=0)
    return targets.min(axis=0) > 0, np.where(size > 0, size, 1)


def _change(values: np.ndarray) -> np.ndarray:
    """Divide each change by the mean size of its two ends.

    This is close to log growth, but is defined for zeros and negative values too.
    """
    size = (np.abs(values[1:]) + np.abs(values[:-1])) / 2
    return np.diff(values, axis=0) / np.where(size > 0, size, 1)


def _compound(steps: Prediction, past: History, future: History) -> Prediction:
    """Build each step's growth rate g on the last known value: y(t+1) = y(t) e^g."""
    rates, unfired, outside = steps
    values = _grown(past, (rates * _elapsed(past, future)).cumsum(axis=0))
    # A doubtful step makes every later one doubtful.
    return Prediction(values, unfired.cumsum(axis=0) > 0, outside.cumsum(axis=0) > 0)


def _grown(past: History, total: np.ndarray) -> np.ndarray:
    """Return the last known targets after each row of `total` growth."""
    logged, size = _growth_scale(past.targets)
    last = past.targets[-1]
    return np.where(logged, last * np.exp(total * logged), last + size * total)


def _drift(past: History, future: History) -> Prediction:
    """Add the mean past change to the last value, for each period ahead."""
    slope = (past.targets[-1] - past.targets[0]) / np.ptp(past.times, axis=0)[:, None]
    ahead = (future.times - past.times[-1])[..., None]
    return Prediction(past.targets[-1] + ahead * slope)


def _last_growth(past: History, future: History) -> Prediction:
    """Repeat the latest rate of growth, for each period ahead."""
    ahead = (future.times - past.times[-1])[..., None]
    return Prediction(_grown(past, ahead * growth(past)[1][-1]))


def _grey(past: History, future: History) -> Prediction:
    # GM(1,1) needs even steps and no negative value: interpolate, and lift the series.
    even, step = np.linspace(past.times[0], past.times[-1], len(past), retstep=True)
    steps = (future.times - past.times[-1]) / step
    lift = -2 * np.minimum(past.targets.min(axis=0), 0)
    lifted, values = past.targets + lift, np.empty((len(future), *lift.shape))
    for at, target in np.ndindex(lift.shape):
        series = np.interp(even[:, at], past.times[:, at], lifted[:, at, target])
        values[:, at, target] = grey_model(series).ahead(steps[:, at])
    return Prediction(values - lift)


def _anfis(settings: Settings, past: History, future: History) -> Prediction:
    """Fit a network to the leading components, for each past and target."""
    pca = Components(past.indicators, settings.min_variance or 1)
    known = pca.scores(past.indicators)[..., :ANFIS_COMPONENTS]
    new = pca.scores(future.indicators)[..., :ANFIS_COMPONENTS]
    # Far from its data ANFIS returns 0, which this scaling turns into the mean.
    mean, size = past.targets.mean(axis=0), past.targets.std(axis=0)
    Y = (past.targets - mean) / np.where(size > 0, size, 1)
    values, n_inputs = np.zeros((len(future), *size.shape)), known.any(axis=0).sum(1)
    for count in set(n_inputs) - {0}:
        at, target = np.nonzero(np.broadcast_to(n_inputs[:, None] == count, size.shape))
        X, new_X = (each[:, at, :count].swapaxes(0, 1) for each in (known, new))
        values[:, at, target] = anfis(X, Y[:, at, target].T, new_X).T
    return Prediction(mean + size * values, outside_range=beyond(known, new)[..., None])
