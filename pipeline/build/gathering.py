"""Finishes a project whose files have been cut: its macros' programs, its context, its counts."""

import hashlib
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from ...files.context import pack_context
from ...project.database import IGNORED_FLAG
from ...project.header_text import added_lines
from ...project.headers import searched_folders
from ...project.snapshot import Snapshot
from ...schemas import Drop, Program, content_hash, normalize_text
from ...schemas.manifest import context_path
from ...syntax import blank_comments
from ..sources.options import ReadOptions
from ..sources.projects.cuts import CutFile, Share
from ..sources.projects.finding import BAD_PROJECT
from ..sources.projects.macros import macros_in, with_macro
from ..sources.projects.opening import UnpackedProject
from ..sources.records import to_program
from .coverage import store_coverage
from .cut_store import CutStore
from .cutting import CuttingSteps
from .workspace import Workspace

_FILE_NOTICES = "NOTICES-OF-FILES.txt"


class Piece(NamedTuple):
    """A program, stored under `key`. It goes to the split of `function`, which is in `file`.

    For a macro's program, those are its caller's.
    """

    key: str
    id: str
    file: str
    function: Share


@dataclass
class Gathered:
    """`stored` has, for each key, the number of its records and their size.

    `context` is the SHA-256 of the archive of its headers, if it has one.
    """

    name: str
    provenance: dict[str, str]
    stored: dict[str, tuple[int, int]] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    notes: list[Program | Drop] = field(default_factory=list)
    context: str = ""


def gather(steps: CuttingSteps, workspace: Workspace, key: str) -> Iterator[Gathered]:
    store, options = steps.store, steps.settings.reading
    snapshot = store.snapshot(key)
    sources, headers = steps.numbers(snapshot)
    cut, files = store.files(key, (*sources, *headers)), snapshot.files
    found = Gathered(snapshot.name, snapshot.provenance)
    notes = list(snapshot.notes)
    for one in cut:
        stored, name = f"{key}/{one.target.number}", files[one.target.number].name
        found.stored[stored] = len(one.shares), sum(share.size for share in one.shares) + 1
        found.pieces += (Piece(stored, share.id, name, share) for share in one.shares if share.size)
        notes += (Drop(name, IGNORED_FLAG, note) for note in one.notes)
    found.notes = [to_program(note, snapshot.name, options) for note in notes]
    macros: list[Program] = []
    if found.pieces:
        project = store.project(key)
        for program, caller in list(_macro_programs(project, found.pieces, store, options)):
            macros.append(program)
            found.pieces.append(caller._replace(key=f"{key}/macros", id=program.id))
        context = _context(project, cut, options)
        workspace.write(context_path(snapshot.name), context)
        found.context = hashlib.sha256(context).hexdigest()
    left_out = [to_program(one, snapshot.name, options) for one in snapshot.left_out]
    for name, records in (("macros", macros), ("left-out", left_out)):
        if records:
            store.add_records(f"{key}/{name}", records)
            found.stored[f"{key}/{name}"] = len(records), len(records)
    left_files = [one.id for one in left_out if isinstance(one, Drop) and one.reason != BAD_PROJECT]
    store_coverage(workspace, key, snapshot.name, cut, [one.id for one in macros], left_files)
    yield found


def _macro_programs(
    project: UnpackedProject, pieces: Sequence[Piece], store: CutStore, options: ReadOptions
) -> Iterator[tuple[Program, Piece]]:
    """Each macro of the project's own headers that a function calls, with its shortest caller."""
    by_size = sorted(pieces, key=lambda one: -one.function.size)
    callers = {macro: piece for piece in by_size for macro in piece.function.macros}
    for header in project.snapshot.headers if callers else ():
        text = normalize_text(project.read(header.path).decode(errors="replace"))
        for macro in macros_in(blank_comments(text) if options.anonymize else text):
            if piece := callers.pop(macro.key, None):
                caller = next(one for one in store.records(piece.key) if one.id == piece.id)
                assert isinstance(caller, Program)
                name = f"{header.name}:{macro.line - added_lines(text)}:{macro.name}"
                name = content_hash(name, macro.text) if options.anonymize else name
                yield replace(with_macro(caller, macro), id=name), piece


def _context(project: UnpackedProject, cut: Sequence[CutFile], options: ReadOptions) -> bytes:
    """The headers that the project's programs need, and its licences and notices."""
    snapshot, files = project.snapshot, project.snapshot.files
    used = [one for one in cut if any(share.size for share in one.shares)]
    includers = {one.target.includer.path for one in used if one.target.includer}
    used += (one for one in cut if one.as_includer and one.as_includer.path in includers)
    commands = (command for one in used for command in files[one.target.number].commands)
    folders = {folder for _, flags in commands for folder in searched_folders(flags)}
    contents = {path: text.encode() for path, text in _notices(snapshot, used).items()}
    for path in sorted({path for one in used for path in one.headers}):
        # A path such as `a/b/../c.h` needs the folder `a/b`.
        above = map(posixpath.normpath, PurePosixPath(path).parents)
        folders.update(filter(project.bounds.actual_path, above))
        text = project.read(name := posixpath.normpath(path)).decode(errors="surrogateescape")
        text = blank_comments(text) if options.anonymize else text
        contents[name] = text.encode(errors="surrogateescape")
    return pack_context(contents, folders)


def _notices(snapshot: Snapshot, cut: Sequence[CutFile]) -> dict[str, str]:
    """The opening comments that the cuts have lost are kept here, each once."""
    names: dict[str, dict[str, None]] = {}
    for one in cut:
        if one.notice:
            names.setdefault(one.notice, {})[snapshot.files[one.target.number].name] = None
    text = "".join(f"{', '.join(files)}:\n\n{notice}\n\n" for notice, files in names.items())
    return snapshot.notices | ({f"{snapshot.root}/{_FILE_NOTICES}": text} if text else {})
