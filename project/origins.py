"""Tells a project's own code from what is private, generated or vendored."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

from .git import Repository, repository_around
from .provenance import holders_in, license_files

# A private file is one that git ignores or that the build wrote. A generated one is committed.
Origin = Literal["own", "private", "generated", "vendored"]

_BUILD_SIGNS = ("CMakeCache.txt", "meson-info", "config.status", "build.ninja")
_BUILD_NAME = re.compile(r"(.*[_.-])?(build|bld|out|obj)(dir|s|[_.-].*)?", re.IGNORECASE)
_SOURCE_SIGNS = ("CMakeLists.txt", "meson.build", "configure", "configure.ac")
_TEMPLATE_ENDINGS = (".in", ".cmake", ".cmake.in", ".cmakein", ".meson", ".template", ".example")
_SAYS_GENERATED = re.compile(
    r"""@generated | \bdo\ not\ (edit|modify)\ (this\ file|by\ hand|manually|directly)
      | \bauto(matically|-)?\ ?generated\ (file|code|header|by|from)
      | \b(file|code|header)\ (is|was|has\ been)\ (auto(matically|-)?\ ?)?generated
      | (?-i:\bGenerated\ (by|from|automatically)\b | DO\ NOT\ EDIT)
      | \bA\ Bison\ parser | \bscanner\ generated\ by""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENING_CHARACTERS = 2000
_VENDOR_FOLDER = re.compile(
    r"""(third|3rd)[_-]?party | vendor(ed|s)? | extern(als?)? | _?deps | dependencies | bundled
      | subprojects | submodules | node_modules""",
    re.VERBOSE | re.IGNORECASE,
)
_OWN_PART = re.compile(r"src|sources?|lib|include|core|programs?|apps?|tools|tests?|examples?")
# Libraries that are shipped as one file, to be copied into other projects.
_COPIED_LIBRARY = re.compile(
    r"""(?P<name>catch|doctest|gtest|gmock|stb|sqlite|miniz|lodepng|cxxopts|httplib|uthash|xxhash
      | acutest|utest)(2|3|_[a-z_]+|-all)?\.(h|hpp|c|cc|cpp)""",
    re.VERBOSE,
)


def origins_of(
    folder: Path, texts: Mapping[Path, str], build: Path | None, *, is_root: bool
) -> dict[Path, Origin]:
    """Each of the files below `folder`. `build` is where the compile_commands.json lies."""
    tracked, ignored, marked = _ask_git(folder, texts.keys())
    kind_of_folder = cache(lambda inner: _kind_of_folder(inner, folder, build, is_root))
    found: dict[Path, Origin] = {}
    for path, text in texts.items():
        kinds = {kind_of_folder(one) for one in path.parents if one.is_relative_to(folder)}
        is_generated = says_generated(text)
        is_built = is_generated or "build" in kinds or _has_template(path)
        if path not in tracked and (path in ignored or is_built):
            found[path] = "private"
        elif is_generated or path in marked["generated"]:
            found[path] = "generated"
        elif "vendor" in kinds or path in marked["vendored"] or _is_copied_library(path, folder):
            found[path] = "vendored"
        else:
            found[path] = "own"
    return found


def says_generated(text: str) -> bool:
    return bool(_SAYS_GENERATED.search(text, 0, _OPENING_CHARACTERS))


def _ask_git(
    folder: Path, paths: Collection[Path]
) -> tuple[set[Path], set[Path], dict[str, set[Path]]]:
    """The files that are tracked, those that are ignored, and those that Linguist would skip."""
    outer = repository_around(folder)
    ignored = outer.ignored(paths)
    marked = {
        kind: outer.having_attribute(f"linguist-{kind}", paths)
        for kind in ("generated", "vendored")
    }
    tracked = outer.tracked()
    for top, inside in _by_nested_repository(folder, paths):
        inner = Repository.at(top)
        if top not in outer.ignored([top]):
            tracked |= inner.tracked()
        ignored |= inner.ignored(inside)
    return tracked, ignored, marked


def _by_nested_repository(
    folder: Path, paths: Collection[Path]
) -> Iterator[tuple[Path, list[Path]]]:
    is_top = cache(lambda one: folder in one.parents and os.path.exists(one / ".git"))
    inside = defaultdict[Path, list[Path]](list)
    for path in paths:
        for top in filter(is_top, path.parents):
            inside[top].append(path)
    yield from inside.items()


def _kind_of_folder(inner: Path, folder: Path, build: Path | None, is_root: bool) -> str:
    def has(names: tuple[str, ...]) -> bool:
        return any(os.path.exists(inner / name) for name in names)

    is_beside_sources = has(_SOURCE_SIGNS)
    if inner == folder:  # A build folder outside the project is one of its folders.
        return "build" if not is_root and has(_BUILD_SIGNS) and not is_beside_sources else ""
    is_named_so = inner == build or _BUILD_NAME.fullmatch(inner.name)
    if not is_beside_sources and (is_named_so or has(_BUILD_SIGNS)):
        return "build"
    is_vendor = _VENDOR_FOLDER.fullmatch(inner.name) or has((".git",))
    return "vendor" if is_vendor or _has_other_license(inner, folder) else ""


def _has_other_license(inner: Path, folder: Path) -> bool:
    """A project may license its own parts apart, or keep a copy of its licence with other years."""
    name = inner.name.lower()
    if inner.parent == folder and (_OWN_PART.fullmatch(name) or name in folder.name.lower()):
        return False
    own, outer = (set(license_files(one).values()) for one in (inner, folder))
    return bool(own and outer) and not (own <= outer or holders_in(own) & holders_in(outer))


def _has_template(path: Path) -> bool:
    """As `config.h` has in `config.h.in`."""
    names = (*(path.name + ending for ending in _TEMPLATE_ENDINGS), f"{path.stem}.hin")
    return any(os.path.exists(path.with_name(name)) for name in names)


def _is_copied_library(path: Path, folder: Path) -> bool:
    found = _COPIED_LIBRARY.fullmatch(path.name)
    project = folder.name.lower().replace("google", "g")
    return found is not None and found["name"] not in project
