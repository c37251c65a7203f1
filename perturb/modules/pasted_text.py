"""The program is pasted twice, so that its first line follows its last brace.

insert
  - #include <map>
  - int main() {}
  + #include <map>
  + int main() {}#include <map>
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of


class PastedText(Module):
    name = "pasted_text"

    @one_of
    def insert(self) -> Iterator[Change]:
        source = self.source
        first = source.code.lstrip().partition("\n")[0].rstrip()
        if not source.in_project and source.text(last := len(source.tokens) - 1) == "}":
            for text in (*(first,) * 6 * first.startswith("#"), "1", "int main(){}"):
                yield changes.append(source, last, text)
