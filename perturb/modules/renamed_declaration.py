"""A variable or a function is renamed where it is declared, and its uses are left behind.

replace
  - int sum = 0; sum++;
  + int sums = 0; sum++;
"""

from random import Random

from ..module import Module
from ..rules import rewriting
from ..spelling import other_case, slip


def _renamed(name: str, rng: Random) -> str:
    stem = name.rstrip("0123456789_") or name
    return rng.choice(
        (stem + "1", stem + "2", stem + "s", stem, name[:3], other_case(name, rng), slip(name, rng))
    )


class RenamedDeclaration(Module):
    name = "renamed_declaration"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {"NEW_VARIABLE": _renamed, "@NEW_VARIABLE [|,|;": _renamed, "FUNCTION": _renamed}
    )
