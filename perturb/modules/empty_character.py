"""`''` is written for a space or for the end of a string.

replace
  - c = ' ';
  + c = '';
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _emptied(text: str, rng: Random) -> str:
    return "''" if text in ("' '", "'\\0'", "'\\n'") else text


class EmptyCharacter(Module):
    name = "empty_character"
    unlikely_in_projects = ("replace",)
    replace = rewriting({"CHARACTER": _emptied})
