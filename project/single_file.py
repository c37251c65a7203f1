"""The flags and headers of one file, for a command that is given that file alone."""

import functools
import os
from pathlib import Path

from ..compiler import Toolchain, Unit
from ..schemas import Language
from .bounds import Bounds, real_path
from .database import complete_flags, read_database
from .folders import guessed_dialect
from .headers import included_names
from .project import DATABASE, SourceFile
from .roots import root_of

_USUAL_BUILD_FOLDERS = ("", "build", "builddir")


def unit_of_file(
    path: str | os.PathLike[str], text: str, language: Language, toolchain: Toolchain
) -> Unit | None:
    """`text` with the flags of its entry in a compile_commands.json above `path`.

    With no entry, a header beside it is found. None means that it needs neither.
    """
    file = real_path(Path(path))
    for database in (
        one / name / DATABASE for one in file.parents for name in _USUAL_BUILD_FOLDERS
    ):
        if os.path.isfile(database) and file.is_relative_to(root_of(real_path(database.parent))):
            bounds, listed = _listed(database, database.stat().st_mtime_ns, toolchain)
            if file in listed:
                language, flags = listed[file].commands[0]
                return Unit(text, language, flags, bounds.headers)
    names = included_names(text.encode(errors="replace"))
    if not any(is_quoted and os.path.isfile(file.parent / name) for is_quoted, name in names):
        return None
    bounds = _own_folder(file.parent, toolchain)
    flags = complete_flags(guessed_dialect(language, toolchain), language, file, bounds, toolchain)
    return Unit(text, language, flags, bounds.headers)


@functools.cache
def _listed(
    database: Path, version: int, toolchain: Toolchain
) -> tuple[Bounds, dict[Path, SourceFile]]:
    project = read_database(database, toolchain)
    return project.bounds, {real_path(file.path): file for file in project.files}


@functools.cache
def _own_folder(folder: Path, toolchain: Toolchain) -> Bounds:
    return Bounds(folder, toolchain.include_links.values())
