"""One of the project's names that the standard library has since taken.

Before: typedef unsigned char byte;     After: typedef unsigned char byte;
        using namespace std;                   using namespace std;
        byte level;                            ::byte level;

Where even `::lerp` would be the library's, the project's own gets another name.
"""

from .....perturb.breaks.changes.editing import put_before, replaced
from .....project.symbols import is_local
from ...faults import Fault, Proposals
from ...system_names import CPP_NAMES, is_system_name

_CLASH = (
    r"conflicts with|conflicting (types|declaration)|redeclared as different|redefinition of"
    r"|ambiguating|follows non-static|declared 'extern' and later"
)


def propose(fault: Fault) -> Proposals:
    draft = fault.draft
    ambiguous = fault.says(
        r"reference to '(\w+)' is ambiguous|call (?:of overloaded|to) '(\w+)\b.* is ambiguous"
    )
    in_head = fault.function and fault.at in fault.function.head and fault.function.name
    name = ambiguous[1] or ambiguous[2] if ambiguous else in_head or fault.text(fault.at)
    own = [one for one in draft.declarations(name, fault.step) if not one.symbol.owner]
    is_library = any(one.path not in draft.files for one in (fault.message, *fault.message.notes))
    if not own or not is_library or len({one.symbol.namespace for one in own}) > 1:
        return
    if ambiguous:
        source, scope = fault.source, f"{own[0].symbol.namespace}::"
        declared = {one.index for one in source.outline.symbols}
        bare = [
            at
            for at in source.where(name)
            if at not in declared
            and source.text(at - 1) not in (".", "->", "::")
            and at >= fault.at - 2
            if not ((meant := source.uses.get(at)) and (is_local(meant) or meant.is_in_class))
        ]
        yield [put_before(fault, at, scope) for at in bare]
    is_defined = any(getattr(one.symbol, "body", True) for one in draft.declarations(name))
    is_ours = all(one.path in draft.own for one in draft.declarations(name))
    is_new = name not in CPP_NAMES or name == "lerp" or ambiguous
    if (
        (ambiguous or fault.says(_CLASH))
        and is_defined
        and is_ours
        and not draft.files_with(f"{name}_")
    ):
        is_function = own[0].symbol.role == "function"
        if is_new and (is_function or not is_system_name(name)):
            paths = (
                [own[0].path]
                if all(one.path in draft.steps for one in own)
                and "static" in map(own[0].source.text, own[0].tokens)
                else None
            )
            uses = (
                one
                for one in draft.tokens_named(name, paths)
                if one.source.text(one.index - 2) != "std"
                and one.source.text(one.index - 1) not in (".", "->")
            )
            yield [replaced(one, one.index, f"{name}_") for one in uses]
