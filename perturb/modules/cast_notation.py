"""A cast is written as a call: `float(n)`.

replace
  - r = (float) n;
  + r = float(n);
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _as_call(text: str, rng: Random) -> str:
    written, _, value = text[1:].partition(")")
    return written.strip() + (f"({value.strip()})" if value else "")


class CastNotation(Module):
    name = "cast_notation"
    languages = ("c",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "( TYPE ) SCALAR": _as_call,  # (float) n
            "@( @TYPE @) (": _as_call,  # (int)(at - haystack)
        }
    )
