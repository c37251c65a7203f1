"""`static` is missing or extra: on a member, or on an array whose size varies."""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting, one_of, rewriting


class StaticMember(Module):
    name = "static_member"
    languages = ("cpp",)
    delete = deleting(
        "@static WHOLE_TYPE METHOD", "@static const|constexpr", "static @const|constexpr"
    )
    replace = rewriting({"static @constexpr": "const", "@inline @static const": "static"})

    @one_of
    def insert(self) -> Iterator[Change]:
        layout, text = self.layout, self.source.text
        for one in layout.uses_of:
            varies = one.sort == "array" and one.index + 2 in layout.variable_uses
            is_given = one.place == "member" and text(one.index + 1) == "="
            if not one.specifiers and (is_given or (varies and one.place == "local")):
                yield changes.prepend(self.source, one.type.start, "static ")
        for method in layout.definitions.functions:
            if (
                method.is_in_class
                and method.body
                and method.result
                and method.result.start == method.head.start
            ):
                yield changes.prepend(self.source, method.head.start, "static ")
