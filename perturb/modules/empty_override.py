"""`override` overrides nothing: the name, a `const` or the base's `virtual` differs."""

from ..module import Module
from ..rules import deleting, rewriting
from ..spelling import other_case, slip


class EmptyOverride(Module):
    name = "empty_override"
    languages = ("cpp",)
    unlikely_in_projects = ("insert",)
    delete = deleting(") @const override", "@virtual WHOLE_TYPE METHOD")
    insert = rewriting({";|}|: WHOLE_TYPE METHOD ( @) {": "$ override"})
    replace = rewriting(
        {"@METHOD PARENTHESES override": slip, "@METHOD PARENTHESES const override": other_case}
    )
