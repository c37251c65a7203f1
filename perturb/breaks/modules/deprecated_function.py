"""Code calls a function that is deprecated in favour of its successor.

list_free(items);      ->      list_destroy(items);

The change renamed the function, and kept its old name as a deprecated one that forwards to it. The
true fix removes that with its last caller, but an answer need not.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from statistics import mode

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function
from ..changes.calls import words
from ..changes.definitions import own_functions
from ..changes.editing import indent_at, line_end, replaced
from ..changes.leaving import Change, is_an_error, left_behind
from ..changes.renaming import declared_as, earlier_name, mentioned_as
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene


class DeprecatedFunction(BreakModule):
    name = "deprecated_function"
    family = "warning"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        is_strict = is_an_error(scene.step, "deprecated-declarations")
        return in_rounds(lambda: _breaks(scene, rng)) if is_strict else iter(())


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    used = scene.symbols.uses_in(scene.path)
    declared = [one for path in scene.headers for one in own_functions(scene, path)]
    for function in shuffled(declared, rng):
        entity = entities_of(scene.symbols).of(function) if function.symbol.name in used else None
        old = entity and len(entity.functions) <= 2 and earlier_name(scene, entity, rng)
        if entity and old and (forwarder := _forwarder(function, old, _one_indent(scene))):
            change = Change(
                rest=[*declared_as(entity, old), *mentioned_as(entity, old)],
                uses={use: [replaced(use, use.index, old)] for use in entity.uses},
                expects="deprecated",
                is_certain=False,
            )
            if found := left_behind(scene, scene.path, entity, change, rng):
                yield replace(found, sites=[[*found.sites[0], forwarder]], brought=[forwarder])


def _one_indent(scene: Scene) -> str:
    first_lines = re.findall(r"\n\S.*\{\n([ \t]+)\w|\n\{\n([ \t]+)\w", scene.source.code)
    return mode(map("".join, first_lines)) if first_lines else "    "


def _forwarder(function: Declared[Function], old: str, one_indent: str) -> Edit | None:
    source, symbol = function.source, function.symbol
    names = [source.text(one.index) for one in symbol.parameter_list if one.index]
    if (
        len(names) < len(symbol.parameter_list)
        or symbol.body
        or not symbol.result
        or "(" in words(source, range(symbol.head.start, symbol.index))
        or "&&" in words(source, symbol.parameters)
    ):
        return None
    head = range(symbol.specifiers.start, symbol.index)
    kept = [at for at in head if at >= symbol.result.start or source.text(at) == "const"]
    result = source.code[source.tokens[kept[0]].start : source.tokens[symbol.index].start]
    is_static = "static" in words(source, head)
    linkage = (
        "static " * is_static
        if symbol.is_in_class
        else "static inline "
        if source.language == "c"
        else "inline "
    )
    constness = " const" * (source.text(symbol.suffix.start) == "const")
    call = f"{'' if result.strip() == 'void' else 'return '}{symbol.name}({', '.join(names)});"
    indent = indent_at(source.code, source.tokens[symbol.head.start].start)
    lines = (
        f'__attribute__((deprecated("use {symbol.name}() instead")))',
        " ".join(
            f"{linkage}{result}{old}{source.written(symbol.parameters)}{constness} {{".split()
        ),
        f"{one_indent}{call}",
        "}",
    )
    at = line_end(source.code, source.tokens[symbol.head.stop].start)
    gap = "" if source.code.startswith("\n", at) else "\n"
    text = "".join(f"{indent}{line}\n" for line in lines)
    return Edit(at, at, f"\n{text}{gap}", function.path)
