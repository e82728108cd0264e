"""Keep linear algebra on one thread."""

from contextlib import AbstractContextManager
from functools import cache

import sklearn  # noqa: F401  The controller sees only the libraries that are already loaded.
from threadpoolctl import ThreadpoolController


def one_thread() -> AbstractContextManager:
    return _controller().limit(limits=1)


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
