"""Curly quotes, or a dash for a minus, as pasted from a document.

replace
  - puts("a");
  + puts(\N{LEFT DOUBLE QUOTATION MARK}a\N{RIGHT DOUBLE QUOTATION MARK});
"""

from random import Random

from ..module import Module
from ..rules import rewriting

_DOUBLE = "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"
_SINGLE = "\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"


def _curled(text: str, rng: Random) -> str:
    left, right = tuple(_DOUBLE if text.endswith('"') else _SINGLE)
    return rng.choice((left, left, right)) + text[1:-1] + right


class TypographicQuotes(Module):
    name = "typographic_quotes"
    unlikely_in_projects = ("replace",)
    replace = rewriting({"STRING": _curled, "STRING|CHARACTER": _curled, "-": "\N{EN DASH}"})
