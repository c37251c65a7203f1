"""A lambda's type cannot be deduced: its returns differ, or it calls itself through `auto`.

delete
  - auto f = [&]() -> long { if (n) return 0; return big; };
  + auto f = [&]() { if (n) return 0; return big; };
replace
  - auto f = [&]() { if (n) return true; return false; };
  + auto f = [&]() { if (n) return 1; return false; };
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting, one_of


class LambdaReturn(Module):
    name = "lambda_return"
    languages = ("cpp",)
    delete = deleting(
        "LAMBDA &|= ] PARENTHESES @-> @WHOLE_TYPE {",  # [&]() -> long {
        "LAMBDA ] PARENTHESES @-> @WHOLE_TYPE {",  # [](int k) -> long {
    )

    @one_of
    def replace(self) -> Iterator[Change]:
        source, layout = self.source, self.layout
        for span in layout.find("@function @ANGLES NEW_VARIABLE = LAMBDA"):
            yield changes.replace(source, span, "auto")
        for one in layout.outline.lambdas:
            returns = layout.within(one.body, "return")
            for at in returns if len(returns) > 1 and one.parameters.stop == one.body.start else ():
                if other := {"true": "1", "false": "0", "0LL": "0", "0ll": "0"}.get(
                    source.text(at + 1)
                ):
                    yield changes.replace(source, at + 1, other)
