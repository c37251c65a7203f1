"""One of the project's names that the standard library has since taken.

Before: typedef unsigned char byte;     After: typedef unsigned char byte;
        using namespace std;                   using namespace std;
        byte level;                            ::byte level;

Where even `::lerp` would be the library's, the project's own gets another name.
"""

from collections.abc import Iterator

from .....perturb.breaks.changes.editing import put_before, replaced
from .....project.entities import Use
from .....project.symbols import is_local
from .....syntax.symbols import Function
from ...code import words
from ...faults import Fault, Proposals
from ...system_names import is_system_name

_AMBIGUOUS = r"reference to '(\w+)' is ambiguous|call (?:of overloaded|to) '(\w+)\b.* is ambiguous"
_CLASH = (
    r"conflicts with|conflicting (types|declaration)|redeclared as different|redefinition of"
    r"|ambiguating|follows non-static|declared 'extern' and later"
)


def propose(fault: Fault) -> Proposals:
    draft, function = fault.draft, fault.function
    if ambiguous := fault.says(_AMBIGUOUS):
        name = ambiguous[1] or ambiguous[2]
    elif fault.says(_CLASH):
        name = function.name if function and fault.at in function.head else fault.text(fault.at)
    else:
        return
    own = [one for one in draft.declarations(name, fault.step) if not one.symbol.owner]
    is_library = any(one.path not in draft.files for one in (fault.message, *fault.message.notes))
    if not is_library or len({one.symbol.namespace for one in own}) != 1:
        return
    if ambiguous:
        yield [
            put_before(fault, at, f"{own[0].symbol.namespace}::") for at in _bare_uses(fault, name)
        ]
    # A type or a variable of the system's own name is a stand-in for it, and no other thing.
    is_stand_in = is_system_name(name) and own[0].symbol.role != "function"
    if not is_stand_in and _may_be_renamed(fault, name):
        is_private = own[0].path in draft.steps and "static" in words(own[0].source, own[0].tokens)
        uses = draft.tokens_named(name, [own[0].path] if is_private else None)
        yield [replaced(one, one.index, f"{name}_") for one in uses if not _is_another(one)]


def _bare_uses(fault: Fault, name: str) -> Iterator[int]:
    source = fault.source
    declared = {one.index for one in source.outline.symbols}
    for at in source.where(name):
        meant = source.uses.get(at)
        is_hidden = meant is not None and (is_local(meant) or meant.is_in_class)
        is_bare = at not in declared and source.text(at - 1) not in (".", "->", "::")
        if is_bare and not is_hidden and at >= fault.at - 2:
            yield at


def _may_be_renamed(fault: Fault, name: str) -> bool:
    """If the project defines it. A mere prototype is that of the library's function."""
    found = fault.draft.declarations(name)
    is_defined = any(not isinstance(one.symbol, Function) or one.symbol.body for one in found)
    is_ours = all(one.path in fault.draft.own for one in found)
    return is_defined and is_ours and not fault.draft.files_with(f"{name}_")


def _is_another(use: Use) -> bool:
    return use.source.text(use.index - 2) == "std" or use.source.text(use.index - 1) in (".", "->")
