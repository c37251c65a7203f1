"""`static` is missing or extra: on a member, or on an array whose size varies.

delete
  - struct S { static int get(); }; int k = S::get();
  + struct S { int get(); }; int k = S::get();
insert
  - struct S { int k; int get() { return k; } };
  + struct S { int k; static int get() { return k; } };
replace
  - struct S { double eps; };
  + struct S { static const double eps = 0; };
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting, one_of, rewriting


class StaticMember(Module):
    name = "static_member"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")
    delete = deleting(
        "@static WHOLE_TYPE METHOD",  # static int get()
        "@static const|constexpr",
        "static @const|constexpr",
    )
    replace = rewriting(
        {
            "static @constexpr": "const",
            "@inline @static const": "static",  # inline static const
            "@t:string m:MEMBER @;": 'static const {t} {m} = "";',  # string name;
            "@t:double|float m:MEMBER @;": "static const {t} {m} = 0;",  # double radius;
            "@t:int|bool m:MEMBER @;": "static {t} {m} = 0;",  # int remaining;
        }
    )

    @one_of
    def insert(self) -> Iterator[Change]:
        layout, text = self.layout, self.source.text
        for one in layout.uses_of:
            varies = one.sort == "array" and one.index + 2 in layout.variable_uses
            is_given = one.place == "member" and text(one.index + 1) == "="
            if not one.specifiers and (is_given or (varies and one.place == "local")):
                yield changes.prepend(self.source, one.type.start, "static ")
            elif is_given and text(one.specifiers.start) == "const":
                yield changes.prepend(self.source, one.specifiers.start, "static ")
        for method in layout.outline.functions:
            if (
                method.is_in_class
                and method.body
                and method.result
                and method.result.start == method.head.start
            ):
                yield changes.prepend(self.source, method.head.start, "static ")
        classes = {one.name for one in layout.outline.records}
        for use in layout.find("@AN_OBJECT @. NAME"):
            if (owner := self.source.written(layout.variable_uses[use.start].type)) in classes:
                yield changes.replace(self.source, use, f"{owner}::")
