"""A snapshot laid out as a checkout, with the project's own folder at the top."""

import posixpath
from collections.abc import Iterable, Mapping

from ...compiler.flags import FILE_OPTIONS, header_path
from ...files.encoding import with_replacements
from ...project.codebase import is_reserved
from ...project.snapshot import Snapshot
from ...schemas import normalize_text

# For header folders that lie outside the project.
OUTSIDE = "_outside"


class Layout:
    """`files` have text that Parquet and a patch can hold."""

    def __init__(self, snapshot: Snapshot, texts: Mapping[str, str]) -> None:
        self._root, self._stored = snapshot.root, texts.keys()
        placed = {self.path(path): text for path, text in (dict(texts) | snapshot.notices).items()}
        self.files = {
            path: normalize_text(with_replacements(text))
            for path, text in placed.items()
            if not is_reserved(path) and with_replacements(path) == path
        }

    def path(self, stored: object) -> str:
        top, _, rest = posixpath.normpath(str(stored)).partition("/")
        return (rest or ".") if top == self._root else f"{OUTSIDE}/{top}/{rest}".rstrip("/")

    def flags(self, flags: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._flag, flags))

    def _flag(self, flag: str) -> str:
        path = header_path(flag)
        if path is None or (flag.startswith(FILE_OPTIONS) and path not in self._stored):
            return flag
        return flag.removesuffix(path) + self.path(path)
