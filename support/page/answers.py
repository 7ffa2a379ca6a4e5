"""Self-checks that can tell a right answer without holding it."""

import hashlib
import math
from numbers import Real
from typing import Any

import numpy as np

from support.page.text import MARKDOWN, show

MESSAGES = {
    "correct": "Correct.",
    "wrong": "Not yet.",
    "blank": "No answer yet.",
}


def fingerprint(answer: Any, digits: int = 2) -> str:
    """Return the key for a right answer: a number, a word, or a set of words.

    Letter case and the order of a set do not count, and numbers are rounded.

    >>> fingerprint(["Low", "high"]) == fingerprint({"HIGH", "low"})
    True
    """
    return hashlib.sha256(_spelling(answer, digits).encode()).hexdigest()[:8]


def verdict(answer: Any, key: str, digits: int = 2) -> str:
    """Return ``"correct"``, ``"wrong"`` or ``"blank"``.

    >>> [verdict(x, fingerprint(2 / 3)) for x in (0.67, 0.6667, 0.6, None)]
    ['correct', 'correct', 'wrong', 'blank']
    """
    if answer is None or answer is ...:
        return "blank"
    return "correct" if _accepted(answer, key, digits) else "wrong"


def check(answer: Any, *, key: str, hint: str, digits: int = 2) -> None:
    """Say whether `answer` has the fingerprint `key`, and if not, give the hint."""
    outcome = verdict(answer, key, digits)
    advice = "" if outcome == "correct" else f" Hint: {hint}"
    show(
        f'<p class="eb-check eb-{outcome}"><strong>{MESSAGES[outcome]}</strong>'
        f"{MARKDOWN.renderInline(advice)}</p>",
        MESSAGES[outcome] + advice,
        check=outcome,
        # What the site needs to check its readers' answers, once this one is right.
        exercise={
            "kind": _kind(answer),
            "accepted": _accepted(answer, key, digits),
            "digits": digits,
            "hint": hint,
        },
    )


def _accepted(answer: Any, key: str, digits: int) -> list[str]:
    """Return the spellings of `answer` that have the fingerprint `key`."""
    readings = [answer]
    if isinstance(answer, Real):
        # A value on a rounding boundary, such as 0.125, may be rounded either way.
        nudge = 10.0**-digits / 20
        readings += [answer - nudge, answer + nudge]
    return [_spelling(x, digits) for x in readings if fingerprint(x, digits) == key]


def _kind(answer: Any) -> str:
    if isinstance(answer, Real) and math.isfinite(answer):
        return "number"
    return "set" if np.iterable(answer) and not isinstance(answer, str) else "word"


def _spelling(answer: Any, digits: int) -> str:
    if _kind(answer) == "number":
        return f"{float(answer):z.{digits}f}"
    if _kind(answer) == "set":
        return ",".join(sorted(_spelling(item, digits) for item in answer))
    return str(answer).strip().casefold()
