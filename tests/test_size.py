"""The packages stay small enough to read."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def lines_of_code(source):
    """Count the lines that are not blanks, comments or docstrings."""
    prose = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            prose.update(range(node.lineno, node.end_lineno + 1))
    lines = enumerate(map(str.strip, source.splitlines()), 1)
    return sum(n not in prose and line[:1] not in ("", "#") for n, line in lines)


def size(folder):
    files = (ROOT / folder).rglob("*.py")
    return sum(lines_of_code(file.read_text("utf-8")) for file in files)


def test_only_code_is_counted():
    assert lines_of_code('"""Two\nlines."""\n\n# why\nx = [\n    1,  # one\n]\n') == 3


@pytest.mark.parametrize(
    ("folders", "without", "most"),
    [
        (["support"], ["support/tables"], 7_300),
        (["support"], [], 9_000),
        (["support", "envirobook"], [], 14_500),
    ],
)
def test_the_code_is_within_its_cap(folders, without, most):
    assert sum(map(size, folders)) - sum(map(size, without)) <= most
