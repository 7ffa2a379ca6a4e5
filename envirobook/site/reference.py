"""Tidy what autodoc writes for the Python reference."""

import re
from typing import Any

from sphinx.application import Sphinx


def setup(app: Sphinx) -> None:
    """Connect to autodoc's events, after napoleon."""
    app.connect("autodoc-skip-member", _skip_routing)
    app.connect("autodoc-process-docstring", _tidy, priority=600)


def _skip_routing(app: Sphinx, kind: str, name: str, *rest: Any) -> bool | None:
    """Leave out the methods that scikit-learn adds, which link to its own manual."""
    return True if name.startswith("set_") and name.endswith("_request") else None


def _tidy(
    app: Sphinx, kind: str, name: str, thing: Any, options: Any, lines: list[str]
) -> None:
    """Leave out a module's docstring, and give fitted attributes their ending."""
    if kind == "module":  # the page introduces it
        lines.clear()
    for at, line in enumerate(lines):
        if field := re.match(r":(ivar|vartype) [^:]+", line):
            # reStructuredText would read `h_` as a link named h.
            lines[at] = re.sub(r"_\b", r"\\_", field[0]) + line[field.end() :]
