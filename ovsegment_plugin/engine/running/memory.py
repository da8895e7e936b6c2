"""Has the C library keep freed memory for the next array."""

import ctypes
import platform

# By their numbers in glibc's malloc.h: M_TRIM_THRESHOLD, M_TOP_PAD, M_MMAP_THRESHOLD, M_ARENA_MAX.
_SETTINGS = {-1: 2**28, -2: 2**26, -3: 2**25, -8: 1}


def keep_freed_memory() -> None:
    """glibc hands large arrays back at once, and faulting them in again is a fifth of a run."""
    if platform.system() == "Linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for setting, value in _SETTINGS.items():
            mallopt(setting, value)
