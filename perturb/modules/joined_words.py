"""A space is lost or added between words: `return0`, `elseif`, `size of`.

replace
  - return 0;
  + return0;
"""

from random import Random

from ..module import Module
from ..rules import rewriting


def _joined(text: str, rng: Random) -> str:
    return "".join(text.split())


class JoinedWords(Module):
    name = "joined_words"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "return NUMBER|NAME": _joined,
            "TYPE DECLARED|PARAMETER": _joined,
            "else if": _joined,
            "sizeof": "size of",
        }
    )
