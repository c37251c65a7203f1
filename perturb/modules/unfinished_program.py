"""The text stops before the program does, as a model's answer may, or as a selection may."""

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
        tokens, at = self.source.tokens, len(self.source.tokens) - 1
        while at > 0 and tokens[at].text in ("}", ";", "0", "return"):
            if tokens[at].text in ("}", "return") and tokens[at - 1].line < tokens[at].line:
                yield Change(tokens[at - 1].end, tokens[-1].end, "")
            at -= 1
