"""What every suite uses: a row of results, a stopwatch and a memory gauge."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Row:
    """One measurement, with the target it has to meet, if any.

    `value` is a ratio (unit "×"), a size ("MB") or a time ("s"). `detail` gives the
    timings behind it. Rows that share a `curve` are drawn against `size` in the
    growth plot.
    """

    what: str
    value: float
    unit: str = "×"
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""
    curve: str = ""
    size: int = 0

    @property
    def measured(self) -> str:
        digits = ",.0f" if self.value >= 100 else ".3g"
        return f"{self.value:{digits}}{self._suffix}"

    @property
    def verdict(self) -> str:
        """The target and whether it is met, or nothing for a row without one."""
        if self.at_least is not None:
            met, target = self.value >= self.at_least, f"≥\xa0{self.at_least:,g}"
        elif self.at_most is not None:
            met, target = self.value <= self.at_most, f"≤\xa0{self.at_most:,g}"
        else:
            return ""
        return f"{'met' if met else 'MISSED'} ({target}{self._suffix})"

    @property
    def _suffix(self) -> str:
        return self.unit if self.unit == "×" else f" {self.unit}"


def timed(work: Callable[[], Answer], repeats: int = 1) -> tuple[float, Answer]:
    """Return the fastest of `repeats` wall times in seconds, and the answer."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - start)
    return min(times), answer


class Cost(NamedTuple):
    """What a command took. `megabytes` is the peak of its largest process."""

    seconds: float
    megabytes: float
    errors: str


def cost(command: list[Any], cwd: Path | None = None, status: int = 0) -> Cost:
    """Run a command, which must end with `status`. Needs Linux or macOS."""
    # On Linux, a child's peak starts from its parent's; a grandchild's is clean.
    gauge = (
        "import resource, subprocess, sys, time;"
        "start = time.perf_counter();"
        "done = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss;"
        "print(time.perf_counter() - start, peak, done.returncode)"
    )
    words = [sys.executable, "-c", gauge, *map(str, command)]
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, check=True)
    seconds, peak, code = map(float, done.stdout.split())
    assert code == status, done.stderr
    bytes_each = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, peak * bytes_each / 1e6, done.stderr)


def peak_megabytes(code: str) -> float:
    """Run Python code in a new process and return its peak memory, imports included."""
    return cost([sys.executable, "-c", code]).megabytes


def report(rows: Iterable[Row]) -> None:
    """Print a suite's rows, one JSON object a line. A suite's `__main__` calls this."""
    for row in rows:
        print(json.dumps(asdict(row), default=float), flush=True)
