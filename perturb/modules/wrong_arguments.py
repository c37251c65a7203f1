"""A call has an argument too few or too many."""

import re
from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module

_HANDY = re.compile(r"(?i)len|size|count|flags|ctx|context|opt|mode")
# Nobody mistakes how many arguments these take. Nor those of a project's short macros.
_WELL_KNOWN = re.compile(r"[a-z]+|[A-Z]+|push_back|emplace_back|\w*_(free|malloc)")
_DEFAULTS = {"c": ("NULL",), "cpp": ("nullptr", "true", "false")}
_ANY_NUMBER = ("printf", "scanf", "fprintf", "fscanf", "sprintf", "sscanf", "snprintf")


class WrongArguments(Module):
    name = "wrong_arguments"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        names = (call.start for call in self.layout.find("CALL"))
        self.calls = [name + 1 for name in names if source.text(name) not in _ANY_NUMBER]

    def delete(self, rng: Random) -> Change | None:
        if not self.calls or not (arguments := self.layout.cursor.items(rng.choice(self.calls))):
            return None
        return changes.delete_item(self.source, rng.choice([*arguments, arguments[-1]]))

    def insert(self, rng: Random) -> Change | None:
        if not self.calls:
            return None
        closing = self.layout.cursor.bracketed(opening := rng.choice(self.calls))[-1]
        names = [one.name for one in self.layout.visible_at(opening)]
        if self.source.in_project:  # As if the function took flags, a length or a context.
            if closing == opening + 1 or _WELL_KNOWN.fullmatch(self.source.text(opening - 1)):
                return None
            passed = {self.source.text(at) for at in range(opening, closing)}
            names = [name for name in names if name not in passed and _HANDY.search(name)]
            names += _DEFAULTS[self.source.language]
        comma = changes.comma(self.source) if closing > opening + 1 else ""
        return changes.prepend(self.source, closing, comma + rng.choice([*names, "0"]))
