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

from .. import changes, names
from ..changes import Change
from ..module import Module
from ..rules import one_of

_HANDY = re.compile(r"len(gth)?|size|count|flags|ctx|context|opts|options|mode")
# Nobody mistakes how many arguments these take. Nor those of a project's macros.
_WELL_KNOWN = re.compile(r"[a-z]+|[A-Z_]+|(va_|__)\w+|push_back|emplace_back|\w*_(free|malloc)")
_DEFAULTS = {"c": ("NULL", "0"), "cpp": ("nullptr", "true", "false")}
_MOST_EXTRAS, _LONG_CALL = 8, 3
_ANY_NUMBER = ("printf", "scanf", "fprintf", "fscanf", "sprintf", "sscanf", "snprintf")


class WrongArguments(Module):
    name = "wrong_arguments"

    @one_of
    def delete(self) -> Iterator[Change]:
        for name, arguments in self._calls():
            if not (self.source.in_project and len(arguments) == 1 and self._is_well_known(name)):
                for one in (*arguments, *arguments[-1:]):
                    yield changes.delete_item(self.source, one)

    @one_of
    def insert(self) -> Iterator[Change]:
        source, layout = self.source, self.layout
        comma = layout.style.respace(", ")
        for name, arguments in self._calls():
            if source.in_project:
                extras = self._extras_in_project(name, arguments)
            else:
                extras = [*(one.name for one in layout.visible_at(name)[-_MOST_EXTRAS:]), "0"]
            closing = layout.cursor.bracketed(name + 1)[-1]
            for extra in extras:
                yield changes.prepend(source, closing, comma * bool(arguments) + extra)

    def _extras_in_project(self, name: int, arguments: list[range]) -> list[str]:
        """As if the function took flags, a length or a context. Only a long call is in doubt."""
        if len(arguments) < _LONG_CALL - 1 or self._is_well_known(name):
            return []
        passed = set(map(self.source.text, self.layout.cursor.bracketed(name + 1)))
        visible = (one.name for one in self.layout.visible_at(name) if one.name not in passed)
        handy = [one for one in visible if _HANDY.fullmatch("".join(names.words_of(one)[-1:]))]
        return [*handy, *(_DEFAULTS[self.source.language] if len(arguments) >= _LONG_CALL else ())]

    def _is_well_known(self, name: int) -> bool:
        text = self.source.text
        return text(name - 2) == "std" or bool(_WELL_KNOWN.fullmatch(text(name)))

    def _calls(self) -> Iterator[tuple[int, list[range]]]:
        for call in self.layout.find("CALL"):
            is_initializer = call.start in self.layout.after_parameters
            if self.source.text(call.start) not in _ANY_NUMBER and not is_initializer:
                yield call.start, self.layout.cursor.items(call.stop)
