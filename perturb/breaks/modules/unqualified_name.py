"""A name lacks its namespace, its class or its `struct`.

std::string name;           ->      string name;
struct print_job *job;      ->      print_job *job;
"""

from ....files.edits import Edit
from ....syntax.symbols import Alias
from ....syntax.words import CPP_LIBRARY_TYPES, CPP_TEMPLATES
from ...modules.dropped_qualifier import DroppedQualifier
from ...modules.dropped_tag import DroppedTag
from ..local import Bodies, RowModule


class UnqualifiedName(RowModule):
    name = "unqualified_name"
    family = "name"
    expects = "undeclared|not declared|unknown type|not name a type|must use|no template named"
    actions = ((DroppedQualifier, "delete"), (DroppedTag, "delete"))

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """Not where a `typedef`, a `using` or the arguments' namespace would find the name."""
        at = code.source.index_at(edit.end)
        name = code.text(at)
        if code.is_c:
            return not code.symbols.find(Alias, name, code.step)
        if code.text(at - 3) == "::" or code.layout.find("using namespace"):
            return False
        if code.text(at - 2) == "std":
            is_bare = any(code.text(one - 3) == "using" for one in code.layout.places[name])
            return name in CPP_LIBRARY_TYPES | CPP_TEMPLATES and not is_bare
        function, meant = code.inside.get(at), code.meanings(at)
        is_near = function and code.text(at - 2) in (
            function.owner,
            *function.namespace.split("::"),
        )
        owners = {one.symbol.owner for one in meant}
        return not is_near and owners == {code.text(at - 2)}
