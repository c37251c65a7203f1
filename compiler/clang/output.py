"""Where clang's output differs from gcc's: an error's context comes after it, as notes."""

import re
from collections.abc import Iterable

from ..gcc.output import PROGRAM, Place

_CONTEXT = re.compile(r"(?:in|while|during) .* (?:requested|required|needed) here|while .*ing ")


def place_that_led_to(notes: Iterable[re.Match[str]]) -> Place | None:
    """The outermost line of the program that asked for a template, as gcc would give it."""
    asking = [it for it in notes if it["file"] == PROGRAM and _CONTEXT.match(it["message"])]
    return (asking[-1]["line"], asking[-1]["column"]) if asking else None
