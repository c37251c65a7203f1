"""A call has an argument too few or too many.

delete
  - sum(a, n);
  + sum(a);
insert
  - sum(a, n);
  + sum(a, n, m);
"""

import re
from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_HANDY = re.compile(r"(?i)len|size|count|flags|ctx|context|opt|mode")
# Nobody mistakes how many arguments these take. Nor those of a project's macros.
_WELL_KNOWN = re.compile(r"[a-z]+|[A-Z_]+|va_\w+|push_back|emplace_back|\w*_(free|malloc)")
_DEFAULTS = {"c": ("NULL",), "cpp": ("nullptr", "true", "false")}
_MOST_EXTRAS = 8
_ANY_NUMBER = ("printf", "scanf", "fprintf", "fscanf", "sprintf", "sscanf", "snprintf")


class WrongArguments(Module):
    name = "wrong_arguments"

    @one_of
    def delete(self) -> Iterator[Change]:
        for _, arguments in self._calls():
            for one in (*arguments, *arguments[-1:]):
                yield changes.delete_item(self.source, one)

    @one_of
    def insert(self) -> Iterator[Change]:
        source, layout = self.source, self.layout
        comma = layout.style.respace(", ")
        for name, arguments in self._calls():
            brackets = layout.cursor.bracketed(name + 1)
            extras = [one.name for one in layout.visible_at(name)]
            if source.in_project:  # As if the function took flags, a length or a context.
                if not arguments or _WELL_KNOWN.fullmatch(source.text(name)):
                    continue
                passed = set(map(source.text, brackets))
                extras = [one for one in extras if one not in passed and _HANDY.search(one)]
                extras += _DEFAULTS[source.language]
            for extra in (*extras[-_MOST_EXTRAS:], "0"):
                yield changes.prepend(source, brackets[-1], comma * bool(arguments) + extra)

    def _calls(self) -> Iterator[tuple[int, list[range]]]:
        for call in self.layout.find("CALL"):
            is_initializer = call.start in self.layout.after_parameters
            if self.source.text(call.start) not in _ANY_NUMBER and not is_initializer:
                yield call.start, self.layout.cursor.items(call.stop)
