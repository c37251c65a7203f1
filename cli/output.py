"""What the commands print: results on stdout, all else on stderr."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from tqdm import tqdm

from ..schemas import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def wants_colour() -> bool:
    return not os.getenv("NO_COLOR") and (sys.stdout.isatty() or bool(os.getenv("FORCE_COLOR")))


def size_of(count: float) -> str:
    return str(tqdm.format_sizeof(count, "B"))


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[..., None]]:
    """Gives `advance(done, total, note="")`. The bar appears at the first call."""
    bar: tqdm[NoReturn] | None = None

    def advance(done: int, total: int, note: str = "") -> None:
        nonlocal bar
        if bar is None:
            pause = 0.1 if sys.stderr.isatty() else 10
            started = tqdm(
                total=total, initial=done, unit=unit, smoothing=0, mininterval=pause, miniters=0
            )
            bar = stack.enter_context(started)
        bar.set_postfix_str(note, refresh=False)
        bar.update(done - bar.n)

    with ExitStack() as stack:
        yield advance
