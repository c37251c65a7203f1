"""Splits a change into the users that it left behind, and the rest."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from random import Random

from ....files.edits import Edit
from ....project.codebase import Step
from ....project.entities import Entities, Entity, Use, entities_of
from ....project.symbols import Declared
from ....syntax import Source
from ....syntax.symbols import Function, Symbol
from ..module import Break, BreakModule, Stage
from ..order import in_rounds, shuffled
from ..scene import Scene
from .editing import line_end, line_start, realigned

UNDECLARED = (
    r"undeclared|not (been )?declared|implicit(ly)? declar|no member|not a member|unknown type"
    r"|does not name|does not have any field|no (type|template) named|non-static data member named"
)
# A check of an edited header is slow, so only some of the users in headers are offered.
_HEADER_SHARE, _OTHER_FILES_SHARE = 0.15, 0.85
_MOST_LEFT_EDITS = 8
# A little under what a task's patch may hold.
_LONGEST_PATCH = 5600


@dataclass(frozen=True, kw_only=True)
class Change:
    """The edits that undo a change: to each of an entity's `uses`, and the `rest`.

    Any use may be left behind, or only those that are `eligible`. If the change `is_certain`, each
    then fails. In C it may do so only through the `warning` of that name.
    """

    rest: Sequence[Edit]
    uses: Mapping[Use, Sequence[Edit]]
    expects: str
    eligible: Collection[Use] | None = None
    is_certain: bool = True
    warning: str = ""
    evidence: Sequence[tuple[str, int, int]] = ()


class InterfaceChange(BreakModule):
    """A subclass says which declarations it `fits`, and gives the `change` to one."""

    def fits(self, found: Declared[Symbol]) -> bool:
        """A quick test, which saves looking for the uses of most declarations."""
        raise NotImplementedError

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        raise NotImplementedError

    def entities(self, index: Entities, path: str, rng: Random) -> Iterator[Entity | None]:
        """Those that a file uses, in random order."""
        return map(index.of, shuffled(filter(self.fits, index.used_in(path)), rng))

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: self._round(scene, rng))

    def _round(self, scene: Scene, rng: Random) -> Iterator[Break | None]:
        index = entities_of(scene.symbols)
        homes = [scene.path, *(path for path in scene.headers if rng.random() < 0.5)]
        streams = {path: self.entities(index, path, rng) for path in homes}
        while scene.path in streams:
            home = rng.choice(list(streams)) if rng.random() < _HEADER_SHARE else scene.path
            for entity in filter(None, streams[home]):
                change = self.change(scene, entity, rng) if entity.uses else None
                if found := change and left_behind(scene, home, entity, change, rng):
                    yield found
                    break
            else:
                del streams[home]


def macros_used(index: Entities, path: str, rng: Random) -> Iterator[Entity | None]:
    """The project's macros that a file uses, less those that stand in for another library's."""
    symbols = index.symbols
    for name in shuffled(symbols.uses_in(path), rng):
        defined = [] if name.startswith("__") else symbols.macros(name)
        if any(
            symbols.source(home).may_edit(one.name_token.start, one.name_token.end)
            for home, one in defined
        ):
            tested = rf"(ifndef|undef|defined)[ (]+{name}\b"
            if not re.search(tested, symbols.codebase.files[defined[0][0]]):
                yield index.macro(name)


def left_behind(
    scene: Scene, home: str, entity: Entity, change: Change, rng: Random
) -> Break | None:
    """Whole functions are left behind: some in the file `home`, and often some in other sources."""
    users = defaultdict[tuple[str, range], list[Use]](list)
    for use in change.uses:
        users[use.path, _user_of(use)].append(use)
    ready = defaultdict[str, list[list[Use]]](list)
    for (path, span), uses in users.items():
        is_in_reach = path == home or (change.is_certain and path in scene.others)
        if is_in_reach and _may_stay(scene, entity, change, span, uses):
            ready[path].append(uses)
    if home not in ready:
        return None
    paths = [path for path in shuffled(ready, rng) if path != home]
    paths = paths[: rng.choice((1, 1, 2))] if rng.random() < _OTHER_FILES_SHARE else []
    left: list[list[Use]] = []
    for path in (home, *paths):
        count = rng.choice((1, 1, 2, 3)) if change.is_certain else 1
        for uses in shuffled(ready[path], rng)[:count]:
            if not left or sum(map(len, (*left, uses))) <= _MOST_LEFT_EDITS:
                left.append(uses)
    stayed = set(chain(*left))
    updated = (edits for use, edits in change.uses.items() if use not in stayed)
    return finished(
        scene,
        [[edit for use in uses for edit in change.uses[use]] for uses in left],
        [*change.rest, *chain(*updated)],
        change.expects,
        [entity.evidence, *change.evidence],
    )


def finished(
    scene: Scene,
    sites: Sequence[Sequence[Edit]],
    before: Sequence[Edit],
    expects: str,
    evidence: Sequence[tuple[str, int, int]],
    *,
    at_link: bool = False,
) -> Break | None:
    """With its edits realigned. None if they overlap, or are too many for a task.

    Each site but the first must be sure to fail.
    """
    files = scene.symbols.codebase.files
    sites, before = [realigned(files, site) for site in sites], realigned(files, before)
    edits = sorted(chain(before, *sites), key=lambda one: (one.path, one.start, one.end))
    if any(a.path == b.path and a.end > b.start for a, b in pairwise(edits)):
        return None
    if max(_patch_size(files, before), _patch_size(files, chain(*sites))) > _LONGEST_PATCH:
        return None
    stage: Stage = "link" if at_link else "parse"
    return Break(
        sites=sites, before=before, expects=expects, evidence=evidence, stage=stage, is_certain=True
    )


def is_an_error(step: Step, warning: str) -> bool:
    """For one of the warnings that are on by default."""
    return "-Werror" in step.flags and f"-Wno-{warning}" not in step.flags


def function_around(source: Source, at: int) -> Function | None:
    """The outermost, with its head."""
    return next(
        (one for one in source.outline.functions if one.head.start <= at < one.body.stop), None
    )


def is_compiled(scene: Scene, use: Use) -> bool:
    """Whether the compiler is sure to check it. A macro may drop it, and a template may wait."""
    source, at = use.source, use.index
    if not source.may_edit_tokens(at) or any(at in body for body in source.macro_bodies):
        return False
    function = function_around(source, at)
    in_classes = (one for one in source.outline.records if at in one.body)
    if (function and function.template) or any(one.template for one in in_classes):
        return False
    while source.text(at := at - 1) not in (";", "{", "}", ""):
        if source.text(at) == ")":
            at = source.cursor.partners.get(at, at)
        elif source.text(at) == "(" and source.cursor.is_name(at - 1):
            name = source.text(at - 1)
            if name == "assert" or name.isupper() or scene.symbols.macros(name):
                return False
    return True


def _user_of(use: Use) -> range:
    """The tokens of the function that holds a use, or else of the declaration."""
    if function := function_around(use.source, use.index):
        return range(function.head.start, function.body.stop)
    nodes = [one for one in use.source.outline.tree.walk() if one.start <= use.index < one.end]
    return range(nodes[-1].start, nodes[-1].end)


def _may_stay(scene: Scene, entity: Entity, change: Change, span: range, uses: list[Use]) -> bool:
    path, source = uses[0].path, uses[0].source
    step = scene.symbols.codebase.step(path) if path in scene.others else scene.step
    if change.warning and step.language == "c" and not is_an_error(step, change.warning):
        return False
    if change.eligible is not None and any(use not in change.eligible for use in uses):
        return False
    start, end = source.extent(span)
    if any(one.path == path and start <= one.start < end for one in change.rest):
        return False
    if any(one.path == path and one.symbol.index in span for one in entity.declarations):
        return False
    # A string beside a use would still have the new name.
    quoted = (one.text for one in source.tokens[span.start : span.stop] if one.kind == "string")
    if len(entity.name) > 7 and any(re.search(rf"\b{entity.name}\b", one) for one in quoted):
        return False
    return len(uses) <= _MOST_LEFT_EDITS and all(is_compiled(scene, use) for use in uses)


def _patch_size(files: Mapping[str, str], edits: Iterable[Edit]) -> int:
    """About the length of their diff, found without making it."""
    size, shown = 0, dict[str, int]()
    for edit in sorted(edits, key=lambda one: one.start):
        code = files[edit.path]
        start, end = line_start(code, edit.start), line_end(code, edit.end)
        size += (
            end - start + len(edit.text) + (0 if edit.path in shown else 4 * len(edit.path) + 30)
        )
        for _ in range(3):
            start, end = line_start(code, max(start - 1, 0)), line_end(code, end)
        size += end - max(start, shown.get(edit.path, 0)) + 30
        shown[edit.path] = end
    return size
