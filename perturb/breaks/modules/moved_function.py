"""A function moved into a class or out of one, and some callers look in the old place.

Table::Open(file);      ->      Open(file);
Checksum(data);         ->      Block::Checksum(data);
"""

from random import Random

from ....files.edits import Edit
from ....project.entities import Entity, entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function, Record, Symbol
from ..changes.definitions import has_specifier, named_in
from ..changes.editing import indent_at, line_end, line_start, put_before, replaced, without_lines
from ..changes.leaving import UNDECLARED, Change, InterfaceChange
from ..scene import Scene


class MovedFunction(InterfaceChange):
    name = "moved_function"
    family = "member"
    languages = ("cpp",)

    def fits(self, found: Declared[Symbol]) -> bool:
        one = found.symbol
        is_prototype = isinstance(one, Function) and not (one.body or one.template)
        is_static = found.source.text(found.tokens.start) == "static"
        return is_prototype and found.source.language == "cpp" and is_static == one.is_in_class

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        if len(entity.functions) != 2:
            return None
        prototype, definition = sorted(entity.functions, key=lambda one: bool(one.symbol.body))
        lines = without_lines(prototype, range(prototype.tokens.start, prototype.tokens.stop + 1))
        if not lines or not definition.symbol.body or prototype.symbol.body:
            return None
        if prototype.symbol.is_in_class:
            return _was_free(scene, entity, prototype, definition, lines)
        return _was_member(scene, entity, prototype, definition, lines)


def _was_free(
    scene: Scene,
    entity: Entity,
    prototype: Declared[Function],
    definition: Declared[Function],
    lines: Edit,
) -> Change | None:
    meanings = entities_of(scene.symbols).meanings
    owner, code = meanings.owner_of(prototype), prototype.source.code
    if not owner or owner.symbol.is_in_class or prototype.symbol.access != "public":
        return None
    # A free function reaches only public members, and only through their class or an object.
    if any(
        one.access != "public" or definition.source.text(at - 1) not in (".", "->", "::")
        for at, one in named_in(scene, definition)
        if one.is_in_class
    ):
        return None
    text = _reindented(prototype, lines, "").replace("static ", "", 1)
    at = line_end(code, owner.source.tokens[owner.symbol.body[-1]].start)
    qualified = [use for use in entity.uses if use.source.text(use.index - 2) == owner.symbol.name]
    index = definition.symbol.index
    return Change(
        rest=[
            lines,
            Edit(at, at, f"\n{text}", owner.path),
            replaced(definition, range(index - 2, index), ""),
        ],
        uses={use: [replaced(use, range(use.index - 2, use.index), "")] for use in qualified},
        eligible=[
            use
            for use in qualified
            if not any(
                meanings.member(one, entity.name)
                for one in meanings.classes_around(use.path, use.index)
            )
        ],
        expects=UNDECLARED,
    )


def _was_member(
    scene: Scene,
    entity: Entity,
    prototype: Declared[Function],
    definition: Declared[Function],
    lines: Edit,
) -> Change | None:
    """Of the nearest class above it in its header that its signature names."""
    source, index = prototype.source, prototype.symbol.index
    above = [
        one
        for one in source.outline.records
        if one.body.stop < index and one.name and not (one.template or one.is_in_class)
        if one.namespace == prototype.symbol.namespace
        if one.name in source.cursor.texts[prototype.tokens.start : prototype.tokens.stop]
    ]
    if (
        not above
        or definition.symbol.owner
        or has_specifier(prototype, "extern")
        or any(use.source.text(use.index - 1) == "::" for use in entity.uses)
    ):
        return None
    owner: Declared[Record] = Declared(prototype.path, source, above[-1])
    methods = [one for one in scene.symbols.members(owner) if one.symbol.access == "public"]
    if not methods or any(one.symbol.name == entity.name for one in scene.symbols.members(owner)):
        return None
    last = methods[-1]
    stop = source.cursor.statement_end(last.symbol.index)
    at, indent = (
        line_end(source.code, source.tokens[stop - 1].start),
        indent_at(source.code, source.tokens[last.tokens.start].start),
    )
    text = _reindented(prototype, lines, indent, "static ")
    qualifier = f"{owner.symbol.name}::"
    return Change(
        rest=[
            lines,
            Edit(at, at, f"\n{text}", owner.path),
            put_before(definition, definition.symbol.index, qualifier),
        ],
        uses={use: [put_before(use, use.index, qualifier)] for use in entity.uses},
        expects=f"{UNDECLARED}|incomplete type",
    )


def _reindented(
    prototype: Declared[Function], lines: Edit, indent: str, specifier: str = ""
) -> str:
    """The prototype's lines, with its comment."""
    code, start = prototype.source.code, prototype.source.tokens[prototype.tokens.start].start
    text = (code[lines.start : start] + specifier + code[start : lines.end]).strip("\n")
    old = code[line_start(code, start) : start]
    return "".join(f"{indent}{line.removeprefix(old)}\n" for line in text.split("\n"))
