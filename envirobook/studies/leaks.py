"""Columns that would flatter a classifier: ids, and sites that nobody named."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances

from envirobook.studies.study import Study
from support.errors import InputError
from support.evaluation.copies import MOST_PROBED, evened, gives_away, related_rows
from support.evaluation.folds import group_numbers

ID_NAME = re.compile(
    r"(.*[\W_])?(id|uid|fid|objectid|key|serial|nr\.?|#)|(?-i:.*[a-z](Id|ID))|id[\W_].*"
    r"|no\.?|number|index|code|column 1|unnamed: 0|.*[编序]号"
    r"|(row|record|case|sample|site|station|well|plot)[\W_]?(id|no\.?|number|code|name)?",
    re.IGNORECASE,
)
FEWEST_SITES = 8  # fewer groups than this are regions or kinds, and not sites


def refuse_ids(features: pd.DataFrame, measured: Collection[str] = ()) -> None:
    """Stop at a feature that only names its row or site, unless it is `measured`.

    Files are often sorted by class, so an id can predict it, on these rows alone.
    """
    for name, cells in features.drop(columns=list(measured), errors="ignore").items():
        given, named = cells.dropna(), bool(ID_NAME.fullmatch(str(name)))
        count = given.nunique()
        if count < FEWEST_SITES:
            continue
        if given.dtype.kind not in "iuf":
            is_id = named or count > max(20, 0.9 * len(given))
        elif (given % 1 == 0).all():
            # A lone feature that counts up is a series of doses or depths.
            counts_up = count == len(given) > 20 and np.ptp(given) < 1.25 * count
            is_id = named or (counts_up and features.shape[1] > 1)
        else:
            is_id = False
        if is_id:
            raise InputError(
                f"Column {name!r} looks like an id, which says nothing of a new case "
                "and can flatter the test. Take it out of features, and set unit to "
                "it if it names sites. If it is a true feature, set reading to "
                f'"measured: [{name}]".'
            )


def sites_of(
    study: Study, features: pd.DataFrame, labels: pd.Series
) -> pd.Series | None:
    """Return each row's site, by which a test keeps rows together, if there are sites.

    They are in the column `unit`. If that is unset, an unused column serves, where its
    rows give each other's class away. Keeping them together can only harden the test.
    """
    units = study.table.get(study["unit"])
    groups = related_rows(features, units, labels)
    name = repeated_sites(features, labels, groups, study.others)
    if name is None:
        return units
    alike = f"Rows with the same {name!r} give each other's {labels.name!r} away."
    if units is not None:
        advice = f"If they are one site, the test flatters: set unit to {name!r}."
        study.doubts.append(f"{alike} {advice}")
        return units
    advice = "To test otherwise, set unit to the column that names each case."
    study.notes.append(
        f"{alike} We tested on other such groups than we learnt from. {advice}"
    )
    return study.others[name].replace("", None)


def repeated_sites(
    features: pd.DataFrame, labels: pd.Series, groups: np.ndarray, others: pd.DataFrame
) -> str | None:
    """Return one of the `others`, the unused columns, that names repeated sites.

    A column does if a row's nearest neighbour tends to share its value, and guesses its
    class clearly better than the nearest row with another value. Rows that `groups`
    keeps in one fold already do not count.
    """
    for name, cells in others.items():
        sites = group_numbers(cells.mask(cells == ""))
        if not FEWEST_SITES <= sites.max() + 1 <= 0.9 * len(sites):
            continue
        # Whole sites are sampled, so that a row's fellows stay in the sample.
        order = np.random.default_rng(0).permutation(sites.max() + 1)[sites]
        turn = pd.Series(sites).groupby(sites).cumcount().to_numpy()
        some = np.lexsort([order, turn >= 50])[: MOST_PROBED // 2]
        if _leaks(features.iloc[some], labels.iloc[some], groups[some], sites[some]):
            return str(name)
    return None


def _leaks(
    features: pd.DataFrame, labels: pd.Series, groups: np.ndarray, sites: np.ndarray
) -> bool:
    numbers = features.select_dtypes("number")
    points = evened(numbers)
    if len(texts := features.columns.drop(numbers.columns)):
        points = np.c_[points, pd.get_dummies(features[texts], dtype=float) / 2]
    distances = pairwise_distances(points)
    # Without this, ties would go to whichever row stands first in the file.
    distances += 1e-6 * np.random.default_rng(0).random(distances.shape)
    distances[groups[:, None] == groups] = np.inf
    same = sites[:, None] == sites
    nearest = distances.argmin(axis=1)
    elsewhere = np.where(same, np.inf, distances).argmin(axis=1)
    classes = pd.factorize(labels)[0]
    recognised = np.mean(sites[nearest] == sites) > max(0.1, 4 * same.mean())
    return recognised and gives_away(
        classes[nearest] == classes, classes[elsewhere] == classes, groups
    )
