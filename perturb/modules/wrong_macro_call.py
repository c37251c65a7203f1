"""A macro gets too few or too many arguments: `rep(i, n)` for `rep(i, 0, n)`.

delete
  - #define rep(i, a, b) for (int i = a; i < b; i++)
  - void f() { rep(i, 0, 9) {} }
  + #define rep(i, a, b) for (int i = a; i < b; i++)
  + void f() { rep(i, 9) {} }
insert
  - #define sum(a, b) a + b
  - int k = sum(1, 2);
  + #define sum(a, b) a + b
  + int k = sum(1, 0, 2);
"""

import re
from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_MACRO = re.compile(r"(?m)^[ \t]*#[ \t]*define[ \t]+(\w+)\(")


class WrongMacroCall(Module):
    name = "wrong_macro_call"
    unlikely_in_projects = ("delete", "insert")

    @one_of
    def delete(self) -> Iterator[Change]:
        for arguments in self._calls():
            for one in arguments[1:-1]:
                yield changes.delete_item(self.source, one)

    @one_of
    def insert(self) -> Iterator[Change]:
        for arguments in self._calls():
            if len(arguments) == 2:
                yield changes.append(
                    self.source, arguments[0][-1], self.layout.style.respace(", 0")
                )

    def _calls(self) -> Iterator[list[range]]:
        for name in dict.fromkeys(_MACRO.findall(self.source.code)):
            for opening in self.layout.find(f"{name} @("):
                yield self.layout.cursor.items(opening.start)
