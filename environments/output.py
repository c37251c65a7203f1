"""Fits a tool's answer into a number of characters, and says what was left out."""

import re
from collections.abc import Iterable

# What a closing remark may take.
REMARK = 160
_ERROR = re.compile(r"error: |Error: |undefined reference|multiple definition")
_LINES_BEFORE_ERROR = 3


def fitting(lines: Iterable[str], most: int) -> list[str]:
    """The first lines that leave room for a remark. There is at least one, cut if need be."""
    kept, room = list[str](), most - REMARK
    for line in lines:
        if (room := room - len(line) - 1) < 0:
            return kept or [shortened(line, most - REMARK)]
        kept.append(line)
    return kept


def shortened(line: str, most: int) -> str:
    return line if len(line) <= most else f"{line[: most - 6]} [...]"


def cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    kept = fitting(lines := text.removesuffix("\n").split("\n"), most)
    return "\n".join(
        [*kept, f"[Cut at {most:,} characters: {len(lines) - len(kept):,} more lines.]"]
    )


def cut_log(log: str, most: int) -> str:
    """The first error is kept, however much was printed before it."""
    if len(log) <= most:
        return log
    lines = [shortened(line, most // 8) for line in log.split("\n")]
    first = next((at for at, line in enumerate(lines) if _ERROR.search(line)), 0)
    if sum(len(line) + 1 for line in lines[:first]) > most // 2:
        start = first - _LINES_BEFORE_ERROR
        lines[:start] = [f"[{start:,} earlier lines are left out.]"]
    return cut("\n".join(lines), most)
