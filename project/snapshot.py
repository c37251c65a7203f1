"""A copy of a project that may leave the machine. All later work sees only this copy."""

import hashlib
import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ..compiler import Toolchain
from ..compiler.flags import FILE_OPTIONS, header_path
from ..schemas import Drop
from .bounds import MOST_FILE_BYTES, EntryRefusedError, real_path
from .folders import header_commands
from .headers import HAS_INCLUDE, included_names, searched_folders
from .origins import Origin, origins_of
from .project import Project, SourceFile, walk
from .provenance import license_files, license_named_by, upstream_of
from .redaction import Redacted, redact
from .usage import Usage, has_computed_include

# Headers with other endings, such as `.inc`, are parts of the files that include them.
CODE_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc", ".tpp", ".txx")
# Headers that no source includes are taken only while the copy is smaller than this.
_MOST_OPTIONAL_BYTES = 128 << 20
# A macro's value that may name a header, for `#include CONFIG_FILE`.
_NAMED_HEADER = re.compile(rb'(?:#[ \t]*define[ \t]+\w+[ \t]+|-D\w+=)([<"])([^">\r\n\0]+\.\w+)[">]')
_WHY_LEFT_OUT: dict[Origin, str] = {
    "private": "git ignores it, or the build wrote it",
    "generated": "it is generated",
    "vendored": "it is another project's code",
}


@dataclass(kw_only=True)
class Snapshot:
    """`texts` are by stored path, and so is the `path` of each of the `sources` and `headers`.

    `root` is the first part of the stored paths in the project's own folder. A header's commands
    are for when no source includes it. `folders` are those that the commands search. `withheld`
    says why the header of some `#include` name is missing, and `redacted` has the names of the
    macros and variables that lost a private value. `includes` has what each file may include.
    """

    name: str
    root: str = ""
    texts: dict[str, str]
    folders: list[str]
    sources: list[SourceFile]
    headers: list[SourceFile]
    left_out: list[Drop] = field(default_factory=list)
    notes: list[Drop] = field(default_factory=list)
    withheld: dict[str, str] = field(default_factory=dict)
    redacted: list[str] = field(default_factory=list)
    includes: dict[str, list[str]] = field(default_factory=dict)
    notices: dict[str, str] = field(default_factory=dict)
    provenance: dict[str, str] = field(default_factory=dict)

    @property
    def files(self) -> list[SourceFile]:
        return [*self.sources, *self.headers]

    def license_in(self, folder: Path) -> str | None:
        """Of a stored folder: by its own licence files, or else by the nearest above it."""
        for one in (folder, *folder.parents, Path(self.root)):
            if name := self._licenses.get(one):
                return name
        return None

    @cached_property
    def _licenses(self) -> dict[Path, str | None]:
        in_folder = defaultdict[Path, dict[str, str]](dict)
        for path, text in self.notices.items():
            in_folder[Path(path).parent][Path(path).name] = text
        return {folder: license_named_by(texts) for folder, texts in in_folder.items()}

    def digest(self) -> str:
        """It changes with any flag, source file or header that rows can depend on."""
        described = self.to_json() | {"texts": self.texts, "provenance": None}
        return hashlib.sha256(ascii(described).encode()).hexdigest()[:32]

    def to_json(self) -> dict[str, Any]:
        """All but the texts, which are stored as an archive."""
        stored = asdict(replace(self, texts={}))
        for file in (*stored["sources"], *stored["headers"]):
            file["path"] = str(file["path"])
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Snapshot":
        files = {kind: list(map(_file_from_json, stored[kind])) for kind in ("sources", "headers")}
        drops = {kind: [Drop(**one) for one in stored[kind]] for kind in ("left_out", "notes")}
        return cls(**{**stored, **files, **drops})


def _file_from_json(stored: Mapping[str, Any]) -> SourceFile:
    commands = [(language, tuple(flags)) for language, flags in stored["commands"]]
    return SourceFile(**{**stored, "path": Path(stored["path"]), "commands": commands})


def take_snapshot(project: Project, toolchain: Toolchain, *, vendored: bool = False) -> Snapshot:
    """No compiler is asked, so every `#include` is followed, in inactive branches too."""
    return _Copier(project, toolchain, vendored).copy()


class _Copier:
    def __init__(self, project: Project, toolchain: Toolchain, vendored: bool) -> None:
        self._project, self._bounds, self._toolchain = project, project.bounds, toolchain
        self._wanted: tuple[Origin, ...] = ("own", "vendored") if vendored else ("own",)
        self._texts: dict[str, str] = {}
        self._includes: dict[str, list[str]] = {}
        self._withheld: dict[str, str] = {}
        self._found: dict[tuple[str, str], str | None] = {}
        self._not_found: set[str] = set()
        self._folders: list[str] = []
        self._left_out = list(project.refused)

    def copy(self) -> Snapshot:
        project = self._project
        sources = list(self._readable(project.files))
        headers = list(self._readable(self._headers_in_root(), quietly=True))
        flags = {flag for one in (*sources, *headers) for _, own in one.commands for flag in own}
        self._folders = sorted(set(searched_folders(sorted(flags))))
        named = [name for flag in sorted(flags) for name in self._named_by_flag(flag)]
        self._follow([*self._texts, *named])
        origins = self._origins()
        built = self._reached([*(str(one.path) for one in sources), *named])
        self._note_left_out(
            [*sources, *(one for one in headers if str(one.path) in built)], origins
        )
        sources, headers = (
            [one for one in files if origins[str(one.path)] in self._wanted]
            for files in (sources, headers)
        )
        needed = self._reached([*(str(one.path) for one in (*sources, *headers)), *named])
        if any(has_computed_include(self._texts[path]) for path in needed):
            self._follow(self._all_searched_headers())
            origins = self._origins()
            needed |= self._reached(path for path in self._texts if origins[path] != "private")
        texts = {path: self._texts[path] for path in sorted(needed)}
        hidden = self._redact(texts, origins, flags)
        root = next(iter(self._bounds.folders))
        snapshot = Snapshot(
            name=project.name,
            root=root,
            texts=texts | hidden.texts,
            folders=sorted({root, *self._folders}),
            sources=[_with_flags(one, hidden) for one in sources],
            headers=[_with_flags(one, hidden) for one in headers],
            left_out=self._left_out,
            notes=project.notes,
            withheld=self._withheld,
            redacted=sorted(hidden.changed),
            includes={path: self._includes[path] for path in texts},
            notices=self._notices(root, [one for one in texts if origins[one] != "private"]),
        )
        paths = [one.path for one in snapshot.files] or [Path(root, "any")]
        names = filter(None, map(snapshot.license_in, sorted({one.parent for one in paths})))
        every = " AND ".join(dict.fromkeys(part for one in names for part in one.split(" AND ")))
        snapshot.provenance = ({"license": every} if every else {}) | upstream_of(self._bounds.root)
        return snapshot

    def _notices(self, root: str, paths: Iterable[str]) -> dict[str, str]:
        """Those of the project, and of each of its folders that holds one of `paths`."""
        above = {one for path in paths for one in Path(path).parents if one.is_relative_to(root)}
        return {
            str(folder / name): text
            for folder in sorted({Path(root), *above})
            if real_path(actual := self._bounds.root / folder.relative_to(root)) == actual
            for name, text in license_files(actual).items()
        }

    def _headers_in_root(self) -> Iterator[SourceFile]:
        project, size = self._project, 0
        paths = list(walk(self._bounds.root)) if project.is_whole_folder else []
        listed = {real_path(one.path) for one in project.files}
        own = [
            path
            for path in paths
            if path.suffix.lower() in CODE_HEADERS and not path.is_symlink() and path not in listed
        ]
        for header in header_commands(project, own, paths, self._toolchain):
            if (size := size + header.size) < _MOST_OPTIONAL_BYTES:
                yield header

    def _readable(
        self, files: Iterable[SourceFile], *, quietly: bool = False
    ) -> Iterator[SourceFile]:
        for file in files:
            try:
                stored = self._bounds.require_file(file.path, "source")
                self._read(stored, file.path, "source")
                yield replace(file, path=Path(stored), gaps=[])
            except EntryRefusedError as refusal:
                if not quietly:
                    self._left_out.append(
                        Drop(file.name, refusal.reason, f"{file.name}: {refusal}")
                    )

    def _read(self, stored: str, actual: Path, role: str) -> None:
        if stored not in self._texts:
            text = self._bounds.read(actual, role, MOST_FILE_BYTES).decode(errors="surrogateescape")
            self._texts[stored] = self._bounds.with_relative_paths(text, posixpath.dirname(stored))

    def _named_by_flag(self, flag: str) -> Iterator[str]:
        """The headers that a flag forces, or that a macro's value may name."""
        forced = header_path(flag) if flag.startswith(FILE_OPTIONS) else None
        names = [name for _, name in included_names(os.fsencode(flag), _NAMED_HEADER)]
        for name in filter(None, (forced, *names)):
            yield from self._find(name, ["", *self._folders])

    def _follow(self, paths: Iterable[str]) -> None:
        waiting = list(paths)
        while waiting:
            if (path := waiting.pop()) not in self._includes:
                content = self._texts[path].encode(errors="surrogateescape")
                found = (
                    header
                    for pattern in (None, HAS_INCLUDE, _NAMED_HEADER)
                    for _, name in included_names(content, pattern)
                    for header in self._find(name, [posixpath.dirname(path), *self._folders])
                )
                self._includes[path] = sorted(set(found))
                waiting += self._includes[path]

    def _find(self, name: str, folders: Sequence[str]) -> list[str]:
        """Every header that `name` may mean. Which one it does mean depends on the command."""
        for folder in folders:
            if (folder, name) not in self._found:
                self._found[folder, name] = self._take(name, folder)
        found = [path for folder in folders if (path := self._found[folder, name])]
        if not found:
            self._not_found.add(name)
        return found

    def _take(self, name: str, folder: str) -> str | None:
        joined = posixpath.join(folder, name)
        actual = Path(name) if os.path.isabs(name) else self._bounds.actual_path(joined)
        if actual is None or not os.path.isfile(actual):
            return None
        try:
            self._bounds.require_file(actual, "header")
            # The path by which it is included, which a link may make another than its own.
            if self._bounds.actual_path(stored := posixpath.normpath(joined)):
                self._read(stored, actual, "header")
                return stored
        except EntryRefusedError as refusal:
            self._withheld[name] = str(refusal)
        return None

    def _all_searched_headers(self) -> Iterator[str]:
        for folder in self._folders:
            actual = self._bounds.actual_path(folder)
            for path in walk(actual) if actual else ():
                if actual and path.suffix.lower() in CODE_HEADERS:
                    yield from self._find(str(path.relative_to(actual)), [folder])

    def _reached(self, paths: Iterable[str]) -> set[str]:
        return reached_from(paths, self._includes)

    def _origins(self) -> dict[str, Origin]:
        """A link counts as the file that it leads to."""
        bounds, found = self._bounds, dict[str, Origin]()
        in_folder = defaultdict[str, dict[str, Path]](dict)
        for path in self._texts:
            real = real_path(bounds.actual_path(path) or path)
            in_folder[(bounds.stored_path(real) or path).partition("/")[0]][path] = real
        for name, paths in in_folder.items():
            texts = {real: self._texts[path] for path, real in paths.items()}
            folder, build = bounds.folders[name], self._project.build_folder
            origins = origins_of(folder, texts, build, is_root=folder == bounds.root)
            found |= {path: origins[real] for path, real in paths.items()}
        return found

    def _note_left_out(self, files: Iterable[SourceFile], origins: Mapping[str, Origin]) -> None:
        for file in files:
            if (origin := origins[str(file.path)]) not in self._wanted:
                message = f"{file.name}: {_WHY_LEFT_OUT[origin]}"
                self._left_out.append(Drop(file.name, origin, message))

    def _redact(
        self, texts: Mapping[str, str], origins: Mapping[str, Origin], flags: set[str]
    ) -> Redacted:
        private = {path: text for path, text in texts.items() if origins[path] == "private"}
        usage = Usage()
        if private or any(flag.startswith(("-D", "-U")) for flag in flags):
            for path in texts.keys() - private.keys():
                usage.add(texts[path])
            usage.add_system_headers(self._not_found)

        def is_header(name: str) -> bool:
            return any(path == name or path.endswith(f"/{name}") for path in texts)

        return redact(private, flags, usage, is_header)


def reached_from(paths: Iterable[str], includes: Mapping[str, Sequence[str]]) -> set[str]:
    """`paths`, and all that they include."""
    found, fresh = set[str](), set(paths)
    while fresh:
        found |= fresh
        fresh = {header for path in fresh for header in includes[path]} - found
    return found


def _with_flags(file: SourceFile, hidden: Redacted) -> SourceFile:
    commands = dict.fromkeys((language, hidden.of(flags)) for language, flags in file.commands)
    return replace(file, commands=list(commands))
