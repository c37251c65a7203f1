"""A class whose `unique_ptr` points at a type that only its source completes.

Before: std::unique_ptr<Impl> impl_;     After: the class also declares ~Engine();
                                                and its source has Engine::~Engine() = default;
"""

import re

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import line_end
from .....project.symbols import Declared
from .....syntax.symbols import Function, Record
from ...code import below, erased, is_destructor, words
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    found = fault.says(r"'sizeof' to (?:an )?incomplete type '(?:.*::)?(\w+)'")
    said = " ".join(one.text for one in fault.message.notes)
    if not (found and re.search("unique_ptr|default_delete", fault.message.path + said)):
        return
    source = fault.source
    for at in (one for one in source.where(found[1]) if source.text(one - 2) == "unique_ptr"):
        for owner in list(fault.draft.meanings.classes_around(fault.path, at))[:1]:
            name = owner.symbol.name
            own = [one for one in fault.draft.find(Function, name) if one.symbol.owner == name]
            homes = {one.path for one in fault.draft.find(Record, found[1])}
            defined = [
                one
                for one in own
                if one.symbol.body and one.path in homes & fault.draft.steps.keys()
            ]
            inside = [one for one in own if one.symbol.is_in_class]
            if defined and inside and (declaration := _declared(inside, name)):
                home, last = defined[-1], defined[-1].symbol.body[-1]
                end = line_end(home.source.code, home.source.tokens[last].end)
                yield [declaration, Edit(end, end, f"\n{name}::~{name}() = default;\n", home.path)]


def _declared(members: list[Declared[Function]], name: str) -> Edit | None:
    """A destructor that does nothing moves to the source. One that does more is left."""
    own = next(filter(is_destructor, members), None)
    if own is None:
        return below(members[0], f"~{name}();")
    if len(own.symbol.body) == 2:
        return erased(own, own.symbol.body)._replace(text=";")
    is_defaulted = words(own.source, own.symbol.head)[-2:] == ["=", "default"]
    return erased(own, own.symbol.head[-2:]) if is_defaulted else None
