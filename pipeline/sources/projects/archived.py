"""A project that comes as a zip or tar archive."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path, PurePosixPath

from ....files.atomic import open_new
from ....files.folder import Folder
from ....sandbox import scratch_folder
from ..archives import archive_files
from ..files import File
from ..options import ReadOptions
from .finding import MOST_FILES_TO_SEARCH, is_sign_of_project

_ENDING = re.compile(r"\.(zip|tgz|tar(\.\w+)?)$", re.IGNORECASE)


def archive_stem(name: str) -> str:
    return _ENDING.sub("", PurePosixPath(name).name)


@contextmanager
def unpacked(folder: Folder, name: str, options: ReadOptions) -> Iterator[Path | None]:
    """Its one top folder, or one named after it. None if it has no header and no database."""
    names = (one.name for one in _plain_files(folder, name, options))
    if not any(map(is_sign_of_project, islice(names, MOST_FILES_TO_SEARCH))):
        yield None
        return
    with scratch_folder() as scratch:
        top = scratch / (archive_stem(name).lstrip(".") or "project")
        for file in _plain_files(folder, name, options):
            if not (path := top / file.name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                with file.open() as source, open_new(path) as copy:
                    shutil.copyfileobj(source, copy)
        inside = list(top.iterdir())
        yield inside[0] if len(inside) == 1 and inside[0].is_dir() else top


def _plain_files(folder: Folder, name: str, options: ReadOptions) -> Iterator[File]:
    """No link is made, so no path without `..` can lead out of the folder."""
    for member in archive_files(folder, name, options):
        parts = PurePosixPath(member.name).parts if isinstance(member, File) else ("..",)
        if isinstance(member, File) and parts and {"/", "..", "__MACOSX"}.isdisjoint(parts):
            yield member
