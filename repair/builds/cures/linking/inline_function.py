"""A C function that is only `inline`, which since C99 defines no symbol.

Before: inline int within(int n) {     After: static inline int within(int n) {

One that another source calls loses `inline` instead.
"""

from .....perturb.breaks.changes.editing import put_before, removed
from .....syntax.symbols import Function
from ...code import has_specifier
from ...faults import LinkFault, Proposals

_INLINE = ("inline", "__inline", "__inline__")


def propose_at_link(fault: LinkFault) -> Proposals:
    heads = fault.declared(Function) if fault.is_undefined else []
    defined = [one for one in heads if one.symbol.body and not has_specifier(one, "static")]
    marked = [
        one
        for one in defined
        if has_specifier(one, *_INLINE)
        or any("INLINE" in one.source.text(at) for at in one.symbol.specifiers)
    ]
    if not marked:
        return
    is_shared = marked[0].path in fault.draft.steps and len(fault.draft.files_with(fault.name)) > 1
    if is_shared:
        yield [
            removed(one, at)
            for one in heads
            for at in one.symbol.specifiers
            if one.source.text(at) in _INLINE
        ]
    elif fault.draft.language_of(marked[0].path) == "c":
        yield [
            put_before(one, one.symbol.head.start, "static ")
            for one in heads
            if not has_specifier(one, "static")
        ]
