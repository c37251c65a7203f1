"""Reads a compile_commands.json. An entry that is refused costs no other."""

import json
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path
from typing import Any

from ..compiler import Toolchain
from ..compiler.flags import header_path
from ..schemas import Drop, Language, RepairforgeError
from ..syntax.languages import language_of_file
from .arguments import Command, split_words
from .bounds import HEADER_SUFFIXES, MOST_FILE_BYTES, Bounds, EntryRefusedError, real_path
from .headers import included_names, searched_folders
from .project import Project, SourceFile
from .roots import build_folders, former_root, root_of

IGNORED_FLAG = "ignored_flag"
_MOST_BYTES = 256 << 20
# Control characters other than white space, and halves of surrogate pairs.
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# `-fPIC` and `-Dzlib_EXPORTS`.
_ABOUT_LINKAGE = re.compile(r"-f(PIC|pic|PIE|pie)|-D(PIC|\w+_(EXPORTS|SHARED|DLL)(_BUILD)?)(=1)?")


def read_database(database: Path, toolchain: Toolchain, root: Path | None = None) -> Project:
    """`root` is the project's folder, if that is known by other means."""
    entries, folder = _entries(database), real_path(database.parent)
    root, home = root or root_of(folder), real_path(database).parent
    named = {one["directory"] for one in entries if _has_text(one, "directory")}
    builds = build_folders(root, {folder, *(real_path(home / name) for name in named)})
    bounds = Bounds(root, [*builds, *toolchain.include_links.values()])
    sources = (Path(one["directory"], one["file"]) for one in entries if _has_places(one))
    bounds.former_root = former_root(bounds, [home / source for source in sources])
    project = Project(name=root.name, bounds=bounds)
    files: dict[Path, SourceFile] = {}
    precompiled = dict(_precompiled_headers(entries, home, bounds))
    for number, entry in enumerate(entries, 1):
        name = f"entry {number}"
        try:
            directory, path = _places(entry, home, bounds)
            name = bounds.path_in_project(path)
            if path in precompiled.values():
                continue
            if not os.path.isdir(directory):
                shown = bounds.path_in_project(directory)
                raise EntryRefusedError(f"its folder {shown} is missing", "missing_file")
            command = Command(_words(entry), directory, path, bounds, precompiled)
            bounds.require_file(path, "source")
        except EntryRefusedError as refusal:
            message = f"{name}: {bounds.without_absolute_paths(str(refusal))}"
            project.refused.append(Drop(name, refusal.reason, message))
            continue
        project.notes += (Drop(name, IGNORED_FLAG, note) for note in dict.fromkeys(command.notes))
        new = SourceFile(name=name, path=path, commands=[], compiler=command.compiler)
        file = files.setdefault(real_path(path), new)
        project.programs.setdefault(real_path(path), command.program)
        file.gaps.extend(command.gaps)
        if output := command.output or (entry["output"] if _has_text(entry, "output") else None):
            file.objects.append(bounds.path_in_project(directory / output))
        flags = complete_flags(command.flags, command.language, path, bounds, toolchain)
        if _essence(command.language, flags) not in starmap(_essence, file.commands):
            file.commands.append((command.language, flags))
    for file in list(files.values()):
        for part in _included_sources(file, bounds):
            files.setdefault(real_path(part.path), part)
    project.files = sorted(files.values(), key=lambda one: one.name)
    return project


def complete_flags(
    flags: Sequence[str], language: Language, path: Path, bounds: Bounds, toolchain: Toolchain
) -> tuple[str, ...]:
    """A file's own flags, with its folder before them and the user's flags after them."""
    # A program on stdin has no folder in which `#include "..."` would look.
    beside = bounds.stored_path(path.parent) or posixpath.dirname(bounds.stored_path(path) or "")
    dialects = [flag for flag in flags if flag.startswith("-std=") and _is_for(flag, language)]
    chosen, default = (
        one.c_std if language == "c" else one.cxx_std for one in (toolchain, Toolchain())
    )
    dialect = dialects[-1:] or ([f"-std={chosen}"] if chosen != default else [])
    rest = [flag for flag in flags if not flag.startswith("-std=")]
    users = [f"-I{bounds.stored_path(folder)}" for folder in toolchain.include_links.values()]
    whole = [*dialect, f"-iquote{beside}", *rest, *toolchain.cflags, *users]
    return tuple(
        flag for at, flag in enumerate(whole) if not (header_path(flag) and flag in whole[:at])
    )


def _precompiled_headers(
    entries: Sequence[Any], home: Path, bounds: Bounds
) -> Iterator[tuple[Path, Path]]:
    """Such as `build/a.p/all.h` and `pch/all.h`, from the entry that writes `all.h.gch`."""
    for entry in filter(_has_places, entries):
        if entry["file"].lower().endswith(HEADER_SUFFIXES):
            directory, header = _places(entry, home, bounds)
            with suppress(EntryRefusedError):  # It is refused again when its turn comes.
                for word in _words(entry):
                    if word.endswith((".gch", ".pch")):
                        written = directory / bounds.with_present_root(word.removeprefix("-o"))
                        yield real_path(written).with_suffix(""), header


def _essence(language: Language, flags: Sequence[str]) -> list[str]:
    """The same for the static and the shared build of a file, which need not both be tried."""
    return [language, *(flag for flag in flags if not _ABOUT_LINKAGE.fullmatch(flag))]


def _included_sources(file: SourceFile, bounds: Bounds) -> Iterator[SourceFile]:
    """A unity build lists only the file that includes the others. They take its flags."""
    try:
        content = bounds.read(file.path, "source", MOST_FILE_BYTES)
    except EntryRefusedError:
        return  # Whoever cuts it says why.
    language, flags = file.commands[0]
    for _, name in included_names(content):
        if language_of_file(name):
            folders = filter(None, map(bounds.actual_path, searched_folders(flags)))
            path = next(filter(os.path.isfile, (folder / name for folder in folders)), None)
            if path and bounds.may_store(path):
                beside = f"-iquote{bounds.stored_path(path.parent)}"
                commands = [(language, flags if beside in flags else (beside, *flags))]
                yield replace(file, name=bounds.path_in_project(path), path=path, commands=commands)


def _is_for(dialect: str, language: Language) -> bool:
    return ("++" in dialect) == (language == "cpp")


def _entries(database: Path) -> list[Any]:
    if not database.is_file():
        raise RepairforgeError(f"{database} does not exist.")
    if database.stat().st_size > _MOST_BYTES:
        raise RepairforgeError(f"{database} is over the limit of {_MOST_BYTES >> 20} MiB.")
    try:
        entries = json.loads(database.read_bytes())
    except (ValueError, RecursionError) as error:
        raise RepairforgeError(f"{database} is not JSON: {error}. Write it again.") from None
    if not isinstance(entries, list) or not entries:
        raise RepairforgeError(f"{database} holds no list of commands. Write it again.")
    return entries


def _is_text(value: Any) -> bool:
    """Whether it can be a path or an argument."""
    return isinstance(value, str) and not _NOT_TEXT.search(value)


def _has_text(entry: Any, key: str) -> bool:
    return isinstance(entry, dict) and _is_text(entry.get(key)) and 0 < len(entry[key]) < 4096


def _has_places(entry: Any) -> bool:
    return _has_text(entry, "directory") and _has_text(entry, "file")


def _places(entry: Any, home: Path, bounds: Bounds) -> tuple[Path, Path]:
    if not _has_places(entry):
        raise EntryRefusedError("its `directory` or its `file` is not a path", "malformed")
    directory = home / bounds.with_present_root(entry["directory"])
    return directory, directory / bounds.with_present_root(entry["file"])


def _words(entry: dict[str, Any]) -> list[str]:
    arguments = entry.get("arguments")
    if isinstance(arguments, list) and arguments and all(map(_is_text, arguments)):
        return arguments
    if _is_text(entry.get("command")):
        return split_words(entry["command"], "its command")
    raise EntryRefusedError("it has neither `arguments` nor `command` as text", "malformed")
