"""The rows of a JSON file that does not have one to a line. ijson streams it."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import IO, Any

from ijson import JSONError, ObjectBuilder, sendable_list

# The C backend refuses lone surrogates and large integers, which `json.dump` writes.
from ijson.backends.python import basic_parse_coro

from ..schemas import RepairforgeError
from .budget import SLIGHT, Budget

_BLOCK, _DEEPEST = 1 << 16, 200
_STRING_OR_EXTENSION = re.compile(
    r'"(?:[^"\\]++|\\.)*+(?P<closed>")?|(?P<number>NaN|-?Infinity)|,(?=\s*\])', re.DOTALL
)


class NotJsonError(RepairforgeError):
    """The file as a whole, or all of it from some point on, cannot be read as JSON."""


def document_rows(
    head: str, text: IO[str], budget: Budget, file: str, longest: int
) -> Iterator[object]:
    """The items of top-level arrays, and other top-level values. `head` has been read of `text`."""
    builder, depth, number, size = ObjectBuilder(), 0, 1, 0
    try:
        for block_size, events in _events(_blocks(head, text, longest)):
            budget.spend_records(SLIGHT * len(events))
            for event, value in events:
                if depth or not event.endswith("array"):
                    builder.event(event, value)
                    depth += event.startswith("start") - event.startswith("end")
                    if depth > _DEEPEST:
                        raise JSONError(f"it is nested over {_DEEPEST} deep")
                    if not depth:
                        yield builder.value
                        builder, number, size = ObjectBuilder(), number + 1, -block_size
            _require_within(longest, size := size + block_size)
    except JSONError as error:
        cause = str(error).replace("Incomplete JSON content", "the file is cut short")[:100]
        raise NotJsonError(f"{file}: row {number} is not JSON ({cause}).") from None


def _events(blocks: Iterator[str]) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """The size and the events of each block. Those before a fault still come."""
    events = sendable_list()
    parser = basic_parse_coro(events, multiple_values=True, use_float=True)
    try:
        for block in chain(filter(None, blocks), [None]):
            try:
                if block is None:
                    parser.close()
                else:  # A surrogate becomes its JSON escape.
                    parser.send(block.encode(errors="backslashreplace"))
            except (JSONError, ValueError) as error:
                yield 0, events
                raise JSONError(error) from None
            yield len(block or ""), events
            events.clear()
    finally:
        with suppress(JSONError, ValueError):  # It objects to being left before the end.
            parser.close()


def _blocks(held: str, text: IO[str], longest: int) -> Iterator[str]:
    """Standard JSON, which is all that ijson takes. No block ends inside a string or a `NaN`."""
    while more := text.read(max(_BLOCK, len(held))):
        block = held + more
        last = deque(_STRING_OR_EXTENSION.finditer(block), 1)
        is_open = last and last[0][0][0] == '"' and not last[0]["closed"]
        cut = last[0].start() if is_open else len(block.rstrip(" \t\n,-NaInfity"))
        yield _standard(block[:cut])
        _require_within(longest, len(held := block[cut:]))
    yield _standard(held)


def _standard(block: str) -> str:
    """`NaN` and `Infinity` become `null`, and an array loses a trailing comma."""
    return _STRING_OR_EXTENSION.sub(
        lambda found: "null" if found["number"] else found[0].removeprefix(","), block
    )


def _require_within(longest: int, size: int) -> None:
    if size > longest:
        raise JSONError(f"it is over the limit of {longest:,} characters")
