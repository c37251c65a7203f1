"""The project gave up its own name for a function of the C library, and some callers still use it.

the change:     removes #define spool_free free
left behind:    free(job);      ->      spool_free(job);
"""

import re
from collections import Counter
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import Entity, Use, entities_of
from ..changes.editing import line_end, replaced
from ..changes.leaving import UNDECLARED, Change, left_behind
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene

# What projects wrap, to choose an allocator or to suit a platform.
_WRAPPED = frozenset(
    """malloc calloc realloc free strdup strndup snprintf vsnprintf strcasecmp strncasecmp strtod
    strtol strtoll strerror memmove memcmp memchr getenv fopen fileno isatty open close read write
    poll""".split()  # noqa: SIM905
)
_PREFIX = re.compile(r"[a-z]{2,}__?(?=[a-z])")
_MOST_FILES, _FEWEST_WITH_PREFIX = 5, 3


class DroppedWrapper(BreakModule):
    name = "dropped_wrapper"
    family = "name"
    languages = ("c",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    symbols = scene.symbols
    called = sorted(_WRAPPED.intersection(symbols.uses_in(scene.path)))
    if not (called and (prefix := _prefix(scene)) and (home := _home(scene))):
        return
    readers = {step.source for step in symbols.codebase.reached_by([home.path])}
    for name in shuffled(called, rng):
        old, paths = prefix + name, [one for one in symbols.files_with(name) if one in readers]
        if old in symbols.words or symbols.macros(name) or len(paths) > _MOST_FILES:
            continue
        uses = [
            use
            for path in paths
            if path in symbols.codebase.own
            for use in _calls(scene, path, name)
        ]
        change = Change(
            rest=[home._replace(text=f"\n#define {old} {name}\n")],
            uses={use: [replaced(use, use.index, old)] for use in uses},
            expects=rf"^(?=.*\b{old}\b).*({UNDECLARED})",
            warning="implicit-function-declaration",
        )
        entity = Entity(name, (), uses, (), (home.path, home.start - 1, home.start))
        yield left_behind(scene, scene.path, entity, change, rng)


def _calls(scene: Scene, path: str, name: str) -> list[Use]:
    source, meanings = scene.symbols.source(path), entities_of(scene.symbols).meanings
    return [
        Use(path, source, at)
        for at in scene.symbols.uses_in(path).get(name, ())
        if source.text(at + 1) == "(" and source.text(at - 1) not in (".", "->")
        if meanings.of(path, at) == "library"
    ]


def _prefix(scene: Scene) -> str | None:
    """That of the source's functions, if it stands for the project, as `uv__` does for libuv."""
    names = (one.name for one in scene.source.outline.functions if one.body)
    counts = Counter(found[0] for name in names if (found := _PREFIX.match(name)))
    prefix, count = next(iter(counts.most_common(1)), ("", 0))
    is_projects = prefix.strip("_") in scene.symbols.codebase.name.lower()
    return prefix if is_projects and count >= _FEWEST_WITH_PREFIX else None


def _home(scene: Scene) -> Edit | None:
    """The place below the includes of the header that most sources read."""
    codebase = scene.symbols.codebase
    headers = (one for one in scene.step.reads if one in codebase.own)
    for path in sorted(headers, key=lambda one: -len(codebase.reached_by([one]))):
        source = scene.symbols.source(path)
        for include in source.includes[::-1]:
            at = line_end(source.code, include.end)
            if source.may_edit(include.start, include.end) and source.code.startswith("\n", at):
                return Edit(at, at, "", path)
    return None
