"""Reads a project on the disk as a build to mend. None of its scripts is run."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from ...compiler import Compiler, CompilerFailedError, Unit
from ...compiler.flags import FILE_OPTIONS, header_path
from ...compiler.kinds import Kind
from ...compiler.toolchain import STRICT_CALLS
from ...files.encoding import UTF8
from ...files.program_text import refusal
from ...project.bounds import MOST_FILE_BYTES, EntryRefusedError, is_code, real_path
from ...project.codebase import BUILD, Codebase, Step
from ...project.commands import NEEDS_THE_BUILDS_MACHINE, Choice
from ...project.headers import searched_folders
from ...project.origins import origins_of
from ...project.scripts import MAKEFILES, gives_only, is_build_script
from ...project.single_file import BuildFinder, FileBuild
from ...project.support import fit_flags
from ...project.surroundings import defines_main
from ...schemas import normalize_text
from ...syntax.languages import language_of_file
from ..doubts import Doubts
from ..site import Site
from .build import Build
from .draft import Draft, names_included
from .faults import Fault, LinkFault
from .history import history_in_git
from .workshop import Workshop

_ALLOWS_DUPLICATES = re.compile("muldefs|allow-multiple-definition")
_GIVEN_BY_THE_LINKER = r"(?:unresolved-symbol=|--defsym[=, ]|--wrap[=, ])"


class OpenProject:
    """`goal` has the build of each source that was asked about, and `texts` what those hold.

    The user `has_told` the flags by `--cc`, `--cflags` or the like, and may have named a whole
    folder. `saved` has each file as it lies on the disk, and `private` those that git ignores.
    """

    def __init__(
        self,
        goal: Sequence[FileBuild],
        texts: Sequence[str],
        finder: BuildFinder,
        compiler: Compiler,
        *,
        is_folder: bool,
        has_told: bool,
        links: bool,
        encoding: str,
    ) -> None:
        self._encoding = encoding
        self._first, self._compiler, self._has_told = goal[0], compiler, has_told
        self.bounds, self._around = goal[0].bounds, goal[0].surroundings
        self._top = next(iter(self.bounds.folders))
        self._builds = {self.stored(one.path): one for one in goal}
        named = dict(zip(self._builds, texts, strict=True))
        # A source over the limit for a program is read again, whole. It is built and not edited.
        self.saved = {
            path: text for path, text in named.items() if not refusal(text, any_bytes=True)
        }
        self.saved |= {path: text for path, text in named.items() if not self._read(path)}
        self._choices = {path: self._choose(path) for path in self._builds}
        asked = list(self._builds)
        self._builds |= {
            path: one for path, one in self._others(finder) if path not in self._builds
        }
        steps = list(map(self._step, self._builds))
        folders = {one for path in self._builds for one in self._choice(path).unit.headers}
        self.mounted = {
            name: one for one in folders if (name := os.path.basename(one)) != self._top
        }
        self._read_files(steps)
        files = {path: _plain(text) for path, text in self.saved.items()}
        own, self.private = self._origins(files, () if is_folder else asked)
        listed = self._first.project.files if self._first.project else []
        has_main = any(defines_main(one.encode(errors="replace")) for one in texts)
        is_checkout = any(one.startswith(f"{BUILD}/") for file in listed for one in file.objects)
        # A folder's scripts may leave some of its sources out, or build them into other programs.
        may_hold_more = is_folder and self._around.scripts and not all(map(self._is_known, asked))
        codebase = Codebase(
            name=self._top, files=files, steps=steps, links=[], compilers={}, own=own
        )
        self.build = Build(
            draft=Draft(codebase),
            goal=asked,
            history=history_in_git(self.bounds.root, self._top, files),
            links=links,
            is_whole=len(asked) == len(self._builds) and (is_folder or has_main),
            named_together=is_checkout or not (self._first.is_listed or may_hold_more),
            targets={self.stored(one.path): one.targets for one in listed if one.targets},
            defined_elsewhere=self._is_defined_elsewhere,
        )

    def stored(self, path: Path) -> str:
        return self.bounds.stored_path(path) or ""

    def actual(self, stored: str) -> Path:
        name, _, rest = stored.partition("/")
        return self.bounds.actual_path(stored) or Path(self.mounted[name], rest)

    def doubts(self, source: str) -> Doubts:
        return Doubts(self._builds[source], self._choice(source).notes)

    def doubt(self, fault: Fault | LinkFault, shop: Workshop) -> str | None:
        """The reason to leave a fault alone, if the real build may not have it."""
        if isinstance(fault, LinkFault):
            return self._doubt_of_link(fault)

        if fault.kind is Kind.HEADER_NOT_FOUND and self._may_be_made(fault):
            return "The build may make that header. Run it first."
        if self._is_known(fault.step.source):
            return None
        unit = shop.unit(fault.draft, fault.step)
        if fault.kind is Kind.UNDECLARED_FUNCTION:
            unit = unit.with_flags(STRICT_CALLS)
        if (error := self._compiler.first_error(unit, fast=False)) is None:
            return None
        site = Site(unit.text, unit.language, error)
        return self.doubts(fault.step.source).about_flags(site, unit, self._compiler)

    def _is_known(self, source: str) -> bool:
        """Whether a database, the user or a plain Makefile gives all its flags."""
        if self._builds[source].is_listed:
            return self.doubts(source).is_exact
        scripts = [one for one in self._around.paths if is_build_script(one.name)]
        if not scripts:
            return self._has_told and not self._around.databases
        is_makefile = len(scripts) == 1 and scripts[0].name in MAKEFILES
        return is_makefile and gives_only(self._around.scripts, self._choice(source).unit.flags)

    def _doubt_of_link(self, fault: LinkFault) -> str | None:
        builds = [self._builds[one] for one in fault.problem.sources]
        if not fault.problem.is_sure or any(
            len(one.entries[0][0].commands) > 1 for one in builds if one.is_listed
        ):
            return "Its build may not link these files together. Name the files of one program."
        has_own_flags = self._around.scripts or self._first.is_listed
        is_unknown = has_own_flags and not all(map(self._is_known, fault.problem.sources))
        if is_unknown or _ALLOWS_DUPLICATES.search(self._around.scripts):
            return (
                "The link depends on its build's flags and libraries. Have the build write a "
                "compile_commands.json, and name it with --compile-commands."
            )
        return None

    def _may_be_made(self, fault: Fault) -> bool:
        name = posixpath.basename(fault.message.parsed.arguments["name"])
        stem = posixpath.splitext(name)[0]
        sources = (one for one in self._around.paths if one.name.partition(".")[0] == stem)
        notes = self._first.project.notes if self._first.project else []
        return (
            name in self._around.scripts
            or any(
                not is_code(one.name) and one.suffix not in (".o", ".d", ".md", "")
                for one in sources
            )
            or any("is missing" in one.message for one in notes)
        )

    def _choose(self, path: str) -> Choice:
        build, text = self._builds[path], _plain(self.saved[path])
        (file, _), *more = build.entries
        needs_its_machine = any(
            one.startswith(NEEDS_THE_BUILDS_MACHINE) for one in file.commands[0][1]
        )
        if more or len(file.commands) > 1 or needs_its_machine:
            with suppress(CompilerFailedError):
                return build.choose(text, self._compiler)
        return self._first_command(build)

    def _choice(self, path: str) -> Choice:
        if path not in self._choices:
            self._choices[path] = self._first_command(self._builds[path])
        return self._choices[path]

    def _first_command(self, build: FileBuild) -> Choice:
        file, headers = build.entries[0]
        return Choice(*fit_flags(Unit("", *file.commands[0], headers), self._compiler))

    def _step(self, path: str) -> Step:
        unit = self._choice(path).unit
        return Step(path, unit.language, unit.flags)

    def _others(self, finder: BuildFinder) -> Iterator[tuple[str, FileBuild]]:
        """The project's other sources, which an edit to a header may reach."""
        if project := self._first.project:
            listed = [
                (one.path, one.commands[0][0])
                for one in project.files
                if real_path(one.path) in project.programs
            ]
        else:
            named = ((path, language_of_file(path.name)) for path in self._around.sources)
            listed = [
                (path, language)
                for path, language in named
                if language and self._around.headers_reached(path)
            ]
        for path, language in listed:
            if self.stored(path).startswith(f"{self._top}/") and self._read(self.stored(path)):
                yield self.stored(path), finder.build_of(path, language)

    def _read(self, stored: str) -> bool:
        if stored not in self.saved:
            path = self.bounds.actual_path(stored)
            if path is None or not os.path.isfile(path):
                return False
            try:
                content = self.bounds.read(path, "file", MOST_FILE_BYTES)
            except EntryRefusedError:
                return False
            is_wide = "\n".encode(self._encoding) != b"\n"
            encoding = UTF8 if is_wide and b"\0" not in content else self._encoding
            try:
                self.saved[stored] = content.decode(encoding, "surrogateescape")
            except UnicodeError:
                return False
        return True

    def _read_files(self, steps: Sequence[Step]) -> None:
        """All of the project's code, and whatever else an include or a flag names."""
        flags = sorted({flag for step in steps for flag in step.flags})
        for file in self._around.paths:
            if is_code(file.name) and file.is_relative_to(self.bounds.root):
                self._read(f"{self._top}/{file.relative_to(self.bounds.root)}")
        for flag in (one for one in flags if one.startswith(FILE_OPTIONS)):
            self._read(header_path(flag) or "")
        folders, waiting, tried = (
            list(dict.fromkeys(searched_folders(flags))),
            list(self.saved),
            set[str](),
        )
        for path in waiting:
            for _, name in names_included(self.saved[path]):
                for folder in [posixpath.dirname(path), *([] if name in tried else folders)]:
                    header = posixpath.normpath(f"{folder}/{name}")
                    if header not in self.saved and self._read(header):
                        waiting.append(header)
                tried.add(name)

    def _origins(
        self, files: Mapping[str, str], named: Sequence[str]
    ) -> tuple[list[str], set[str]]:
        """The files that may be edited, and those that may be shown to nobody."""
        root, project = self.bounds.root, self._first.project
        inside = {self.actual(path): path for path in files if path.startswith(f"{self._top}/")}
        texts = {actual: files[path] for actual, path in inside.items()}
        origins = origins_of(root, texts, project.build_folder if project else None, is_root=True)
        own = [
            path
            for actual, path in inside.items()
            if origins[actual] == "own" or (origins[actual] == "private" and path in named)
            if real_path(actual) == actual
            if not refusal(self.saved[path], any_bytes=True)
        ]
        public = {
            path
            for actual, path in inside.items()
            if origins[actual] != "private" and real_path(actual) == actual
        }
        return own, {path for path in files.keys() - public if not path.startswith("system-")}

    def _is_defined_elsewhere(self, name: str) -> bool:
        around = self._around
        foreign = [one for one in around.sources if not language_of_file(one.name)]
        is_scripted = re.search(rf"{_GIVEN_BY_THE_LINKER}\w*{re.escape(name)}", around.scripts)
        return bool(is_scripted) or any(around.mentioning(name, foreign))


def _plain(saved: str) -> str:
    return normalize_text(saved).removesuffix("\n") + "\n"
