"""A pointer parameter was made const, and what it is handed on to was not.

static int count(const node *list)      ->      static int count(node *list)
const char *p = text;                   ->      char *p = text;
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import Use, entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function, Parameter
from ..changes.callers import all_pass_mutable
from ..changes.calls import sort_of, words
from ..changes.definitions import own_functions
from ..changes.editing import removed
from ..changes.leaving import finished, is_an_error, is_compiled
from ..changes.signatures import written_signature
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene

_DISCARDED = r"discards|drops|invalid conversion|cannot (convert|initialize)|no matching"


class ConstParameter(BreakModule):
    name = "const_parameter"
    family = "conversion"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        if scene.step.language == "c" and not is_an_error(scene.step, "discarded-qualifiers"):
            return iter(())
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    source = scene.source
    for function in shuffled(own_functions(scene), rng):
        for number, parameter in enumerate(function.symbol.parameter_list):
            if not (function.symbol.body and _is_const(function, parameter)):
                continue
            meant = ((at, source.uses.get(at)) for at in function.symbol.body)
            places = [at for at, one in meant if one and one.index == parameter.index]
            for at in shuffled(places, rng):
                use = Use(scene.path, source, at)
                site = _copy(use) or _callee(scene, use, parameter, function)
                if (
                    site
                    and is_compiled(scene, use)
                    and (before := _mutable(scene, function, number))
                ):
                    yield finished(scene, [site], before, _DISCARDED, [function.evidence])


def _is_const(function: Declared[Function], parameter: Parameter) -> bool:
    written = words(function.source, parameter.span)
    is_indirect = sort_of(function.source, parameter) in ("pointer", "reference")
    return is_indirect and written[0] == "const" and written.count("*") < 2


def _copy(use: Use) -> list[Edit]:
    """The `const` of a local pointer that starts with the parameter's value."""
    source = use.source
    for local in source.outline.variables:
        if local.value.start == use.index and local.value and local.sort == "pointer":
            is_whole = source.text(use.index + 1) in (";", ",", "+")
            if is_whole and source.text(local.specifiers.start) == "const":
                return [removed(use, local.specifiers.start)]
    return []


def _callee(scene: Scene, use: Use, parameter: Parameter, caller: Declared[Function]) -> list[Edit]:
    """The `const` of the parameter that it is passed to, in each declaration that has it."""
    source, index = use.source, entities_of(scene.symbols)
    opening = use.index - 1
    while source.text(opening) not in ("(", ";", "{", ""):
        opening = min(opening, source.cursor.partners.get(opening, opening)) - 1
    arguments, whole = source.cursor.items(opening), range(use.index, use.index + 1)
    if whole not in arguments or not source.cursor.is_name(opening - 1):
        return []
    callee, number = index.meanings.of(use.path, opening - 1), arguments.index(whole)
    if (
        isinstance(callee, str)
        or not isinstance(callee.symbol, Function)
        or callee.symbol.name == caller.symbol.name
    ):
        return []
    function = Declared(callee.path, callee.source, callee.symbol)
    taking = callee.symbol.parameter_list[number : number + 1]
    if (
        not taking
        or not _is_const(function, taking[0])
        or words(callee.source, taking[0].type) != words(source, parameter.type)
    ):
        return []
    edits = _mutable(scene, function, number, Use(use.path, source, opening - 1))
    return edits if all(scene.may_edit(one.path) for one in edits) else []


def _mutable(
    scene: Scene, function: Declared[Function], number: int, but: Use | None = None
) -> list[Edit]:
    """Empty if a call, other than `but`, needs the `const`."""
    entity = entities_of(scene.symbols).of(function)
    functions = entity.functions if entity else []
    is_plain = len(set(map(written_signature, functions))) == 1
    if not (entity and is_plain and all_pass_mutable(scene.symbols, entity, number, but)):
        return []
    return [removed(one, one.symbol.parameter_list[number].span.start) for one in functions]
