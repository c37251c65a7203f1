"""A slip in the first line: `include <map>` with no `#`, `#inlcude`, or `<map` left open.

replace
  - #include <map>
  + include <map>
"""

from collections.abc import Iterator

from ..changes import Change
from ..headers import includes_of, one_for
from ..module import Module
from ..rules import one_of


class BrokenDirective(Module):
    name = "broken_directive"
    languages = ("cpp",)

    @one_of
    def replace(self) -> Iterator[Change]:
        for line in includes_of(self.layout)[:1]:
            mark, word = (line.start() + line[0].index(part) for part in ("#", "include"))
            slips = [
                Change(mark, mark + 1, ""),
                Change(mark, mark + 1, ""),
                Change(mark, mark, "1"),
                Change(word, word + len("include"), "inlcude"),
                Change(line.end() - 1, line.end(), ""),
            ]
            if change := one_for(self.layout, slips):
                yield change
