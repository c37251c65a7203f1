"""`override` overrides nothing: the name, a `const` or the base's `virtual` differs.

delete
  - struct D : B { int get() const override; };
  + struct D : B { int get() override; };
insert
  - struct S { int k; int get() { return k; } };
  + struct S { int k; int get() override { return k; } };
replace
  - struct D : B { int get() const override; };
  + struct D : B { int Get() const override; };
"""

from ..module import Module
from ..rules import deleting, rewriting
from ..spelling import other_case, slip


class EmptyOverride(Module):
    name = "empty_override"
    languages = ("cpp",)
    unlikely_in_projects = ("insert",)
    delete = deleting(
        ") @const override",  # get() const override
        "@virtual WHOLE_TYPE METHOD",  # virtual int get()
    )
    insert = rewriting(
        {
            ";|}|: WHOLE_TYPE METHOD ( @) {": "$ override",  # int get() {
        }
    )
    replace = rewriting(
        {
            "@METHOD PARENTHESES override": slip,  # get() override
            "@METHOD PARENTHESES const override": other_case,  # get() const override
        }
    )
