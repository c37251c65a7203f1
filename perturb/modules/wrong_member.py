"""A member that the type does not have: `v.length()`, `q.push_back(x)`, `p.nmae`.

replace
  - p.x++;
  + p.xx++;
"""

from random import Random

from ..module import Module
from ..rules import rewriting
from ..spelling import slip

_MISTAKEN_FOR = {
    "size": ("length", "len", "count"),
    "length": ("len", "lenght"),
    "push_back": ("push", "append", "add", "insert"),
    "push": ("push_back", "add", "insert"),
    "insert": ("push_back", "push", "add"),
    "pop_back": ("pop",),
    "pop": ("pop_back", "pop_front"),
    "top": ("front", "peek"),
    "front": ("top", "first"),
    "back": ("last", "top"),
    "first": ("x", "front"),
    "second": ("y", "last"),
    "erase": ("remove",),
    "empty": ("isEmpty",),
    "substr": ("substring",),
}


def _mistaken(name: str, rng: Random) -> str:
    return rng.choice((*_MISTAKEN_FOR.get(name, ()), slip(name, rng)))


class WrongMember(Module):
    name = "wrong_member"
    unlikely_in_projects = ("replace",)
    replace = rewriting({".|-> @NAME": _mistaken})
