"""Temporary settings of the numerical libraries."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

import numpy as np
import sklearn  # noqa: F401  The controller sees only the libraries that are already loaded.
from threadpoolctl import ThreadpoolController


@contextmanager
def unbuffered() -> Iterator[None]:
    """Keep NumPy from copying a broadcast row into its buffer, which costs more than it saves."""
    before = np.setbufsize(256)
    try:
        yield
    finally:
        np.setbufsize(before)


def one_thread() -> AbstractContextManager:
    return _controller().limit(limits=1)


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
