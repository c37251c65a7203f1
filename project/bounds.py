"""The folders that a project may read, and the names that its rows know them by."""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ..compiler.diagnostics import CLOSING_QUOTE, OPENING_QUOTE
from ..files.scratch import scratch_root
from ..syntax.languages import language_of_file

HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".def")
MOST_FILE_BYTES = 16 << 20
_SYSTEM_HEADERS = re.compile(r"/usr/(local/)?include(/.*)?|/usr/lib(64)?/(.*/)?include(/.*)?")
_SEARCHED_ANYWAY = re.compile(r"/usr/(local/)?include(/\w+-linux-\w+)?")
_ABSOLUTE_PATH = re.compile(rf"(?<![\w./])/[\w.][^\s:'\"{OPENING_QUOTE}{CLOSING_QUOTE}]*")
_AT_START, _AT_END = r"(^-[a-zA-Z]+|(?<![\w./]))", r"(?![\w.+-])"


class EntryRefusedError(Exception):
    """Why one file of a project cannot be taken. `reason` is how its drop is counted."""

    def __init__(self, message: str, reason: str = "refused_entry") -> None:
        super().__init__(message)
        self.reason = reason


def real_path(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def is_code(name: str) -> bool:
    return name.lower().endswith(HEADER_SUFFIXES) or language_of_file(name) is not None


def _may_be_private(stored: str) -> bool:
    """A hidden file, or anything but code in a hidden folder."""
    *folders, name = stored.split("/")
    return name.startswith(".") or (
        any(one.startswith(".") for one in folders) and not is_code(name)
    )


class Bounds:
    """A stored path, such as `zlib/src/a.h`, is one of those names and a path below its folder."""

    def __init__(self, root: Path, others: Iterable[Path] = ()) -> None:
        self.root = root
        self.folders: dict[str, Path] = {}
        self._real_paths: dict[Path, str] = {}
        # Where the root was when its build was configured, if it has been moved since.
        self.former_root: Path | None = None
        for folder in (root, *others):
            self.allow(folder)

    def allow(self, folder: Path, prefix: str = "") -> None:
        if self.stored_path(folder) is None:
            name = plain = re.sub(r"[^\w.+-]", "_", prefix + folder.name).lstrip(".-") or "project"
            while name in self.folders:
                name = f"{plain}-{len(self.folders)}" if name == plain else f"{name}_"
            self.folders[name] = folder

    def stored_path(self, path: Path) -> str | None:
        """None if the path, with its links followed, is out of bounds."""
        if (real := self._real_paths.get(path)) is None:
            real = self._real_paths[path] = f"{os.path.realpath(path).rstrip('/')}/"
        for name, folder in self.folders.items():
            if real.startswith(above := f"{str(folder).rstrip('/')}/"):
                return f"{name}/{real.removeprefix(above)}".rstrip("/")
        return None

    def path_in_project(self, path: Path) -> str:
        """What a user calls it. It is never absolute, because a corpus may be shared."""
        stored, real = self.stored_path(path), real_path(path)
        if stored and not real.is_relative_to(self.root):
            return stored
        path = real if stored else Path(os.path.normpath(path))
        if path.is_relative_to(self.root.parent if len(self.root.parts) > 2 else self.root):
            return os.path.relpath(path, self.root)
        return f".../{path.name}"

    def with_present_root(self, text: str) -> str:
        """A path or a flag of the build's, as it would be had the project been configured here."""
        if self.former_root is None:
            return text
        former = rf"{_AT_START}{re.escape(str(self.former_root))}{_AT_END}"
        return re.sub(former, lambda found: found[1] + str(self.root), text)

    def without_absolute_paths(self, message: str) -> str:
        return _ABSOLUTE_PATH.sub(lambda found: self.path_in_project(Path(found[0])), message)

    def actual_path(self, stored: str) -> Path | None:
        name, _, rest = stored.partition("/")
        return self.folders[name] / rest if name in self.folders else None

    def header_folder(self, folder: Path) -> str | None:
        """The stored path of an `-I` folder; "" for one that every compiler searches.

        A library's folder among the system's headers is stored as the project's own are.
        """
        real = real_path(folder)
        if self.stored_path(real) is None and _SYSTEM_HEADERS.fullmatch(str(real)):
            if _SEARCHED_ANYWAY.fullmatch(str(real)):
                return ""
            self.allow(real, "system-")
        return self.stored_path(real)

    def may_store(self, path: Path) -> bool:
        stored = self.stored_path(path)
        return stored is not None and not _may_be_private(stored) and os.access(path, os.R_OK)

    def require_file(self, path: Path, role: str) -> str:
        """The stored path of a file that may be read. `role` says what the entry took it for."""
        stored, shown = self.stored_path(path), self.path_in_project(path)
        if stored is None:
            raise EntryRefusedError(
                f"its {role} {shown} is outside the project; "
                "if you trust it, allow its folder with --include"
            )
        if _may_be_private(stored):
            raise EntryRefusedError(f"its {role} {shown} is hidden, and so may be private")
        if not os.path.isfile(path):
            raise EntryRefusedError(f"its {role} {shown} is missing", "missing_file")
        return stored

    def read(self, path: Path, role: str, most_bytes: int) -> bytes:
        self.require_file(path, role)
        shown = self.path_in_project(path)
        try:
            with open(path, "rb") as stream:
                content = stream.read(most_bytes + 1)
        except PermissionError:
            raise EntryRefusedError(f"you may not read its {role} {shown}") from None
        if len(content) > most_bytes:
            message = f"its {role} {shown} is over the limit of {most_bytes:,} bytes"
            raise EntryRefusedError(message, "file_too_large")
        return content

    def with_relative_paths(self, text: str, folder: str = "") -> str:
        """Text of a build, less the paths of this checkout. `folder` is where its file is stored.

        An `#include` still finds its header, and any other path becomes a stored path.
        """
        text = self.with_present_root(text)
        for name, actual in self.folders.items():
            if str(actual) in text and len(actual.parts) > 2:
                path = re.escape(str(actual)) + _AT_END
                relative = posixpath.relpath(f"/{name}", f"/{folder}")
                text = re.sub(rf'(#\s*include\s*"){path}', rf"\g<1>{relative}", text)
                text = re.sub(rf"(?<![\w.]){path}", name, text)
        return text

    @cached_property
    def headers(self) -> tuple[str, ...]:
        """The folders as `Unit.headers` takes them. Ask only when all have been allowed."""
        if all(name == folder.name for name, folder in self.folders.items()):
            return tuple(map(str, self.folders.values()))
        links = tempfile.mkdtemp(dir=scratch_root())
        for name, folder in self.folders.items():
            Path(links, name).symlink_to(folder)
        return tuple(os.path.join(links, name) for name in self.folders)
