"""One pool of compilers for all the threads of a trainer, and a new one after it forks."""

import functools
import os
import threading
from collections.abc import Callable, Hashable
from typing import TypeVar

Made = TypeVar("Made")


def once_per_process(make: Callable[..., Made]) -> Callable[..., Made]:
    """As `lru_cache`, which would call `make` in each thread that asks before the first returns."""
    cached = functools.lru_cache(maxsize=8)(lambda process, *arguments: make(*arguments))
    locks: dict[int, threading.Lock] = {}

    def shared(*arguments: Hashable) -> Made:
        with locks.setdefault(process := os.getpid(), threading.Lock()):
            return cached(process, *arguments)

    return shared
