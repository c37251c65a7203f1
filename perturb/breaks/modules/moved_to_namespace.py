"""Declarations moved to another namespace, and some users look in the old one.

config::kNumLevels      ->      kNumLevels
Checksum(data)          ->      detail::Checksum(data)
"""

import re
from random import Random

from ....files.edits import Edit
from ....project.entities import Entity
from ....project.symbols import Declared
from ....syntax.symbols import Symbol
from ..changes.definitions import named_in
from ..changes.editing import line_end, replaced, without_gap, without_lines
from ..changes.leaving import UNDECLARED, Change, InterfaceChange
from ..scene import Scene

_USUAL_NAMESPACES = ("detail", "internal", "impl", "util")


class MovedToNamespace(InterfaceChange):
    name = "moved_to_namespace"
    family = "name"
    languages = ("cpp",)

    def fits(self, found: Declared[Symbol]) -> bool:
        return not found.symbol.owner and found.symbol.role != "enumerator"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        """It stood one namespace further out, or one further in."""
        if len(entity.declarations) > 2 or any(
            one.source.language == "c" for one in entity.declarations
        ):
            return None
        inner = entity.declarations[0].symbol.namespace.rpartition("::")[2]
        qualified = [use for use in entity.uses if use.source.text(use.index - 2) == inner]
        needed = (other for one in entity.declarations for _, other in named_in(scene, one))
        is_all_qualified = qualified and len(qualified) == len(entity.uses)
        if is_all_qualified and not any(one.namespace.endswith(inner) for one in needed):
            rest = [edit for one in entity.declarations for edit in _hoisted(one, inner)]
            if len(rest) == 2 * len(entity.declarations):
                uses = {
                    use: [replaced(use, range(use.index - 2, use.index), "")] for use in qualified
                }
                # A call may still find the function in the namespace of an argument.
                is_certain = entity.declarations[0].symbol.role != "function"
                eligible = [use for use in uses if f"namespace {inner}" not in use.source.code]
                return Change(
                    rest=rest,
                    uses=uses,
                    eligible=eligible,
                    expects=UNDECLARED,
                    is_certain=is_certain,
                )
        return _from_inner(scene, entity, rng)


def _from_inner(scene: Scene, entity: Entity, rng: Random) -> Change | None:
    """`detail::Name` became plain `Name`."""
    free = [one for one in _USUAL_NAMESPACES if one not in scene.symbols.uses_in(scene.path)]
    is_shared = any(one.path in scene.step.reads for one in entity.declarations)
    if not (free and is_shared) or entity.declarations[0].symbol.role == "type":
        return None
    old, rest = rng.choice(free), list[Edit]()
    for one in entity.declarations:
        if not (lines := _lines(one)):
            return None
        rest.append(Edit(lines[0], lines[0], f"namespace {old} {{\n", one.path))
        rest.append(Edit(lines[1], lines[1], f"}}  // namespace {old}\n", one.path))
    uses = {use: [replaced(use, use.index, f"{old}::{entity.name}")] for use in entity.uses}
    return Change(rest=rest, uses=uses, expects=UNDECLARED)


def _hoisted(found: Declared[Symbol], namespace: str) -> list[Edit]:
    """Moves a declaration to just above its namespace."""
    code, lines = found.source.code, _lines(found)
    openings = re.compile(rf"^(//.*\n)*namespace {namespace}\b", re.MULTILINE)
    above = list(openings.finditer(code, 0, lines[0])) if lines else []
    if not (lines and above):
        return []
    at = above[-1].start()
    return [
        Edit(at, at, f"{code[lines[0] : lines[1]]}\n", found.path),
        without_gap(code, Edit(*lines, "", found.path)),
    ]


def _lines(found: Declared[Symbol]) -> tuple[int, int] | None:
    """The start and end of all its lines, with its comment."""
    source = found.source
    end = source.cursor.statement_end(found.tokens.stop)
    if not (edit := without_lines(found, range(found.tokens.start, end))):
        return None
    text = source.code[edit.start : edit.end]
    start = edit.start + len(text) - len(text.lstrip("\n"))
    return start, line_end(source.code, source.tokens[end - 1].start)
