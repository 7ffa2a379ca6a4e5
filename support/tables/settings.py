"""Settings as people type them, and those that settle how a file is read."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

import yaml

from support.errors import InputError, one_of, suggestion

RECIPES = 'see the page "Prepare your data" in the book'
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|"}
FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
PLAIN_SIGNS = FULL_WIDTH | str.maketrans("−–’\xa0\u202f\u2009￥", "--'   ¥")


def as_list(value: Any) -> list[str]:
    """Return the names in a list, in a YAML list, or between commas.

    >>> from support.tables import as_list
    >>> as_list("labour, capital"), as_list('[no, "GDP, real"]'), as_list(None)
    (['labour', 'capital'], ['no', 'GDP, real'], [])
    """
    if value is None:
        return []
    if isinstance(value, str) and re.fullmatch(r"\s*\[.*\]\s*", value):
        value = _yaml(value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        value = str(value).split(",")
    return [name for item in value if (name := str(item).strip())]


def as_flag(value: Any) -> bool:
    """Return the truth value of a setting that may have arrived as text.

    >>> from support.tables import as_flag
    >>> as_flag("false"), as_flag("Yes"), as_flag(True)
    (False, True, True)
    """
    yes, no = ["true", "yes", "on", "1"], ["false", "no", "off", "0"]
    return one_of("A yes-or-no setting", value, yes + no) in yes


@dataclass(frozen=True)
class Reading:
    """What settles an ambiguous file. An error names the setting when one is needed.

    Attributes
    ----------
    decimal : "point" or "comma"
        The decimal mark of numbers that are stored as text.
    separator : "comma", "semicolon", "tab" or "bar"
        What parts the cells of a text file.
    encoding : str
        A text file's encoding, such as "gbk" or "cp1250".
    header_row : int
        The row that holds the column names, counting from 1.
    dates : "day-first", "month-first" or "year-first"
        How to read 01/02/2024.
    totals : "drop" or "keep"
        What to do with rows that look like totals, or like regions among countries.
    case : "ignore" or "keep"
        Whether "Oslo" and "OSLO" are one label, as they are by default.
    missing : list of str
        More spellings of a missing value, such as -999.
    text : list of str
        Columns that hold categories, although they look like numbers.
    measured : list of str
        Columns that hold measurements, although they look like ids or codes.
    hidden : "drop" or "keep"
        What to do with rows that a workbook hides or filters out.
    order : list of str, or "file"
        The periods from first to last, where their names do not show it. With
        "file", they run in the order in which the file first names them.
    across : str
        Periods run across the top, and this column names each row's variable.
    long : list of two str
        There is a row for each value. The first of these columns names its variable,
        and the second gives its amount.
    """

    decimal: Literal["point", "comma", None] = None
    separator: Literal["tab", "semicolon", "comma", "bar", None] = None
    encoding: str | None = None
    header_row: int | None = None
    dates: Literal["day-first", "month-first", "year-first", None] = None
    totals: Literal["drop", "keep", None] = None
    case: Literal["ignore", "keep"] = "ignore"
    missing: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    measured: tuple[str, ...] = ()
    hidden: Literal["drop", "keep", None] = None
    order: tuple[str, ...] = ()
    across: str | None = None
    long: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.long and (len(self.long) != 2 or self.across):
            raise InputError("Write long like [NAMES, VALUES], and without across.")


def as_reading(given: str | Mapping[str, Any] | None, **more: Any) -> Reading:
    """Check settings given as a mapping, or as text like ``"decimal: comma"``."""
    if isinstance(given, str):
        spaced = re.sub(r"(\w)\s*[:=]\s*", r"\1: ", given.strip().strip("{}"))
        given = _yaml(f"{{{spaced}}}")
    if not isinstance(given, Mapping | None):
        raise InputError(f"reading should be like 'decimal: comma', not {given!r}.")
    settings = {**(given or {}), **more}
    return Reading(**{n: _checked(n, x) for n, x in settings.items() if x is not None})


def _checked(name: str, value: Any) -> Any:
    if name not in (known := Reading.__annotations__):
        hint = suggestion(name, known)
        raise InputError(f"There is no reading setting {name!r}. {hint}")
    if (kind := get_origin(known[name])) is Literal:
        return one_of(name, value, list(filter(None, get_args(known[name]))))
    if name != "header_row":
        return tuple(as_list(value)) if kind is tuple else str(value)
    if not re.fullmatch(r"[1-9]\d*", str(value)):
        raise InputError(f"header_row is a row's number, not {value!r}.")
    return int(value)


def name_key(name: str) -> str:
    """Reduce a column's name, so that "Coal CO₂" and "coal_co2" are the same."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def label_key(label: str, reading: Reading) -> str:
    """Reduce a label, so that its spellings in other letter case are the same."""
    key = tidy(label).translate(PLAIN_SIGNS).rstrip(".")
    return key if reading.case == "keep" else key.casefold()


def tidy(label: str) -> str:
    """Write a label's spaces and accents in one way."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def remedy(*settings: str) -> str:
    """Say how to give a reading setting, in the words that every message uses."""
    return "set reading to " + " or ".join(f'"{setting}"' for setting in settings)


def _yaml(text: str) -> Any:
    try:
        # The base loader keeps names such as NO and 007 as they were typed.
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError:
        raise InputError(
            f"Cannot read {text!r}. Put quotes round any name in it that holds a "
            "comma, colon or bracket."
        ) from None
