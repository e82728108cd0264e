"""Count, for every pair of rows, the places in which they differ."""

import numpy as np
from joblib import Parallel, cpu_count, delayed

_BLOCK_BYTES = 2**19  # A block and its temporaries should fit in a core's own cache.
_WORDS_WORTH_THREADS = 10**7
_OBJECTS_PER_PRODUCT = 4096


def count_differences(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Compare each row of codes in `first` with each in `second`, 64 objects at a time."""
    symmetric = first is second
    n_planes = max(1, int(max(first.max(), second.max())).bit_length())
    left = _bit_planes(first, n_planes)
    right = left if symmetric else _bit_planes(second, n_planes)
    counts = np.empty((len(first), len(second)))
    height = max(1, _BLOCK_BYTES // right[:, 0].nbytes)

    def fill(start: int) -> None:
        columns = slice(start, start + height)
        block = right[:, columns]
        differs = np.empty(block.shape, np.uint64)
        for row in range(min(start + height, len(first)) if symmetric else len(first)):
            np.bitwise_xor(block, left[:, row, None], out=differs)
            anywhere = np.bitwise_or.reduce(differs) if n_planes > 1 else differs[0]
            counts[row, columns] = np.bitwise_count(anywhere).sum(axis=1, dtype=np.uint32)
        if symmetric:
            counts[columns, :start] = counts[:start, columns].T

    starts = range(0, len(second), height)
    if len(first) * right.size < _WORDS_WORTH_THREADS:
        for start in starts:
            fill(start)
    else:
        Parallel(cpu_count(), backend="threading")(delayed(fill)(s) for s in reversed(starts))
    return counts


def _bit_planes(codes: np.ndarray, n_planes: int) -> np.ndarray:
    """Pack bit b of every code into plane b: (n_planes, n_rows, n_words)."""
    n_rows, n_objects = codes.shape
    planes = np.zeros((n_planes, n_rows, 8 * -(-n_objects // 64)), np.uint8)
    height = max(1, _BLOCK_BYTES // codes[0].nbytes)
    for start in range(0, n_rows, height):
        rows = slice(start, start + height)
        for bit in range(min(n_planes, 8 * codes.itemsize)):
            packed = np.packbits(codes[rows] & (1 << bit) != 0, axis=1)
            planes[bit, rows, : packed.shape[1]] = packed
    return planes.view(np.uint64)


def count_both(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Count the places in which a row of `first` and a row of `second` are both true."""
    counts = np.zeros((len(first), len(second)))
    for start in range(0, first.shape[1], _OBJECTS_PER_PRODUCT):
        block = slice(start, start + _OBJECTS_PER_PRODUCT)
        counts += first[:, block].astype(np.float32) @ second[:, block].astype(np.float32).T
    return counts
