"""The text stops before the program does, as a model's answer may, or as a selection may.

delete
  - int f() {
  -     f();
  -     return 0;
  - }
  + int f() {
  +     f();
"""

from collections.abc import Iterator

from ..changes import Change
from ..module import Module
from ..rules import one_of


class UnfinishedProgram(Module):
    name = "unfinished_program"
    longest_repair = 5

    @one_of
    def delete(self) -> Iterator[Change]:
        """Only closing braces and a last `return 0;` can be known."""
        tokens, text = self.source.tokens, self.source.text
        at = 0 if self.source.in_project else len(tokens) - 1
        while at > 0 and text(at) in ("}", ";", "0", "return"):
            begins_line = text(at) in ("}", "return") and tokens[at - 1].line < tokens[at].line
            if begins_line or "return" in (text(at - 1), text(at - 2)):
                yield Change(tokens[at - 1].end, tokens[-1].end, "")
            at -= 1
