"""A server reads a prelude and the rest of the program as two files. This hides that."""

import re

from ..prelude import find_prelude, include_lines
from ..traits import Traits
from .channel import PRELUDE_FILE, SERVER_NAME

_FROM_THE_PRELUDE = re.compile(rf"(?<=from ){re.escape(PRELUDE_FILE)}:(\d+)")
# gcc puts such a note where it would add the line: after the last `#include` of the same file.
_MISSING_INCLUDE = re.compile(r"^<stdin>:1:1(?=: note: .*include [‘'<])", re.MULTILINE)
_CONDITIONAL = re.compile(r"#\s*if")


def as_if_in_one_file(output: str, text: str, traits: Traits) -> str:
    """What a plain compile of `text` prints, or "" if the output does not tell."""
    if traits.name != "gcc":
        return "" if "include" in output or SERVER_NAME in output else output
    if lines := include_lines(text):
        if _MISSING_INCLUDE.search(output):
            if _CONDITIONAL.search(text, 0, find_prelude(text).length):
                return ""
            output = _MISSING_INCLUDE.sub(f"<stdin>:{lines[-1] + 1}:1", output)
        output = _FROM_THE_PRELUDE.sub(lambda it: f"<stdin>:{lines[int(it[1]) - 1]}", output)
    return "" if SERVER_NAME in output else output
