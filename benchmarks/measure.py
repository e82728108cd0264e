"""Time and memory of one piece of work."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

_RUNS, _SECONDS_FOR_RERUNS = 5, 8


@dataclass(frozen=True)
class Measurement:
    answer: Any
    seconds: float
    megabytes: float


def measure(work: Callable[[], Any], traced: Callable[[], Any] | None = None) -> Measurement:
    """Take the best of up to five runs, then the peak allocation of a separate, traced run."""
    times: list[float] = []
    while len(times) < _RUNS and sum(times) < _SECONDS_FOR_RERUNS:
        answer = None  # The last answer would count against this run's memory.
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    tracemalloc.start()
    (traced or work)()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Measurement(answer, min(times), peak / 1e6)
