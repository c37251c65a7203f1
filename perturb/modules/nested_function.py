"""A function is defined inside another: in place of a lambda, or after a lost `}`.

delete
  - void f() { f(); }
  - void g() {}
  + void f() { f();
  + void g() {}
replace
  - auto f = [&](int k) { n = k; };
  + auto f(int k) { n = k; };
"""

from collections.abc import Iterator
from itertools import pairwise

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of, rewriting


class NestedFunction(Module):
    name = "nested_function"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    replace = rewriting(
        {
            # function<int(int)> go = [&](int k) {
            "@function < t:WHOLE_TYPE PARENTHESES > f:NAME = LAMBDA & @] PARENTHESES {": "{t} {f}",
            "@auto @f:NAME @= @LAMBDA @& @] PARENTHESES {": "auto {f}",  # auto f = [&]() {
        }
    )

    @one_of
    def delete(self) -> Iterator[Change]:
        for one, following in pairwise(self.layout.outline.functions):
            if one.body and following.body:
                yield changes.delete(self.source, one.body[-1])
