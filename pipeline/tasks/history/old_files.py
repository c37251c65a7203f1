"""A project's files and commands at an old commit, less what may not leave the machine."""

import functools
import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from ....compiler.flags import FILE_OPTIONS, header_path
from ....project.bounds import Bounds, real_path
from ....project.codebase import PLAIN_PATH, Step, is_reserved
from ....project.credentials import CANDIDATE, credentials_in_file, is_file_of_secrets
from ....project.headers import HAS_INCLUDE, included_names, searched_folders
from ....project.history import History
from ....project.origins import origins_of, says_generated
from ....project.provenance import LICENSE_FILE
from ....project.snapshot import Snapshot
from ....schemas import normalize_text
from ....syntax.languages import language_of_file
from ..layout import OUTSIDE, Layout

_LONGEST_PATH, _MOST_CACHED = 250, 4096


class WithheldError(Exception):
    """A file is private, holds a secret, is a link, is too large or has an odd name."""


class OldProject:
    """`paths` are all that the commits change. Today's snapshot gives what git does not hold."""

    def __init__(
        self,
        history: History,
        bounds: Bounds,
        snapshot: Snapshot,
        paths: Iterable[str],
        build_folder: Path | None,
        *,
        vendored: bool,
    ) -> None:
        self.history, self._bounds, self._root = history, bounds, snapshot.root
        self.name = snapshot.name
        layout, self._head = Layout(snapshot, snapshot.texts), history.tree(history.head)
        self._today = layout.files
        self.notices = {path: self._today[path] for path in map(layout.path, snapshot.notices)}
        self._listed = {
            (path := layout.path(file.path)): Step(path, language, layout.flags(flags))
            for file in snapshot.sources
            for language, flags in file.commands[:1]
        }
        # A folder of which today's build takes no source is for another platform, or is optional.
        self._unbuilt = {posixpath.dirname(one) for one in self._head if language_of_file(one)}
        self._unbuilt -= set(map(posixpath.dirname, self._listed))
        root = bounds.root
        usable = (root / path for path in {*paths, *self._head} if _is_usable(path))
        is_real = functools.cache(lambda folder: real_path(folder) == folder)
        empty = {path: "" for path in usable if is_real(path.parent)}
        origins = origins_of(root, empty, build_folder, is_root=True)
        self._origins = {str(path.relative_to(root)): one for path, one in origins.items()}
        self._wanted = ("own", "vendored") if vendored else ("own",)
        self._untracked = {
            path: text for path, text in self._today.items() if not self._head.get(path)
        }
        self.text = functools.lru_cache(_MOST_CACHED)(self._text)
        self._has_secret: dict[tuple[str, str], bool] = {}
        self.included = functools.lru_cache(_MOST_CACHED)(_included)
        self.step = functools.cache(self._step)

    def is_public(self, path: str) -> bool:
        """What git ignores today was private then too, even if it was committed."""
        return self._origins.get(path, "private") != "private"

    def is_own(self, path: str) -> bool:
        return self._origins.get(path) in self._wanted

    def may_edit(self, path: str, text: str) -> bool:
        return self.is_own(path) and not says_generated(text)

    def file(self, path: str, tree: Mapping[str, str | None]) -> str | None:
        """None if there is none. Raises `WithheldError`."""
        if (blob := tree.get(path)) and self.is_public(path):
            if (text := self.text(path, blob)) is not None:
                return text
        elif path in self._untracked:
            return self._untracked[path]
        if path in tree:
            raise WithheldError
        return None

    def _text(self, path: str, blob: str) -> str | None:
        content = self.history.read(blob)
        if content is None or b"\0" in content:
            return None
        folder = posixpath.dirname(f"{self._root}/{path}")
        return self._bounds.with_relative_paths(
            normalize_text(content.decode(errors="replace")), folder
        )

    def with_secrets(self, versions: Collection[tuple[str, str]]) -> set[str]:
        """The paths of those that hold one. What today's file holds too is left to `publish`."""
        new = [one for one in versions if one not in self._has_secret]
        texts = [self.text(*one) or "" for one in new]
        # Arrow's matcher is thirty times as fast as Python's, but slow to start.
        may_hold = pc.match_substring_regex(pa.array(texts, pa.string()), CANDIDATE).to_pylist()
        for (path, blob), text, is_likely in zip(new, texts, may_hold, strict=True):
            found = credentials_in_file(path, text) if is_likely or is_file_of_secrets(path) else ()
            today = self._today.get(path, "")
            self._has_secret[path, blob] = any(one.value not in today for one in found)
        return {path for path, blob in versions if self._has_secret[path, blob]}

    def _step(self, source: str) -> Step | None:
        """With today's flags, or else those of the nearest source in its language."""
        if source in self._listed:
            return self._listed[source]
        folder, language = posixpath.dirname(source), language_of_file(source)
        alike = [one for one in self._listed.values() if one.language == language]
        if not alike or folder in self._unbuilt or not self.is_own(source):
            return None
        nearest = max(alike, key=lambda one: nearness(one.source, source))
        flags = dict.fromkeys((f"-iquote{folder or '.'}", *nearest.flags))
        return Step(source, nearest.language, tuple(flags))

    def is_listed(self, source: str) -> bool:
        return source in self._listed

    def is_left_out_today(self, source: str) -> bool:
        return source in self._head and source not in self._listed


class OldTrees:
    """The files of a commit and of its parent."""

    def __init__(
        self, project: OldProject, after: Mapping[str, str | None], before: Mapping[str, str | None]
    ) -> None:
        self._project, self._trees = project, (after, before)
        self._texts: dict[str, tuple[str | None, ...]] = {}
        self._found: dict[tuple[str, tuple[str, ...]], tuple[list[str], list[str]]] = {}

    def with_reads(self, step: Step) -> Step:
        """The step with all that it may read, before or after. Raises `WithheldError`."""
        folders = tuple(searched_folders(step.flags))
        forced = (header_path(one) for one in step.flags if one.startswith(FILE_OPTIONS))
        waiting = [step.source, *(one for one in forced if one and self._exists(one))]
        reads, more_flags = set[str](), set[str]()
        while waiting:
            if (path := waiting.pop()) not in reads:
                reads.add(path)
                headers, guessed = self._headers_of(path, folders)
                waiting += headers
                more_flags.update(guessed)
        flags = (*step.flags, *sorted(more_flags))
        return Step(step.source, step.language, flags, tuple(sorted(reads - {step.source})))

    def with_secrets(self, paths: Iterable[str]) -> set[str]:
        public = filter(self._project.is_public, paths)
        return self._project.with_secrets(
            {(path, blob) for path in public for tree in self._trees if (blob := tree.get(path))}
        )

    def texts(self, paths: Iterable[str]) -> tuple[dict[str, str], dict[str, str | None]]:
        """The commit's, and those that differ in its parent. None is for a file that it lacks."""
        pairs = {path: self._read(path) for path in sorted(paths)}
        files = {path: after for path, (after, _) in pairs.items() if after is not None}
        return files, {path: before for path, (after, before) in pairs.items() if before != after}

    def notices(self) -> dict[str, str]:
        """The commit's own, or else today's."""
        found = {}
        for name in self._trees[0]:
            if "/" not in name and LICENSE_FILE.fullmatch(name):
                with suppress(WithheldError):
                    found[name] = self._project.file(name, self._trees[0]) or ""
        return found or self._project.notices

    def _read(self, path: str) -> tuple[str | None, ...]:
        if path not in self._texts:
            self._texts[path] = tuple(self._project.file(path, tree) for tree in self._trees)
        return self._texts[path]

    def _exists(self, path: str) -> bool:
        return any(path in tree for tree in self._trees) or self._read(path) != (None, None)

    def _headers_of(self, path: str, folders: tuple[str, ...]) -> tuple[list[str], list[str]]:
        """With the flags that today's build lacks, because a header has moved since."""
        if (path, folders) not in self._found:
            texts = filter(None, set(self._read(path)))
            names = {one for text in texts for one in self._project.included(text)}
            headers, guessed = list[str](), list[str]()
            for is_quoted, name in sorted(names):
                near = (posixpath.dirname(path), *folders) if is_quoted else folders
                places = (posixpath.normpath(posixpath.join(one, name)) for one in near)
                if found := [one for one in dict.fromkeys(places) if self._exists(one)]:
                    headers += found
                elif moved := self._elsewhere(name, path, is_quoted):
                    headers.append(moved)
                    folder = moved.removesuffix(name).rstrip("/") or "."
                    guessed.append(f"-iquote{folder}" if is_quoted else f"-I{folder}")
            self._found[path, folders] = headers, guessed
        return self._found[path, folders]

    def _elsewhere(self, name: str, includer: str, is_quoted: bool) -> str | None:
        paths = self._by_name.get(posixpath.basename(name), ())
        fitting = [one for one in paths if f"/{one}".endswith(f"/{name}")]
        if not fitting or (not is_quoted and os.path.exists(f"/usr/include/{name}")):
            return None
        return max(fitting, key=lambda one: nearness(one, includer))

    @functools.cached_property
    def _by_name(self) -> Mapping[str, list[str]]:
        found = defaultdict[str, list[str]](list)
        for path in filter(self._project.is_public, self._trees[0]):
            found[path.rpartition("/")[2]].append(path)
        return found


def nearness(path: str, other: str) -> tuple[int, int]:
    shared = posixpath.commonpath([posixpath.dirname(path), posixpath.dirname(other)])
    return len(shared), -path.count("/")


def has_clash(paths: Collection[str]) -> bool:
    """Whether one of the files is also a folder."""
    return any(str(folder) in paths for path in paths for folder in PurePosixPath(path).parents)


def _is_usable(path: str) -> bool:
    is_plain = len(path) < _LONGEST_PATH and PLAIN_PATH.fullmatch(path)
    return bool(is_plain) and not is_reserved(path) and not path.startswith(OUTSIDE)


def _included(text: str) -> list[tuple[bool, str]]:
    content = text.encode()
    return [*included_names(content), *included_names(content, HAS_INCLUDE)]
