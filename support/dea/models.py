"""The slack-based measure, the radial models and the directional distance."""

from functools import partial

import pandas as pd

from support.dea.checks import Columns, Variables
from support.dea.results import Efficiency, efficiency
from support.dea.scorer import Scorer


def sbm(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None = None,
    returns: str = "vrs",
    reference: pd.DataFrame | None = None,
    super_efficiency: bool = False,
    *,
    unit: str | None = None,
    period: str | None = None,
    pooled: bool = False,
    fixed: Columns | None = None,
) -> Efficiency:
    """Score each row by Tone's slack-based measure (Zhang, Xiao and Niu, Eq. 4).

    A row has m inputs x, and q outputs, good (y) and bad (b). The weights λ blend the
    rows X, Y and B of the frontier, and leave the largest slacks s::

        minimise    ρ = (1 − Σ (s⁻/x) / m) / (1 + (Σ sᵍ/y + Σ sᵇ/b) / q)
        subject to  Xλ + s⁻ = x,  Yλ − sᵍ = y,  Bλ + sᵇ = b,  λ ≥ 0,  s ≥ 0

    Variable returns add Σλ = 1. `support.dea.programs` makes the program linear.

    Parameters
    ----------
    table : DataFrame
        A row for each unit, or for each unit and period.
    inputs, outputs, bad_outputs : list of str
        Columns of positive amounts, in any units.
    returns : {"vrs", "crs"}
        Variable or constant returns to scale.
    reference : DataFrame, optional
        Rows that make the frontier in place of the table's own. A row beyond that
        frontier gets its super-efficiency score, above 1.
    super_efficiency : bool
        Score each efficient row against the frontier of the others, to rank them.
    unit, period : str, optional
        Columns that identify a row. Each period has its own frontier.
    pooled : bool
        Use one frontier for all periods.
    fixed : list of str, optional
        Those of the inputs that a unit cannot change, such as its population. A blend
        may use no more of them than the unit does, and they play no part in the score.

    References
    ----------
    Tone (2001), *European Journal of Operational Research* 130, 498–509; for
    super-efficiency, Tone (2002), the same journal, 143, 32–41. For fixed inputs,
    Banker and Morey (1986), *Operations Research* 34(4), 513–521. We follow Zhang,
    Xiao and Niu (2022), *Mathematics* 10(10), 1776.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea import sbm
    >>> farms = pd.DataFrame({"land": [2, 4], "wheat": [4, 4], "runoff": [1, 2]})
    >>> result = sbm(farms, ["land"], ["wheat"], ["runoff"])
    >>> result.scores.round(2).tolist(), result.slacks["land"].tolist()
    ([1.0, 0.4], [0.0, 2.0])
    """
    variables = Variables(inputs, outputs, bad_outputs, fixed=fixed)
    scorer = Scorer(variables, "sbm", returns)
    return efficiency(scorer, table, reference, super_efficiency, unit, period, pooled)


def radial(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    returns: str = "vrs",
    orientation: str = "input",
    reference: pd.DataFrame | None = None,
    super_efficiency: bool = False,
    *,
    unit: str | None = None,
    period: str | None = None,
    pooled: bool = False,
    fixed: Columns | None = None,
) -> Efficiency:
    """Score each row by the CCR (``"crs"``, Eq. 2) or BCC (``"vrs"``, Eq. 3) model.

    With ``orientation="input"`` the score is the share θ of its inputs that a row
    needs. With ``"output"`` it is 1/φ, where its outputs could grow φ times, so 1 is
    best in both. Zeros are allowed. The other parameters are those of `sbm`::

        input:   minimise θ  subject to  Xλ ≤ θ x,  Yλ ≥ y,    λ ≥ 0
        output:  maximise φ  subject to  Xλ ≤ x,    Yλ ≥ φ y,  λ ≥ 0

    References
    ----------
    Charnes, Cooper and Rhodes (1978), *European Journal of Operational Research* 2(6),
    429–444. Banker, Charnes and Cooper (1984), *Management Science* 30(9), 1078–1092.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea import radial
    >>> farms = pd.DataFrame({"land": [2, 8], "wheat": [4, 8]})
    >>> radial(farms, ["land"], ["wheat"], returns="crs").scores.round(2).tolist()
    [1.0, 0.5]
    """
    variables = Variables(inputs, outputs, None, fixed=fixed)
    scorer = Scorer(variables, "radial", returns, orientation)
    return efficiency(scorer, table, reference, super_efficiency, unit, period, pooled)


def directional(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None,
    returns: str = "crs",
    reference: pd.DataFrame | None = None,
    super_efficiency: bool = False,
    *,
    unit: str | None = None,
    period: str | None = None,
    pooled: bool = False,
) -> Efficiency:
    """Score each row by the directional distance function, β. The frontier is at 0.

    With the same inputs, a row could make the share β more of each good output and β
    less of each bad one. Bad outputs are weakly disposable: cutting them costs good
    output. Zeros are allowed. The other parameters are those of `sbm`::

        maximise β  subject to  Xλ ≤ x,  Yλ ≥ (1 + β) y,  Bλ = (1 − β) b,  λ ≥ 0

    References
    ----------
    Chung, Färe and Grosskopf (1997), *Journal of Environmental Management* 51, 229–240.
    For variable returns, Kuosmanen (2005), *American Journal of Agricultural Economics*
    87, 1077–1082.

    Examples
    --------
    >>> import pandas as pd
    >>> from support.dea import directional
    >>> farms = pd.DataFrame({"land": [2, 2], "wheat": [6, 4], "runoff": [1, 2]})
    >>> result = directional(farms, ["land"], ["wheat"], ["runoff"])
    >>> result.scores.round(2).tolist(), result.targets.loc[1].round(2).tolist()
    ([0.0, 0.5], [2.0, 6.0, 1.0])
    """
    scorer = Scorer(Variables(inputs, outputs, bad_outputs), "directional", returns)
    return efficiency(scorer, table, reference, super_efficiency, unit, period, pooled)


def score(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    bad_outputs: Columns | None = None,
    *,
    model: str = "sbm",
    returns: str = "vrs",
    super_efficiency: bool = False,
    unit: str | None = None,
    period: str | None = None,
    pooled: bool = False,
    orientation: str = "input",
    fixed: Columns | None = None,
) -> Efficiency:
    """Score each row by the `model` named: "sbm", "radial" or "directional".

    The radial model counts bad outputs as inputs, and alone has an `orientation`. The
    other parameters are those of `sbm`.

    >>> import pandas as pd
    >>> from support.dea import score
    >>> farms = pd.DataFrame({"land": [2, 8], "wheat": [4, 4], "runoff": [1, 2]})
    >>> score(farms, "land", "wheat", "runoff", model="radial").scores.round(2).tolist()
    [1.0, 0.5]
    """
    variables = Variables(inputs, outputs, bad_outputs, fixed=fixed)
    scorer = Scorer(variables, model, returns, orientation)
    return efficiency(scorer, table, None, super_efficiency, unit, period, pooled)


def scale_efficiency(
    table: pd.DataFrame,
    inputs: Columns,
    outputs: Columns,
    orientation: str = "input",
    *,
    unit: str | None = None,
    period: str | None = None,
) -> pd.DataFrame:
    """Return each row's radial scores, `crs` and `vrs`, and their ratio, `scale`.

    >>> import pandas as pd
    >>> from support.dea import scale_efficiency
    >>> farms = pd.DataFrame({"land": [2, 8], "wheat": [4, 8]})
    >>> scale_efficiency(farms, ["land"], ["wheat"])["scale"].round(2).tolist()
    [1.0, 0.5]
    """
    model = partial(radial, table, inputs, outputs, unit=unit, period=period)
    crs, vrs = (model(returns, orientation).scores for returns in ("crs", "vrs"))
    return pd.DataFrame({"crs": crs, "vrs": vrs, "scale": crs / vrs})
