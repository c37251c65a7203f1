"""A project, as far as it is known before any compiler runs."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..schemas import Drop, Language
from .bounds import Bounds

DATABASE = "compile_commands.json"
# `CMakeFiles/uv.dir/src/fs.c.o`, or `libuv.so.1.p/src_fs.c.o`.
_TARGET = re.compile(r"CMakeFiles/(?P<cmake>[^/]+)\.dir/|(?P<meson>[^/]+)\.p/[^/]+$")


@dataclass(frozen=True, kw_only=True)
class SourceFile:
    """`name` is its path in the project. Of its `commands`, the first that compiles it is used.

    If `is_whole`, it is short enough to be one program. `compiler` is the name of the one that the
    build runs, and `objects` are the files that it writes. `gaps` say which parts of the commands
    could not be read, such as a header folder outside the project.
    """

    name: str
    path: Path
    commands: list[tuple[Language, tuple[str, ...]]]
    is_whole: bool = False
    compiler: str = ""
    objects: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)

    @property
    def targets(self) -> list[str]:
        """The libraries and programs that it is built into, where CMake or Meson names them."""
        found = filter(None, map(_TARGET.search, self.objects))
        return list(dict.fromkeys(one["cmake"] or one["meson"] for one in found))

    @property
    def size(self) -> int:
        return self.path.stat().st_size if os.path.isfile(self.path) else 0


@dataclass(kw_only=True)
class Project:
    """`refused` are entries that give no file, and `notes` say what was ignored in the others.

    Unless it `is_whole_folder`, it is a few files among programs that stand alone.
    `build_folder` is where its compile_commands.json lies, if it has one. `programs` has the
    compiler of each file as its command names it, with any folder.
    """

    name: str
    bounds: Bounds
    argument: str = ""
    is_whole_folder: bool = True
    build_folder: Path | None = None
    files: list[SourceFile] = field(default_factory=list)
    refused: list[Drop] = field(default_factory=list)
    notes: list[Drop] = field(default_factory=list)
    programs: dict[Path, str] = field(default_factory=dict)


def walk(folder: Path) -> Iterator[Path]:
    """Its files in order, nearer ones first. Hidden and linked folders are not entered."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))
