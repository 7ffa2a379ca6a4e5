"""Self-checks that can tell a right answer without holding it.

book/_static/book.js applies the same rules to what is typed on the site.
"""

import hashlib
import math
import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from support.page.text import MARKDOWN, escape, show

MESSAGES = {
    "correct": "Correct.",
    "wrong": "Not yet.",
    "blank": "No answer yet.",
    "unread": "We cannot read that as an answer.",
    "rounded": "Right so far, but give more decimals.",
    "scaled": "Right, but for a factor of 100. A share of 0.25 is 25%, with the sign.",
}
NUMBER = re.compile(r"(-?[\d.,]*\d)(?:/([1-9]\d*))?(%|percent)?")


def fingerprint(answer: Any, digits: int = 2) -> str:
    """Return the key for a right answer: a number, a word, or a set of words.

    Letter case and the order of a set do not count, and numbers are rounded.

    >>> from support.page import fingerprint
    >>> fingerprint(["Low", "high"]) == fingerprint({"HIGH", "low"})
    True
    """
    return hashlib.sha256(_spelling(answer, digits).encode()).hexdigest()[:8]


def verdict(answer: Any, key: str, digits: int = 2, options: Sequence[str] = ()) -> str:
    """Return which of the `MESSAGES` an answer deserves.

    >>> [verdict(x, fingerprint(2 / 3)) for x in ("67%", 0.7, 67, 0.6, None)]
    ['correct', 'rounded', 'scaled', 'wrong', 'blank']
    """
    if answer is None or answer is ... or not str(answer).strip():
        return "blank"
    if _has_key(answer, key, digits):
        return "correct"
    if options or _is_set(answer):
        return _judge_choice(answer, key, options)
    readings = [float(answer)] if isinstance(answer, Real) else numbers(str(answer))
    if any(_has_key(x, key, digits) for x in readings):
        return "correct"
    if any(_has_key(x, key, digits) for y in readings for x in _unrounded(y, digits)):
        return "rounded"
    if any(_has_key(x, key, digits) for y in readings for x in (y * 100, y / 100)):
        return "scaled"
    return "wrong" if readings else "unread"


def numbers(text: str) -> list[float]:
    """Return what the first number in a text may mean, with either decimal mark.

    >>> numbers("$11,600"), numbers("1/4 ha"), numbers("25 %")
    ([11600.0, 11.6], [0.25, 0.25], [25.0, 0.25, 25.0, 0.25])
    """
    found = NUMBER.search(re.sub(r"[\s'’$€£]", "", text.lower().replace("−", "-")))
    if not found:
        return []
    written, divisor, per_cent = found.groups()
    readings = []
    for thousands, point in ",.", ".,":
        grouped = rf"[1-9]\d{{0,2}}([{thousands}]\d{{3}})+"
        if re.fullmatch(rf"-?(\d*|{grouped})([{point}]\d+)?", written):
            plain = written.replace(thousands, "").replace(point, ".")
            value = float(plain) / int(divisor or 1)
            readings += [value, value / 100] if per_cent else [value]
    return readings


def check(
    answer: Any, *, key: str, hint: str, digits: int = 2, options: Sequence[str] = ()
) -> None:
    """Say whether `answer` has the fingerprint `key`, and if not, give the hint.

    An answer is a number, or else one or several of the `options`.
    """
    outcome = verdict(answer, key, digits, options)
    advice = f" Hint: {hint}" if outcome in ("wrong", "blank") else ""
    unchosen = options and outcome in ("unread", "blank")
    choose = f" Choose from: {'; '.join(options)}." if unchosen else ""
    show(
        f'<p class="eb-check eb-{outcome}"><strong>{MESSAGES[outcome]}</strong>'
        f"{escape(choose)}{MARKDOWN.renderInline(advice)}</p>",
        MESSAGES[outcome] + choose + advice,
        check=outcome,
        # What the site needs to check its readers' answers, once this one is right.
        exercise={
            "accepted": _spelling(answer, digits),
            "options": list(options),
            "several": _is_set(answer),
            "digits": digits,
            "hint": hint,
        },
    )


def _judge_choice(answer: Any, key: str, options: Sequence[str]) -> str:
    known = [option.casefold() for option in options]
    text = _spelling(answer, 0).rstrip(".")
    chosen = [text] if text in known else re.split(r"\s*[,;]\s*(?:and )?| and ", text)
    if fingerprint(chosen) == key:
        return "correct"
    return "unread" if known and not set(chosen) <= set(known) else "wrong"


def _has_key(answer: Any, key: str, digits: int) -> bool:
    # A value on a rounding boundary, such as 0.125, may be rounded either way.
    nudge = 10.0**-digits / 20
    near = [answer - nudge, answer + nudge] if isinstance(answer, Real) else []
    return any(fingerprint(x, digits) == key for x in [answer, *near])


def _unrounded(value: float, digits: int) -> list[float]:
    """Return the answers that would give `value`, if rounded to too few decimals."""
    fewest = 0 if abs(value) >= 10 else 1  # or else 0 would be near every small share
    for decimals in range(fewest, digits):
        if math.isclose(round(value, decimals), value):
            reach = 10 ** (digits - decimals) // 2
            return [value + step / 10**digits for step in range(-reach, reach + 1)]
    return []


def _is_set(answer: Any) -> bool:
    return np.iterable(answer) and not isinstance(answer, str)


def _spelling(answer: Any, digits: int) -> str:
    if isinstance(answer, Real):
        return f"{float(answer):z.{digits}f}"
    if _is_set(answer):
        return ",".join(sorted(_spelling(item, digits) for item in answer))
    return str(answer).strip().casefold()
