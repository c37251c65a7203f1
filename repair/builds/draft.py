"""A project with the edits that have been made so far."""

import functools
import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from ...compiler.flags import FILE_OPTIONS, header_path
from ...files.edits import Edit, edit_files
from ...project.codebase import Codebase, Step
from ...project.entities import Use
from ...project.headers import included_names, searched_folders
from ...project.meanings import Meanings
from ...project.symbols import Symbols
from ...project.usage import has_computed_include
from ...schemas import Language
from ...syntax import Source
from ...syntax.languages import guess_language, language_of_file


class Draft(Symbols):
    """Each path begins with the name of the project's folder, or of a folder of headers.

    No preprocessor runs, so a step `reads` what any branch of its files includes. `original` has
    the files before any edit.
    """

    def __init__(self, codebase: Codebase, original: Mapping[str, str] | None = None) -> None:
        self.original = original or codebase.files
        self.files, self.own = codebase.files, frozenset(codebase.own)
        self._included = functools.cache(self._find_included)
        steps = [replace(step, reads=tuple(self._reads(step))) for step in codebase.steps]
        super().__init__(replace(codebase, steps=steps))
        self.steps = {step.source: step for step in steps}
        self.meanings = Meanings(self)

    def edited(self, edits: Iterable[Edit]) -> "Draft":
        """Raises `ValueError` if two edits overlap."""
        files = self.files | edit_files(self.files, dict.fromkeys(edits))
        return Draft(replace(self.codebase, files=files), self.original)

    @cached_property
    def changed(self) -> dict[str, str]:
        return {path: text for path, text in self.files.items() if text != self.original[path]}

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = read_source(self.files[path], self.language_of(path))
        return self._sources[path]

    def language_of(self, path: str) -> Language:
        """A header that C reads is C."""
        readers = [self.steps[path]] if path in self.steps else self.codebase.reached_by([path])
        readers = readers or list(self.steps.values())
        is_c = any(one.language == "c" for one in readers)
        return language_of_file(path) or (guess_language(self.files[path]) if is_c else "cpp")

    def files_with(self, word: str, step: Step | None = None) -> list[str]:
        paths = (*step.reads, step.source) if step else self.files
        likely = (path for path in paths if word in self.files[path])
        return sorted(path for path in likely if self.mentions(word, path))

    def tokens_named(self, word: str, paths: Iterable[str] | None = None) -> Iterator[Use]:
        """Where the word stands in code, by default in all of the project's own files."""
        for path in self.own_files_with(word) if paths is None else paths:
            source = self.source(path)
            yield from (Use(path, source, at) for at in source.where(word))

    def own_files_with(self, word: str) -> list[str]:
        return [path for path in self.files_with(word) if path in self.own]

    @cached_property
    def headers(self) -> list[str]:
        return [one for one in self.files if one not in self.steps and not language_of_file(one)]

    def inputs(self, step: Step) -> list[str]:
        """Every file that a compile may read. `#include MACRO` may name any header."""
        paths = [step.source, *step.reads]
        is_open = any(_has_computed_include(self.files[path]) for path in paths)
        return sorted({*paths, *self.headers}) if is_open else paths

    def reached_by(self, paths: Collection[str]) -> list[str]:
        """The sources whose compile a change to these files can alter."""
        changed = set(paths)
        return [one for one, step in self.steps.items() if changed.intersection(self.inputs(step))]

    def included_by(self, path: str, step: Step) -> list[str]:
        """The project's files that `path` includes, directly or not."""
        return self._closure([path], step)[1:]

    def resolve(self, name: str, is_quoted: bool, path: str, step: Step) -> str | None:
        """The file that an include in `path` names."""
        return next(find_header(name, is_quoted, path, step.flags, self.files), None)

    def _reads(self, step: Step) -> list[str]:
        forced = (header_path(flag) for flag in step.flags if flag.startswith(FILE_OPTIONS))
        return self._closure([step.source, *(one for one in forced if one in self.files)], step)[1:]

    def _closure(self, start: Iterable[str | None], step: Step) -> list[str]:
        found = list(filter(None, start))
        seen, flags = set(found), tuple(filter(header_path, step.flags))
        for path in found:
            fresh = [one for one in self._included(path, flags) if one not in seen]
            seen.update(fresh)
            found += fresh
        return found

    def _find_included(self, path: str, flags: tuple[str, ...]) -> list[str]:
        named = names_included(self.files[path])
        found = (find_header(name, quoted, path, flags, self.files) for quoted, name in named)
        return list(dict.fromkeys(header for headers in found for header in headers))


def find_header(
    name: str, is_quoted: bool, path: str, flags: tuple[str, ...], files: Collection[str]
) -> Iterator[str]:
    """Each of `files` that the name may mean, in the order of the search."""
    for folder in [posixpath.dirname(path)] * is_quoted + _folders(flags, is_quoted):
        if (header := posixpath.normpath(f"{folder}/{name}")) in files:
            yield header


@functools.lru_cache(maxsize=1024)
def _folders(flags: tuple[str, ...], is_quoted: bool) -> list[str]:
    return searched_folders([one for one in flags if is_quoted or not one.startswith("-iquote")])


@functools.lru_cache(maxsize=8192)
def names_included(text: str) -> list[tuple[bool, str]]:
    return included_names(text.encode(errors="surrogateescape"))


@functools.lru_cache(maxsize=128)
def read_source(text: str, language: Language) -> Source:
    """With the bodies of its macros among its tokens."""
    return Source(text, language, editable=[range(len(text) + 1)], in_project=True)


_has_computed_include = functools.lru_cache(maxsize=8192)(has_computed_include)
