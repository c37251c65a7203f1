"""A `const` global that another source uses. In C++ it has no symbol unless it says `extern`.

Before: const int limit = 8;     After: extern const int limit = 8;
"""

from .....perturb.breaks.changes.editing import put_before
from .....syntax.symbols import Variable
from ...code import has_specifier
from ...faults import LinkFault, Proposals


def propose_at_link(fault: LinkFault) -> Proposals:
    found = fault.declared(Variable) if fault.is_undefined else []
    defined = [one for one in found if one.symbol.value and one.path in fault.draft.steps]
    if len(defined) == 1 and defined[0].symbol.is_const and not has_specifier(defined[0], "static"):
        yield [put_before(defined[0], defined[0].symbol.specifiers.start, "extern ")]
