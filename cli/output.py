"""What the commands print: results on stdout, all else on stderr."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NoReturn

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
            bar = stack.enter_context(tqdm(total=total, initial=done, unit=unit, **_pace()))
        bar.set_postfix_str(note, refresh=False)
        bar.update(done - bar.n)

    with ExitStack() as stack:
        yield advance


@contextmanager
def step_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Gives `advance(step, done, total)`. A step that takes over a second gets a bar of its own."""
    bars: dict[str, tqdm[NoReturn]] = {}

    def advance(step: str, done: int, total: int) -> None:
        if step not in bars:
            shape = "{l_bar}{bar}| [{elapsed}<{remaining}]"
            started = tqdm(desc=step, total=total, bar_format=shape, delay=1, **_pace())
            bars[step] = stack.enter_context(started)
        bars[step].update(done - bars[step].n)
        if done == total:
            bars[step].close()

    with ExitStack() as stack:
        yield advance


def _pace() -> dict[str, Any]:
    return {"smoothing": 0, "mininterval": 0.1 if sys.stderr.isatty() else 10, "miniters": 0}


def table(rows: Sequence[Sequence[object]]) -> str:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
        for name, *rest in cells
    )
