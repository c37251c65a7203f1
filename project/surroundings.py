"""The other files of a project, searched as text for what one file cannot tell by itself."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from pathlib import Path

from ..schemas import Language
from ..syntax.languages import language_of_file
from .bounds import HEADER_SUFFIXES, MOST_FILE_BYTES
from .headers import included_names
from .project import DATABASE
from .roots import holds_unrelated_things
from .scripts import dialects_in, forces_headers, is_build_script, macros_in

_MOST_FILES, _MOST_BYTES = 200_000, 512 << 20
_NOT_SEARCHED = (".git", ".hg", ".svn", ".venv", "node_modules")
_OTHER_SOURCES = (".s", ".asm", ".m", ".mm", ".cu", ".y", ".l", ".f", ".f90", ".rs", ".go")
_HEADER_TEMPLATES = (".in", ".cmake", ".cmakein", ".meson")
# `#define A`, and the `#cmakedefine A` or `#undef A` of a configuration header's template.
_DEFINE = re.compile(rb"#[ \t]*(?:define|cmakedefine(?:01)?|mesondefine|undef)[ \t]+(\w+)")
_MAIN = re.compile(rb"\bmain\s*\([^(){};]*\)\s*(\{|try\b)")


def defines_main(content: bytes) -> bool:
    return bool(_MAIN.search(content))


class Surroundings:
    """The files below `root`. Each is read when it is first needed, and only once."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._contents: dict[Path, bytes] = {}
        self._bytes_read = 0
        self._included = cache(self._find_included)

    @cached_property
    def paths(self) -> list[Path]:
        """Nearer ones first. Of a folder such as the home folder, only its own files."""
        found = islice(self._walk(), _MOST_FILES)
        return sorted(found, key=lambda path: (len(path.parts), path.parts))

    def _walk(self) -> Iterator[Path]:
        is_shared = holds_unrelated_things(self.root)
        for parent, folders, names in os.walk(self.root):
            folders[:] = [] if is_shared else sorted({*folders}.difference(_NOT_SEARCHED))
            yield from (Path(parent, name) for name in names)

    def read(self, path: Path) -> bytes:
        """Empty for what is not a plain file that may be read."""
        if path not in self._contents:
            content = b""
            if self._bytes_read < _MOST_BYTES and path.is_file() and os.access(path, os.R_OK):
                with path.open("rb") as stream:
                    content = stream.read(MOST_FILE_BYTES)
            self._bytes_read += len(content)
            self._contents[path] = content
        return self._contents[path]

    @cached_property
    def databases(self) -> list[Path]:
        return [path for path in self.paths if path.name == DATABASE]

    @cached_property
    def headers(self) -> list[Path]:
        """With the templates that the build makes headers from, such as `config.h.in`."""
        names = ((path, path.stem if path.suffix in _HEADER_TEMPLATES else path.name)
                 for path in self.paths)  # fmt: skip
        return [path for path, name in names if name.lower().endswith(HEADER_SUFFIXES)]

    @cached_property
    def sources(self) -> list[Path]:
        return [
            path
            for path in self.paths
            if language_of_file(path.name) or path.suffix.lower() in _OTHER_SOURCES
        ]

    @cached_property
    def scripts(self) -> str:
        """The text of all the build scripts."""
        paths = (path for path in self.paths if is_build_script(path.name))
        return "\n".join(self.read(path).decode(errors="replace") for path in paths)

    @cached_property
    def script_macros(self) -> set[str]:
        return macros_in(self.scripts)

    @cached_property
    def script_dialects(self) -> dict[Language, list[str]]:
        """The `-std` flags that the build scripts name."""
        return {one: list(dict.fromkeys(dialects_in(self.scripts, one))) for one in ("c", "cpp")}

    @cached_property
    def forces_headers(self) -> bool:
        return forces_headers(self.scripts)

    @cached_property
    def header_macros(self) -> set[str]:
        """The names that any header defines, under any condition."""
        return {name.decode() for path in self.headers for name in _DEFINE.findall(self.read(path))}

    @cached_property
    def included_sources(self) -> set[str]:
        """The base names of the source files that some file includes."""
        contents = map(self.read, (*self.sources, *self.headers))
        names = (name for content in contents for _, name in included_names(content))
        return {os.path.basename(name) for name in names if language_of_file(name)}

    @cached_property
    def _headers_by_name(self) -> dict[str, list[Path]]:
        named = defaultdict(list)
        for path in self.headers:
            named[path.name].append(path)
        return dict(named)

    def headers_reached(self, source: Path) -> list[Path]:
        """Every header that `source` may include, under any flags: base names are matched."""
        reached, seen = [source], {source}
        for path in reached:
            fresh = [header for header in self._included(path) if header not in seen]
            seen.update(fresh)
            reached += fresh
        return reached[1:]

    def _find_included(self, path: Path) -> list[Path]:
        names = dict.fromkeys(os.path.basename(name) for _, name in included_names(self.read(path)))
        return [header for name in names for header in self._headers_by_name.get(name, ())]

    def mentioning(self, name: str, paths: list[Path]) -> Iterator[Path]:
        """Those of `paths` in which `name` stands as a word."""
        word = name.encode(errors="replace")
        pattern = re.compile(rb"\b%b\b" % re.escape(word))
        return (one for one in paths if word in self.read(one) and pattern.search(self.read(one)))
