"""Something is pasted after the last brace: the first line again, or the end of a code fence.

insert
  - void f() {}
  + void f() {}```
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_PROSE = (" This solution runs in linear time.", " Explanation:", " @end")


class PastedText(Module):
    name = "pasted_text"

    @one_of
    def insert(self) -> Iterator[Change]:
        source = self.source
        first = source.code.lstrip().partition("\n")[0].rstrip()
        if not source.in_project and source.text(last := len(source.tokens) - 1) == "}":
            for text in (
                *(first,) * 4 * first.startswith("#"),
                "```",
                "1",
                "int main(){}",
                *_PROSE,
            ):
                yield changes.append(source, last, text)
