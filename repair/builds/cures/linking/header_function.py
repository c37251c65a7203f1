"""A function that a header defines for every source that includes it.

Before: int twice(int n) {     After: static inline int twice(int n) {     (in C++, `inline`)
"""

from .....perturb.breaks.changes.editing import put_before, removed
from .....syntax.symbols import Function
from ...code import has_specifier, words
from ...faults import LinkFault, Proposals


def propose_at_link(fault: LinkFault) -> Proposals:
    heads = [] if fault.is_undefined else fault.declared(Function)
    defined = [one for one in heads if one.symbol.body and not one.symbol.is_in_class]
    if not defined or any(one.path in fault.draft.steps for one in defined):
        return
    readers = fault.draft.codebase.reached_by([defined[0].path])
    if all(one.language == "cpp" for one in readers):
        bare = (
            one
            for one in defined
            if not has_specifier(one, "inline", "static", "constexpr")
            and len(one.symbol.template) in (0, 3)
        )
        yield [put_before(one, one.symbol.specifiers.start, "inline ") for one in bare]
    elif not any(
        "static" in words(one.source, one.symbol.body) for one in defined
    ):  # It would be copied.
        edits = []
        for one in (one for one in heads if one.path not in fault.draft.steps):
            edits.append(
                put_before(
                    one,
                    one.symbol.head.start,
                    "static "
                    + "inline " * (not has_specifier(one, "inline", "__inline", "__inline__")),
                )
            )
            edits += (
                removed(one, at) for at in one.symbol.specifiers if one.source.text(at) == "extern"
            )
        yield edits
