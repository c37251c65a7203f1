"""A comment is never closed, or has one slash for two.

delete
  - n++; // one more
  + n++; / one more
insert
  - void f() {}
  + void f() {} /*
"""

import re
from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_AFTER_CODE = re.compile(r"[ \t]*/(?:(/)[^\n]*\w|\*[^\n]*?(\*/)[ \t]*\n)")


class UnclosedComment(Module):
    name = "unclosed_comment"
    changes_comments = True
    unlikely_in_projects = ("delete", "insert")

    @one_of
    def delete(self) -> Iterator[Change]:
        code, tokens = self.source.code, self.source.tokens
        for before, after in zip(
            tokens, [*(one.start for one in tokens[1:]), len(code)], strict=False
        ):
            if found := _AFTER_CODE.match(code, before.end, after):
                mark = found.span(1) if found[1] else found.span(2)
                yield changes.erase(code, *mark) if found[2] else Change(*mark, "")

    @one_of
    def insert(self) -> Iterator[Change]:
        """Notes or test data were to follow the program."""
        last = len(self.source.tokens) - 1
        if not self.source.in_project and self.source.text(last) == "}":
            yield changes.append(self.source, last, " /*")
