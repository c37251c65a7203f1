"""Copies of a project's headers among the system's, which would show an agent the fix."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..compiler.driver import Driver
from ..project.codebase import Codebase
from ..repair.once import once_per_process

# Another release of a header shares most of its lines; another library's `error.h` almost none.
_LEAST_SHARE_OF_LINES, _SHORTEST_LINE = 0.25, 12


def installed_copies(codebase: Codebase, driver: Driver) -> Iterator[str]:
    """The real path of each."""
    installed = _files_by_name(driver.installation.header_folders)
    for path in codebase.own:
        named = installed.get(os.path.basename(path), ())
        for other in {os.path.realpath(one) for one in named if os.access(one, os.R_OK)}:
            own = _telling_lines(codebase.files[path])
            shared = own & _telling_lines(Path(other).read_text(errors="replace"))
            if len(shared) > _LEAST_SHARE_OF_LINES * len(own):
                yield other


@once_per_process
def _files_by_name(folders: Sequence[str]) -> dict[str, set[str]]:
    real = {Path(folder).resolve() for folder in folders}
    found = defaultdict(set)
    for top in (one for one in real if real.isdisjoint(one.parents)):
        for folder, _, names in os.walk(top):
            for name in names:
                found[name].add(os.path.join(folder, name))
    return found


def _telling_lines(text: str) -> set[str]:
    """Licence notices and includes are alike in headers that have nothing else in common."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    common = ("*", "/*", "//", "#include", "#if", "#endif", 'extern "C"')
    return {line for line in lines if len(line) >= _SHORTEST_LINE and not line.startswith(common)}
