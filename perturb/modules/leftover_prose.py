"""The end of a code fence, or of a model's answer, follows the last brace.

insert
  - int main() {}
  + int main() {}```
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_ENDINGS = ("```", "```", " This solution runs in linear time.", " Explanation:", " @end")


class LeftoverProse(Module):
    name = "leftover_prose"

    @one_of
    def insert(self) -> Iterator[Change]:
        source = self.source
        if not source.in_project and source.text(last := len(source.tokens) - 1) == "}":
            yield from (changes.append(source, last, text) for text in _ENDINGS)
