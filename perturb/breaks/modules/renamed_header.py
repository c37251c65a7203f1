"""A header was renamed or moved, and some files still include it by its old path.

#include "util/hash.h"      ->      #include "util/hash_utils.h"
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from random import Random

from ....files.edits import Edit
from ..changes.includes import includes_of
from ..changes.leaving import finished
from ..changes.old_names import old_name
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene

_NOT_FOUND = "No such file|file not found"
# A folder with fewer is for one purpose, and never held this header.
_FEWEST_HEADERS = 5


class RenamedHeader(BreakModule):
    name = "renamed_header"
    family = "header"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    codebase = scene.symbols.codebase
    for include, header in shuffled(includes_of(scene.symbols, scene.step).of(scene.path), rng):
        old = header in codebase.own and _old_path(scene, PurePosixPath(include.path), rng)
        if not old or header in (step.source for step in codebase.steps):
            continue
        line = re.compile(
            rf'^[ \t]*#[ \t]*include[ \t]*["<]({re.escape(include.path)})[">]', re.MULTILINE
        )
        edits = {
            path: [Edit(*one.span(1), old, path) for one in line.finditer(codebase.files[path])]
            for path in scene.symbols.files_with(re.findall(r"\w+", PurePosixPath(header).name)[0])
        }
        others = [
            path
            for path in shuffled(scene.others, rng)
            if edits.get(path) and header in codebase.step(path).reads
            if not any(
                start <= edits[path][0].start < end
                for start, end in codebase.inactive.get(path, ())
            )
        ]
        sites = [edits.pop(path) for path in (scene.path, *others[: rng.randrange(3)])]
        # The change must show the new path at least once.
        if before := [edit for own in edits.values() for edit in own]:
            yield finished(scene, sites, before, _NOT_FOUND, [])


def _old_path(scene: Scene, path: PurePosixPath, rng: Random) -> str | None:
    files = scene.symbols.codebase.files
    stems = [
        old_name(scene.symbols, path.stem, "header", rng),
        f"{path.stem}_utils",
        f"{path.stem}_defs",
    ]
    options = [path.with_stem(stem) for stem in stems if stem and path.stem.islower()]
    if path.parent.name:
        homes = Counter(
            PurePosixPath(one).parent.name for one in files if one.endswith(path.suffix)
        )
        folders = sorted(one for one, count in homes.items() if one and count >= _FEWEST_HEADERS)
        options += [path.parent.with_name(rng.choice(folders)) / path.name] * 2 if folders else []
    free = [
        str(one) for one in options if not any(f"/{file}".endswith(f"/{one}") for file in files)
    ]
    return rng.choice(free) if free else None
