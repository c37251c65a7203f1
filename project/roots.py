"""Where a project begins and ends. Its untrusted compile_commands.json has no say in that."""

import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from .bounds import Bounds, real_path
from .project import DATABASE
from .scripts import MAKEFILES

_BUILD_SCRIPTS = ("CMakeLists.txt", "meson.build")
_REPOSITORY_SIGNS = (".git", ".hg", ".svn")
_SOURCE_SIGNS = (*_BUILD_SCRIPTS, "configure", "configure.ac", *_REPOSITORY_SIGNS)
_DATABASES = (DATABASE, f"build/{DATABASE}")
_SOURCES_FOLDER = re.compile(r"src|sources?|lib|app|tests?|examples?|tools", re.I)
_BUILD_SIGNS = ("CMakeCache.txt", "meson-info", "config.status", "build.ninja")
# `build`, `out.x64`, `cmake-build-debug`.
_BUILD_NAME = re.compile(r"(.*[_.-])?(build|bld|out|obj|debug|release)(dir|s|[_.-].*)?", re.I)
_SCRIPTS_FOLDER = re.compile(r"(cmake|meson|builds?|contrib|projects)([_-]\w+)?", re.I)
_TOP_SIGNS = (".git", ".hg", "LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING")
_MOST_LEVELS, _MOST_RECORD_BYTES, _MOST_VOTES = 3, 4 << 20, 200


def root_of(folder: Path) -> Path:
    """The project whose compile_commands.json is in `folder`: that, unless it is a build folder."""
    return _top_of(_source_of(folder))


def root_of_file(path: Path) -> Path:
    """The project of a source file: its repository, or the highest folder with a build script."""
    root = path.parent
    if _SOURCES_FOLDER.fullmatch(root.name) and not holds_unrelated_things(root.parent):
        root = root.parent
    for folder in takewhile(lambda one: not holds_unrelated_things(one), path.parents):
        if _has_any(folder, _REPOSITORY_SIGNS):
            return folder
        if _has_any(folder, (*_SOURCE_SIGNS, *MAKEFILES, *_DATABASES)):
            root = min(root, folder, key=lambda one: len(one.parts))
    return root


def _top_of(source: Path) -> Path:
    """Some projects keep their build scripts apart, in a folder such as `build/cmake`."""
    for inner in takewhile(
        lambda one: _SCRIPTS_FOLDER.fullmatch(one.name), (source, source.parent)
    ):
        if _has_any(source, _TOP_SIGNS) or holds_unrelated_things(inner.parent):
            break
        if _has_any(inner.parent, _TOP_SIGNS):
            return inner.parent
    return source


def former_root(bounds: Bounds, sources: Sequence[Path]) -> Path | None:
    """The folder that `sources` take for the root, if the project has been moved or copied."""
    votes: Counter[Path] = Counter()
    for source in map(Path, map(os.path.normpath, sources[:_MOST_VOTES])):
        if bounds.stored_path(source):
            return None
        # The longest end of its path that leads to a file here.
        for above in reversed(source.parents[:-1]):
            if os.path.isfile(bounds.root / source.relative_to(above)):
                votes[above] += 1
                break
    return max(votes, key=votes.__getitem__, default=None)


def _source_of(folder: Path) -> Path:
    if _has_any(folder, _SOURCE_SIGNS):
        return folder
    above = [one for one in folder.parents[:_MOST_LEVELS] if not holds_unrelated_things(one)]
    if source := _recorded_source(folder):
        return source
    is_named_so = _BUILD_NAME.fullmatch(folder.name)
    if is_named_so or _has_any(folder, _BUILD_SIGNS):
        marked = (one for one in above if _has_any(one, (*_SOURCE_SIGNS, "Makefile")))
        return next(marked, folder.parent if is_named_so and folder.parent in above else folder)
    return folder


def build_folders(root: Path, places: set[Path]) -> Iterator[Path]:
    """The folders at or above `places`, outside `root`, where CMake or Meson built `root`."""
    outside = [place for place in places if not place.is_relative_to(root)]
    for folder in sorted({above for place in outside for above in (place, *place.parents)}):
        source = _recorded_source(folder)
        if source and _top_of(source) == root and not root.is_relative_to(folder):
            yield folder


def _has_any(folder: Path, names: tuple[str, ...]) -> bool:
    return any(os.path.exists(folder / name) for name in names)


def holds_unrelated_things(folder: Path) -> bool:
    """Whether it is the home folder or the temporary one, or is above either."""
    shared = (Path.home(), Path(tempfile.gettempdir()))
    return any(real_path(one).is_relative_to(folder) for one in shared)


def _recorded_source(folder: Path) -> Path | None:
    """The source tree that was configured in this very folder, not in one that was copied here."""
    cache = _text(folder / "CMakeCache.txt")
    found = dict(re.findall(r"(?m)^CMAKE_(HOME_DIRECTORY|CACHEFILE_DIR):INTERNAL=(.+)", cache))
    source, build = found.get("HOME_DIRECTORY"), found.get("CACHEFILE_DIR")
    try:
        if info := _text(folder / "meson-info" / "meson-info.json"):
            source, build = map(json.loads(info)["directories"].get, ("source", "build"))
        if not source or not build or real_path(build) != folder:
            return None
        root = real_path(source)
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return None
    return root if _has_any(root, _BUILD_SCRIPTS) and not holds_unrelated_things(root) else None


def _text(path: Path) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with path.open(encoding="utf-8", errors="surrogateescape") as stream:
        return stream.read(_MOST_RECORD_BYTES)
