"""Whether new rows resemble those that a model learnt from."""

import pandas as pd


def outside_range(known: pd.DataFrame, new: pd.DataFrame) -> pd.Series:
    """Mark each new row with a number or a category beyond those `known`.

    >>> known, new = pd.DataFrame({"lead": [1, 5]}), pd.DataFrame({"lead": [2, 6]})
    >>> outside_range(known, new).tolist()
    [False, True]
    """
    outside = pd.Series(False, new.index, name="outside_range")
    for name, column in known.items():
        old, fresh = column.dropna(), new[name]
        if old.dtype.kind not in "iuf":
            outside |= (fresh.notna() & ~fresh.isin(old.unique())).to_numpy()
        elif len(old):
            outside |= ((fresh < old.min()) | (fresh > old.max())).to_numpy()
    return outside
