"""A function's head is changed and its calls are left behind: one parameter more, or `void`.

insert
  - int twice(int k) { return 2 * k; } int four = twice(2);
  + int twice(int k, int n) { return 2 * k; } int four = twice(2);
replace
  - int twice(int k) { return 2 * k; } int four = twice(2);
  + void twice(int k) { return 2 * k; } int four = twice(2);
"""

from collections.abc import Iterator

from ...syntax.symbols import Function
from .. import changes
from ..changes import Made
from ..module import Module
from ..rules import one_of

_EXTRA = ("int n", "int k", "int mod", "int depth", "bool flag")
_IN_PROJECT = ("int flags", "bool force", "int mode")


class ChangedSignature(Module):
    name = "changed_signature"
    unlikely_in_projects = ("replace",)

    @one_of
    def insert(self) -> Iterator[Made]:
        """A prototype changes together with its definition."""
        source, layout = self.source, self.layout
        for same in self._called():
            names = {source.text(at) for one in same for at in (*one.parameters, *one.body)}
            extras = [
                one
                for one in (_IN_PROJECT if source.in_project else _EXTRA)
                if one.split()[1] not in names
            ]
            if source.language == "c":
                extras = [one for one in extras if one.startswith("int")]
            comma = layout.style.respace(", ") if len(same[0].parameters) > 2 else ""
            for extra in extras[:2] if source.written(same[0].parameters) != "(void)" else ():
                yield [changes.prepend(source, one.parameters[-1], comma + extra) for one in same]

    @one_of
    def replace(self) -> Iterator[Made]:
        for same in self._called():
            if all(
                one.result and self.source.text(one.result.stop) not in ("*", "&") for one in same
            ):
                yield [changes.replace(self.source, one.result, "void") for one in same]
            for one in self.layout.parameters_of(same[0]) if len(same) == 1 else ():
                if one.sort == "array" and self.source.text(one.index + 2) == "]":
                    yield changes.delete(self.source, range(one.index + 1, one.index + 3))
                elif one.sort in ("vector", "string"):
                    yield changes.replace(
                        self.source, one.type, "int" if one.sort == "vector" else "char"
                    )

    def _called(self) -> Iterator[list[Function]]:
        for same in self.layout.overloads.values():
            is_macro = self.source.cursor.looks_like_macro(same[0].index) and not same[0].result
            is_defined = sum(bool(one.body) for one in same) == 1 and not is_macro
            if is_defined and self.layout.calls_of(same[0]):
                yield same
