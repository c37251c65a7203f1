"""A slip in a function's name: `print`, `pritnf`, `Scanf`.

replace
  - printf("a");
  + print("a");
"""

from random import Random

from ..module import Module
from ..rules import rewriting
from ..spelling import other_case, slip


def _misspelled(name: str, rng: Random) -> str:
    return other_case(name, rng) if rng.random() < 0.12 else slip(name, rng)


class MisspelledCall(Module):
    name = "misspelled_call"
    replace = rewriting({"CALL": _misspelled})
