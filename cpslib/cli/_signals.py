"""What happens when the command is told to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_STOPS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)
]


@contextmanager
def handling(handler: Any) -> Iterator[None]:
    """Give Ctrl-C, `kill` and a closed terminal to `handler`, unless they are being ignored."""
    previous = {}
    if threading.current_thread() is threading.main_thread():
        heeded = [stop for stop in _STOPS if signal.getsignal(stop) not in (signal.SIG_IGN, None)]
        previous = {stop: signal.signal(stop, handler) for stop in heeded}
    try:
        yield
    finally:
        for stop, earlier in previous.items():
            signal.signal(stop, earlier)
