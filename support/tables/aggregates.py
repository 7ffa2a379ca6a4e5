"""Know by name the regions and groups that public files list among their countries.

Arithmetic cannot find them: their members lie scattered, and some are not in the file.
The names are those of the World Bank, Our World in Data, FAOSTAT and Eurostat.
"""

import re
from string import digits
from typing import Any

import pandas as pd

from support.tables.totals import LABEL

PLACE = (
    r"((north|south|east|west|central|middle|latin|sub-saharan)(ern)?[ -])*"
    r"(africa|asia|europe|americas?|oceania|caribbean|middle east)"
)
NAME = re.compile(
    rf"(?!south africa$)(other )?{PLACE}((,| and| &) .*| \w+ern and .*)?"
    r"|(low|lower|upper|middle|high|[ &-])+income( countries| economies)?"
    r"|world|(non-)?oecd( members| total| countries)?|g7|g20|opec|arab world"
    r"|euro ?(area|zone)\b.*|european union\b.*|e[ua][ -]?[12]\d(_\d{4})?|efta"
    r"|(ida|ibrd) (only|total|blend|& ibrd total)|.*(demographic dividend|small states)"
    r"|(least developed|heavily indebted|fragile and conflict|small island dev).*"
    r"|.*(developing|food.deficit) countries|not classified"
    r"|melanesia|polynesia|australia and new zealand"
    r"|international (transport|aviation|shipping)",
    re.IGNORECASE,
)
WORLD_BANK_CODE = re.compile(
    "AFE|AFW|ARB|CEB|CSS|EAP|EAR|EAS|ECA|ECS|EMU|EUU|FCS|HIC|HPC|IBD|IBT|IDA|IDB|IDX"
    "|INX|LAC|LCN|LDC|LIC|LMC|LMY|LTE|MEA|MIC|MNA|NAC|OED|OSS|PRE|PSS|PST|SAS|SSA|SSF"
    "|SST|TEA|TEC|TLA|TMN|TSA|TSS|UMC|WLD"
)
REST = re.compile(r"others?$|rest of", re.IGNORECASE)
# In FAOSTAT's files, which the second name gives away, the first is a group.
BESIDE = {"China": "China, mainland", "Micronesia": "Melanesia"}


def find_aggregates(units: pd.Series | None, first: pd.Series | None) -> dict[Any, str]:
    """Return the names, by row, of the aggregates that stand among other units.

    The file's `first` column may name the units too, but may as well be their region.
    """
    found = {} if units is None else _among(units, 1)
    if first is not None and (units is None or first.nunique() >= units.nunique()):
        return _among(first, 0.5) | found
    return found


def _among(cells: pd.Series, largest_share: float) -> dict[Any, str]:
    labels = set(cells.unique()) - {""}
    found = {x for x in labels if NAME.fullmatch(x.partition("(")[0].strip())}
    found |= {group for group, sign in BESIDE.items() if {group, sign} <= labels}
    # One code alone may be anything: SAS is also an airline.
    if len(codes := set(filter(WORLD_BANK_CODE.fullmatch, labels))) > 1:
        found |= codes
    others = {x for x in labels - found if not (LABEL.search(x) or REST.match(x))}
    # Beside G6 and G8, G7 is a site.
    series = {x.rstrip(digits) for x in others if x[-1].isdigit()}
    found = {x for x in found if x.rstrip(digits) not in series}
    among = len(found) < largest_share * len(found | others)
    return cells[cells.isin(found)].to_dict() if found and among else {}
