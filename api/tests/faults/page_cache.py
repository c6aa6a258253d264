"""The pages of a file or device that Linux has yet to write back."""

import ctypes
import os
from pathlib import Path

LIBC = ctypes.CDLL(None)
CACHESTAT = 451
# SYNC_FILE_RANGE_WAIT_BEFORE, _WRITE and _WAIT_AFTER
WRITE_AND_WAIT = 7
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")


def count_dirty(file: int, start: int, length: int) -> int:
    span, figures = (ctypes.c_uint64 * 2)(start, length), (ctypes.c_uint64 * 5)()
    assert LIBC.syscall(CACHESTAT, file, span, figures, 0) == 0, "counting dirty pages needs Linux 6.5"
    return int(figures[1])


def dirty_pages(path: Path) -> list[int]:
    """Where each starts."""
    with path.open("rb") as file:

        def within(start: int, length: int) -> list[int]:
            if not count_dirty(file.fileno(), start, length):
                return []
            half = length // 2
            return [start] if length == PAGE_BYTES else within(start, half) + within(start + half, half)

        return within(0, 1 << 40)


def write_back(path: Path, pages: list[int]) -> None:
    """Linux may do this at any time. It writes whole runs of pages, so some neighbours may go too."""
    with path.open("rb") as file:
        for start in pages:
            LIBC.sync_file_range(file.fileno(), ctypes.c_int64(start), ctypes.c_int64(PAGE_BYTES), WRITE_AND_WAIT)
