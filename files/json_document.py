"""The rows of a JSON file that does not have one to a line. ijson streams it."""

import re
from collections import deque
from collections.abc import Iterator
from typing import IO

from ijson import JSONError, ObjectBuilder

# The C backend refuses lone surrogates and large integers, which `json.dump` writes.
from ijson.backends.python import basic_parse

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
    source = _StandardJson(head, text, longest)
    builder, depth, number = ObjectBuilder(), 0, 1
    try:
        for event, value in basic_parse(source, multiple_values=True, use_float=True):
            budget.spend_records(SLIGHT)
            if depth or not event.endswith("array"):
                builder.event(event, value)
                depth += event.startswith("start") - event.startswith("end")
                if depth > _DEEPEST:
                    raise JSONError(f"it is nested over {_DEEPEST} deep")
                if not depth:
                    yield builder.value
                    builder, number, source.row_size = ObjectBuilder(), number + 1, 0
    except UnicodeError:
        raise
    except (JSONError, ValueError) as error:
        cause = str(error).replace("Incomplete JSON content", "the file is cut short")[:100]
        raise NotJsonError(f"{file}: row {number} is not JSON ({cause}).") from None


class _StandardJson:
    """The text as ijson takes it: `NaN` becomes `null`, and an array loses a trailing comma."""

    def __init__(self, head: str, text: IO[str], longest: int) -> None:
        self._held, self._text, self._longest = head, text, longest
        self.row_size = 0

    def read(self, size: int) -> bytes:
        while size:
            if self.row_size + len(self._held) > self._longest + 2 * _BLOCK:
                raise JSONError(f"it is over the limit of {self._longest:,} characters")
            more = self._text.read(max(_BLOCK, len(self._held)))
            block, self._held = self._whole_tokens(self._held + more) if more else (self._held, "")
            if block or not more:
                self.row_size += len(block)
                standard = _STRING_OR_EXTENSION.sub(_standard_form, block)
                return standard.encode(errors="backslashreplace")  # A surrogate as its escape.
        return b""

    @staticmethod
    def _whole_tokens(block: str) -> tuple[str, str]:
        """Splits off the end, if the next block may complete it."""
        last = deque(_STRING_OR_EXTENSION.finditer(block), 1)
        is_open = last and last[0][0][0] == '"' and not last[0]["closed"]
        cut = last[0].start() if is_open else len(block.rstrip(" \t\n,-NaInfity"))
        return block[:cut], block[cut:]


def _standard_form(found: re.Match[str]) -> str:
    return "null" if found["number"] else found[0].removeprefix(",")
