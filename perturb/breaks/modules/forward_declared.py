"""A class is only forward-declared where its members are needed.

#include "table.h"      ->      (nothing)           in a source whose header has `class Table;`
#include "table.h"      ->      class Table;        in a header
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Record, Variable
from ..changes.editing import line_start, without_lines
from ..changes.includes import (
    MISSING,
    forward_declaration,
    includes_of,
    is_own_header,
    spelling,
    with_include,
    without_include,
)
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class ForwardDeclared(BreakModule):
    name = "forward_declared"
    family = "type name"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        includes = includes_of(scene.symbols, scene.step)
        for path in (scene.path, *scene.headers):
            for include, header in shuffled(includes.of(path), rng):
                if (
                    header.startswith("<")
                    or is_own_header(path, header)
                    or includes.comes_in_time(header, path, include)
                ):
                    continue
                lost = without_include(scene.symbols, path, include)
                for record in shuffled(_needed_whole(scene, path, header), rng):
                    if path == scene.path:
                        readers = includes.read_without(include)[:-1]
                        before = _was_included(scene, readers, record, spelling(include))
                        site = [lost] if before else []
                    else:
                        before, site = [], _declared_instead(scene, lost, record)
                    if site and (
                        found := finished(scene, [site], before, MISSING, [record.evidence])
                    ):
                        yield found
                        break


def _needed_whole(scene: Scene, path: str, header: str) -> list[Declared[Record]]:
    """The classes of `header` of which a file uses a member, or holds a value."""
    index, source = entities_of(scene.symbols), scene.symbols.source(path)
    owners = [index.meanings.owner_of(one) for one in index.used_in(path) if one.path == header]
    for one in source.outline.variables:
        if one.sort == "object" and one.place == "member" and source.text(one.index - 1) != "&":
            held = index.meanings.type_of(Declared[Variable](path, source, one))
            owners.append(None if isinstance(held, str) else held)
    return [
        one
        for one in dict.fromkeys(owners)
        if one and one.path == header and one.source.text(one.symbol.keyword + 1) != "{"
        if not (one.symbol.template or one.symbol.is_in_class)
    ]


def _was_included(
    scene: Scene, headers: list[str], record: Declared[Record], spelled: str
) -> list[Edit]:
    """Puts the include back in the header that now has the forward declaration."""
    symbols = scene.symbols
    for path in (one for one in headers if one in symbols.codebase.own):
        if tokens := forward_declaration(symbols, path, record):
            gone = without_lines(Declared(path, symbols.source(path), record.symbol), tokens)
            if gone and (added := with_include(symbols, path, spelled)):
                return [gone, added]
    return []


def _declared_instead(scene: Scene, lost: Edit, record: Declared[Record]) -> list[Edit]:
    """The forward declaration stands above the first declaration in the class's namespace."""
    source = scene.symbols.source(lost.path)
    named = scene.symbols.uses_in(lost.path).get(record.symbol.name, ())
    if source.language == "c" and any(source.text(at - 1) != "struct" for at in named):
        return []  # Its typedef would be lost too.
    if forward_declaration(scene.symbols, lost.path, record):
        return [lost]
    alike = (one for one in source.outline.records if one.namespace == record.symbol.namespace)
    first = next((one for one in alike if not one.is_in_class), None)
    where = first and Declared(lost.path, source, first)
    if not where or not (
        lines := without_lines(
            where, range(where.tokens.start, source.cursor.statement_end(where.tokens.stop))
        )
    ):
        return []
    at = line_start(source.code, lines.start + source.code.startswith("\n", lines.start))
    declared = f"{record.source.text(record.symbol.keyword)} {record.symbol.name};\n\n"
    return [lost, Edit(at, at, declared, lost.path)]
