"""A reference that is not `const` is given a temporary: `void f(int &n)` and `f(n + 1)`.

insert
  - int twice(int k) { return 2 * k; } int four = twice(2);
  + int twice(int &k) { return 2 * k; } int four = twice(2);
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of


class TemporaryForReference(Module):
    name = "temporary_for_reference"
    languages = ("cpp",)

    @one_of
    def insert(self) -> Iterator[Change]:
        source, layout = self.source, self.layout
        mark = layout.style.marked("&")
        for function in layout.outline.functions:
            calls = (
                [layout.cursor.items(at + 1) for at in layout.calls_of(function)]
                if function.body
                else []
            )
            for place, one in enumerate(layout.parameters_of(function)):
                given = (arguments[place] for arguments in calls if place < len(arguments))
                if (
                    one.type.stop == one.index
                    and not one.is_const
                    and any(map(self._is_temporary, given))
                ):
                    yield changes.retype(source, one.type, one.index, mark)
        for span in layout.find("auto NEW_VARIABLE = CALL|OWN_CALL"):
            yield changes.retype(source, span[:1], span[1], mark)

    def _is_temporary(self, span: range) -> bool:
        texts = [self.source.text(at) for at in self.layout.cursor.outermost(span)]
        return texts[0][0].isdigit() or not {"+", "-", "/", "%", "("}.isdisjoint(texts)
