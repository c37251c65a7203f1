"""A `case` or a `goto` jumps past a variable's initialization.

delete
  - switch (n) { case 1: { int k = 0; } case 2: m++; }
  + switch (n) { case 1: int k = 0; case 2: m++; }
insert
  - goto out; n = 1; out: m++;
  + goto out; int n = 1; out: m++;
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change, Made
from ..module import Module
from ..rules import one_of


class JumpPastInitialization(Module):
    name = "jump_past_initialization"
    languages = ("cpp",)
    unlikely_in_projects = ("insert",)

    @one_of
    def delete(self) -> Iterator[Made]:
        """The braces of a case that declares a variable."""
        source, layout = self.source, self.layout
        for span in layout.find("case OPERAND : @{"):
            block = layout.cursor.bracketed(span.start)
            if not layout.variable_at.keys().isdisjoint(block) and source.text(block.stop) != "}":
                yield [changes.delete(source, block[0]), changes.delete(source, block[-1])]

    @one_of
    def insert(self) -> Iterator[Change]:
        """An assignment that a jump passes over is written as a declaration."""
        source, layout = self.source, self.layout
        passed = [
            layout.cursor.bracketed(one.stop)[1:-1]
            for one in layout.headers("switch")
            if source.text(one.stop) == "{"
        ]
        for jump in layout.find("goto @NAME"):
            labels = (
                at for at in layout.places[source.text(jump.start)] if source.text(at + 1) == ":"
            )
            passed.append(
                range(jump.stop, min((at for at in labels if at > jump.start), default=0))
            )
        for span in passed:
            for at in layout.cursor.outermost(span):
                meant = layout.variable_uses.get(at)
                if meant and source.text(at - 1) in (";", ":", "}") and source.text(at + 1) == "=":
                    yield changes.prepend(source, at, source.written(meant.type) + " ")
