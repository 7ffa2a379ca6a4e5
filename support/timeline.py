"""What periods mean, however they are spelt: their true order, and the time between."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from support.errors import InputError, listing

LANGUAGES = ["en", "de", "fr", "es", "pt", "it", "nl", "sv", "pl", "tr", "id"]
# The words for the parts of a year, by how many parts it has.
PARTS = {
    2: r"h|s|hy|hj|half|sem|semest(er|re)",
    4: r"q|t|k|qtr|quarter|quartal|trim(estre)?|季度?",
    12: r"m|month|月份?|",
    53: r"w|wk|kw|cw|week|周",
}
CLOCK = r"(?:[ t]\d\d?:\d\d.*)?"
YEAR_FIRST = re.compile(rf"\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?{CLOCK}", re.I)
YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}|\d\d)({CLOCK})", re.I)
ZONE = re.compile(r"(:[\d.]+) ?(?:z|utc|[+-]\d\d:?(?:\d\d)?)$", re.I)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
DAY_NAMED = re.compile(
    rf"(?:{DAY}[ /-]?{MONTH},?[ /-]?(?:\d\d){{1,2}}|{MONTH} {DAY},? \d{{4}}){CLOCK}",
    re.I,
)
SPAN = re.compile(r"(?<!\d)(\d{4}|\d\d) ?[-/–_] ?(\d{4}|\d\d)(?!\d)")

YEARS = range(1000, 3000)  # a number among these is taken for a year
LONGEST_SPAN = 30  # years, as in the climate normal 1961-90
SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60}
MEAN_MONTH = 365.25 / 12 * SECONDS["day"]
MONTH_SLACK = 0.2  # a monthly reading may be six days early or late
FULL_ENOUGH = 0.6  # a series with this share of its months is one of months
LONGEST_RUN = 10  # Jan-01 to Jan-31 are days: so long a run is not one of years
PIVOT = 50  # a two-digit year above this is of the 1900s

Times = tuple[np.ndarray, str]


class Timeline(NamedTuple):
    """The distinct periods in order, each with its time from the first, in `unit`."""

    times: pd.Series  #: Indexed by period.
    unit: str  #: Such as "year" or "month".


def timeline(periods: pd.Series) -> Timeline:
    """Put periods in their true order, and measure the time between them.

    The unit is "year", "half-year", "quarter", "month", "week", "day", "hour",
    "minute" or "second", or "period" where there is no calendar. An ordered
    Categorical keeps its order. Where the order cannot be known, raise InputError.

    >>> import pandas as pd
    >>> from support.timeline import timeline
    >>> times, unit = timeline(pd.Series(["Feb-24", "Nov-23", "Dec-23"]))
    >>> times.to_dict(), unit
    ({'Nov-23': 0.0, 'Dec-23': 1.0, 'Feb-24': 3.0}, 'month')
    """
    periods = pd.Series(periods)
    distinct = pd.Index(periods.dropna().drop_duplicates().tolist())
    if isinstance(periods.dtype, pd.CategoricalDtype) and periods.cat.ordered:
        every = periods.cat.categories
        times, unit = np.arange(len(every), dtype=float), "period"
        with suppress(InputError):
            calendar = measure(every)
            if (np.diff(calendar[0]) > 0).all():
                times, unit = calendar
        times = times[every.get_indexer(distinct)]
    else:
        times, unit = measure(distinct)
    line = pd.Series(times, distinct, float).sort_values()
    if len(same := line.index[line.duplicated(keep=False)]):
        raise InputError(
            f"{same[0]!r} and {same[1]!r} are one period. Use one of them."
        )
    return Timeline(line - line.min(), unit)


def measure(periods: pd.Index) -> Times:
    """Return each period's time from some origin, and the unit of that time."""
    if periods.empty:
        return np.zeros(0), "period"
    if isinstance(periods, pd.PeriodIndex):
        periods = periods.to_timestamp()
    if isinstance(periods, pd.DatetimeIndex):
        return _between(periods)
    labels = [
        unicodedata.normalize("NFKC", str(x)).strip().casefold().removesuffix(".0")
        for x in periods
    ]
    if all(map(is_date, labels)):
        if (dates := read_dates(labels)).notna().all():
            return _between(dates)
    elif all(re.fullmatch(r"-?\d+([.,]\d+)?", x) for x in labels):
        if found := _numbers([label.replace(",", ".") for label in labels]):
            return found
    elif found := _words(labels):
        return found
    if len(periods) == 1:
        return np.zeros(1), "period"
    raise InputError(
        f"The order of the periods {listing(map(repr, periods), most=5)} cannot be "
        "known. Write them all like 2024, 2024-Q1, 2024-01 or 2024-01-31, or set "
        'reading to "order: [FIRST, SECOND, ...]", or to "order: file" if the file '
        "lists the earliest first. In Python, pass an ordered Categorical."
    )


def is_date(label: str) -> bool:
    """Say whether a label is written as a day, with its month and year."""
    return any(form.fullmatch(label) for form in (YEAR_FIRST, YEAR_LAST, DAY_NAMED))


def read_dates(labels: list[str], order: str | None = None) -> pd.DatetimeIndex:
    """Return the dates, with a blank for each label that is none."""
    pairs = {x: (int(m[1]), int(m[2])) for x in labels if (m := YEAR_LAST.fullmatch(x))}
    day_first = order == "day-first"
    if order is None:
        day_first = any(first > 12 for first, _ in pairs.values())
        month_first = any(second > 12 for _, second in pairs.values())
        unsure = [label for label, (first, second) in pairs.items() if first != second]
        if unsure and day_first == month_first:
            raise _unsure(unsure[0], "month-first")

    def spelt(label: str, order: str | None) -> str:
        text = re.sub("[年月]", "-", ZONE.sub(r"\1", label)).replace("日", "").upper()
        if not (found := YEAR_LAST.fullmatch(text)):
            return text if is_date(label) else ""
        first, second, last, clock = found.groups()
        if order == "year-first":
            first, second, last = second, last, first
        elif day_first:
            first, second = second, first
        # pandas would swap day and month to make an impossible date fit.
        return f"{first}/{second}/{last}{clock}" if int(first) <= 12 else ""

    def read(order: str | None) -> pd.DatetimeIndex:
        texts = [spelt(label, order) for label in labels]
        return pd.to_datetime(texts, format="mixed", errors="coerce")

    dates = read(order)
    # 23-12-01 and 24-01-01 are a month apart, if their years come first.
    if not order and all(re.fullmatch(r"\d\d\D\d\d\D\d\d", x) for x in labels):
        other = read("year-first")
        closer = other.notna().all() and np.ptp(other) < np.ptp(dates)
        if closer and (other.argsort() != dates.argsort()).any():
            raise _unsure(labels[0], "year-first")
    return dates


def _unsure(label: str, other: str) -> InputError:
    return InputError(
        f"{label!r} in a column of dates does not show which comes first: set reading "
        f'to "dates: day-first" or "dates: {other}".'
    )


def _between(dates: pd.DatetimeIndex) -> Times:
    # By the local clock a day is a day, and by the world's an hour is an hour.
    local = dates.tz_localize(None)
    dates = local if (local == local.normalize()).all() else dates
    seconds = (dates - dates.min()).total_seconds().to_numpy()
    # Months differ in length, so count them whole.
    months = seconds / MEAN_MONTH
    whole = months.round()
    monthly = (abs(months - whole) < MONTH_SLACK).all()
    if monthly and len(set(whole)) == len(set(seconds)):
        return _coarsest(whole, 12)
    step = np.diff(np.unique(seconds)).min(initial=np.inf)
    for unit, length in SECONDS.items():
        if (seconds % length == 0).all() if unit == "week" else step >= length:
            return seconds / length, unit
    return seconds, "second"


def _coarsest(counts: np.ndarray, per_year: int) -> Times:
    months = (counts - counts.min()) * (12 // per_year)
    for unit, length in {"year": 12, "half-year": 6, "quarter": 3}.items():
        if (months % length == 0).all():
            return months / length, unit
    return months.astype(float), "month"


def _in_years(years: list[str], parts: list[str], per_year: int) -> Times | None:
    """Measure periods that are each a numbered part of a year."""
    year, part = _full_years(years), np.array(parts, int)
    if part.min() < 1 or part.max() > per_year or year.min() < YEARS.start:
        return None
    if per_year < 53:
        return _coarsest(year * per_year + part, per_year)
    # Week 1 holds 4 January.
    starts = [(pd.Timestamp(y, 1, 4).toordinal() - 1) // 7 for y in year]
    return starts + part.astype(float), "week"


def _full_years(years: list[str]) -> np.ndarray:
    """Give two-digit years the centuries that bring them closest together."""
    year = np.array(years, int)
    if len(short := np.unique(year[year < 100])):
        first = short[np.diff(short, prepend=short[-1] - 100).argmax()]
        start = first + (1900 if first > PIVOT else 2000)
        year = np.where(year < 100, start + (year - first) % 100, year)
    return year


def _numbers(labels: list[str]) -> Times | None:
    """Measure years, counts, codes such as 202401, and months such as 2024.01."""
    values = np.array(labels, float)
    heads, _, tails = map(list, zip(*(x.partition(".") for x in labels), strict=True))
    in_years = all(int(value) in YEARS for value in values)
    if not any(tail.strip("0") for tail in tails):
        return (values, "year") if in_years else _codes(heads)
    if in_years:
        # 2023.25 is a quarter of a year on, and 2023.09 a month.
        fractions = {tail.rstrip("0") for tail in tails} <= {"", "25", "5", "75"}
        if fractions or any(len(x) > 2 or int(x or 0) > 12 for x in tails):
            return values, "year"
        # Beside 2023.09, 2023.1 is October. Otherwise it may be January, or a half.
        padded = any(x.startswith("0") for x in tails) or min(map(len, tails)) == 2
        months = [tail.ljust(2, "0") for tail in tails]
        return _in_years(heads, months, 12) if padded else None
    # A spreadsheet saves 10.2020 as 10.202.
    if all(re.fullmatch(r"(19|20)\d\d?|2", x) for x in tails) and set(tails) != {"2"}:
        return _in_years([x.ljust(4, "0") for x in tails], heads, 12)
    return (values, "period") if max(map(len, tails)) == 1 else None


def _codes(labels: list[str]) -> Times | None:
    """Measure whole numbers that are not plain years: counts, 99, 202401, 20240131."""
    values = np.array(labels, float)
    if not all(re.fullmatch(r"(1[89]|2[01])\d{3,}", label) for label in labels):
        # 98, 99, 00 are years that run through the end of a century.
        if values.min() < 0 or values.max() > 99 or not _wraps(values, 100):
            return values, "period"
        padded = all(len(label) == 2 for label in labels)
        return (_full_years(labels).astype(float), "year") if padded else None
    if (widths := set(map(len, labels))) == {8}:
        dates = pd.to_datetime(labels, format="%Y%m%d", errors="coerce")
        return _between(dates) if dates.notna().all() else None
    years, months = [x[:4] for x in labels], [x[4:] for x in labels]
    # 201112 may be 2011/12, and after 202304, 202401 may be the next quarter.
    spans = all(int(x[4:]) == int(x[2:4]) + 1 for x in labels)
    quarters = set(map(int, months)) == {1, 2, 3, 4} and len(set(years)) > 1
    return None if widths != {6} or spans or quarters else _in_years(years, months, 12)


def _wraps(numbers: np.ndarray, cycle: int) -> bool:
    """Say whether numbers look like a run through the end of a cycle: 11, 12, 1."""
    ordered = np.unique(numbers)
    gaps, round_the_end = np.sort(np.diff(ordered)), ordered[0] + cycle - ordered[-1]
    if len(ordered) == cycle:
        return len(set(np.sign(np.diff(numbers)))) > 1
    usual = gaps[-2] if len(gaps) > 1 else 1
    return len(gaps) > 0 and gaps[-1] > round_the_end <= usual + 1


def _words(labels: list[str]) -> Times | None:
    """Measure periods such as Q1 2024, 2023M01, Jan-24, FY21 or Wave 2."""
    # 2019/20 and 2015 [YR2015] each name one year.
    labels = [re.sub(r"\[yr\d{4}\]|(?<=\d)(st|nd|rd|th)\b", "", x) for x in labels]
    if _are_spans([SPAN.search(label) for label in labels]):
        labels = [SPAN.sub(r"fy\1", label) for label in labels]
    labels = _number_months(labels)
    numbers = [re.findall(r"\d+", label) for label in labels]
    shapes = {re.sub(r"[\W_]|年|第", "", re.sub(r"\d+", "0", x)) for x in labels}
    if {len(found) for found in numbers} == {1}:
        return _counted(labels, [found[0] for found in numbers], shapes)
    if {len(found) for found in numbers} != {2} or re.search(r"\d:\d\d$", labels[0]):
        return None
    words = {re.sub(r"0|fy|^y(ear)?", "", shape) for shape in shapes}
    for per_year, word in PARTS.items():
        if all(re.fullmatch(word, found) for found in words):
            return _part_and_year(labels, numbers, per_year)
    return None


def _are_spans(found: list[re.Match[str] | None]) -> bool:
    """Say whether pairs such as 1990-94 are spans of years, not years and months."""
    pairs = {(match[1], match[2]) for match in found if match}
    lengths = {(int(end) - int(start)) % 100 for start, end in pairs}
    if not all(found) or len(dict(pairs)) < len(pairs):
        return False
    if lengths == {1} or all(len(start + end) == 8 for start, end in pairs):
        return True
    months = all(1 <= int(end) <= 12 for _, end in pairs)
    short = all(len(start) == 4 for start, _ in pairs) and max(lengths) <= LONGEST_SPAN
    return short and (len(lengths) == 1 or not months)


def _counted(labels: list[str], digits: list[str], shapes: set[str]) -> Times | None:
    """Measure labels that each hold one number."""
    values = np.array(digits, float)
    if all(int(x) in YEARS for x in digits):
        return (values, "year") if len(shapes) == 1 or "0" in shapes else None
    if len(shapes) > 1 or any(re.search(r"(^| )-\d|ago", x) for x in labels):
        return None
    word = shapes.pop().replace("0", "")
    if word in ("fy", "") and set(map(len, digits)) == {2}:
        return _full_years(digits).astype(float), "year"
    for unit, cycle in {"quarter": 4, "month": 12, "week": 53}.items():
        if re.fullmatch(PARTS[cycle], word) and values.max() <= cycle:
            if _wraps(values, cycle):
                return None
            return values, unit if word in (unit, "q", "月") else "period"
    return values, word if word in ("year", "month", "week", "day") else "period"


def _part_and_year(
    labels: list[str], numbers: list[list[str]], per_year: int
) -> Times | None:
    """Measure labels that hold a year and a part of it, in either order."""
    pairs = [sorted(pair, key=len) for pair in numbers]
    parts, years = map(list, zip(*pairs, strict=True))
    if not set(map(len, years)) <= {2, 4}:
        return None
    found = _in_years(years, parts, per_year)
    bare = not re.search(r"[^\W\d]", "".join(labels))
    if bare and len(set(years)) > 1 and set(parts) in (set("12"), set("1234")):
        return None  # 2023-2 may be a month, a quarter or a half
    if per_year < 12 or min(map(len, years)) == 4:
        return found
    # 11/12 and 23-Nov may be either way round.
    short = [label for label in labels if not re.search(r"\d{4}", label)]
    part_first = re.compile(rf" ?(?:{PARTS[per_year].strip('|')}) ?\d")
    if not found or not all(map(part_first.match, short)):
        return None
    # Jan-24 may be a day, unless the years form a run.
    run = np.ptp(_full_years(years)) < min(len(set(years)), LONGEST_RUN)
    return found if run or len(set(found[0])) > FULL_ENOUGH * np.ptp(found[0]) else None


def _number_months(labels: list[str]) -> list[str]:
    """Write "jan" as "month01", if in one language each word begins just one month."""
    from babel.dates import get_month_names

    word = re.compile(r"[^\W\d_]{3,}")
    words = {found for label in labels for found in word.findall(label)}
    for language in LANGUAGES if words else []:
        fits = {
            (found, number)
            for width in ("wide", "abbreviated")
            for number, name in get_month_names(width, "stand-alone", language).items()
            for found in filter(name.lower().startswith, words)
        }
        if len(fits) == len(months := dict(fits)) == len(words):
            break
    else:
        return labels
    return [word.sub(lambda m: f" month{months[m[0]]:02} ", x) for x in labels]
