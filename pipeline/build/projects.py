"""Cuts projects into stored programs, and packs the headers that those need."""

import gzip
import hashlib
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from ...compiler import Compiler
from ...files.context import pack_context
from ...project.bounds import MOST_FILE_BYTES
from ...project.database import IGNORED_FLAG
from ...project.headers import searched_folders
from ...project.project import Project, SourceFile
from ...schemas import Drop, Program, content_hash
from ...schemas.manifest import context_path
from ...syntax import blank_comments
from ..sources.listing import Listing
from ..sources.parts import Part, is_record, read_part
from ..sources.projects.cuts import CutFile, CutRequest, cut_file
from ..sources.records import to_program
from .coverage import CONTEXTS, CUTS, NOTES, FileSummary, read_summary, text_path
from .project_splits import assign_splits, is_split_by_file
from .settings import Settings
from .workers import Workers
from .workspace import Workspace, record_line

# The key of the file's stored programs, and what to cut.
Task = tuple[str, CutRequest]


def describe_projects(projects: Sequence[Project], settings: Settings) -> list[dict[str, str]]:
    """As the manifest lists them among the sources."""
    split_by = "file" if is_split_by_file(len(projects), settings.split) else "project"
    if settings.reading.problem_from:
        split_by = "problem"
    return [project.describe() | {"split_by": split_by} for project in projects]


def cut_projects(
    projects: Sequence[Project],
    others: Sequence[Listing],
    workspace: Workspace,
    settings: Settings,
    workers: Workers,
    progress: Callable[[int, int], None],
) -> list[Listing]:
    """Listings of the projects' records. A file that an earlier run has cut is not cut again."""
    tasks = list(cutting_tasks(projects, settings))
    done = set(workspace.folder.entries(CUTS))
    store = partial(_cut_and_store, workspace)
    if (remaining := settings.reading.limit) is None:
        waiting = [task for task in tasks if f"{task[0]}.json" not in done]
        for count, _ in enumerate(
            workers.map_with_compiler(store, waiting), len(tasks) - len(waiting) + 1
        ):
            progress(count, len(tasks))
    else:
        parts = (part for listing in others for part in listing.parts)
        remaining -= sum(is_record(one) for at in parts for one in read_part(at, settings.reading))
        for count, (key, request) in enumerate(tasks):
            if remaining <= 0:
                del tasks[count:]
                break
            limited = replace(request, options=replace(request.options, limit=remaining))
            list(workers.map_with_compiler(store, [(key, limited)]))
            remaining -= len(read_summary(workspace.folder, key).shares)
    listings, contexts, notes = [], [], list[Program | Drop]()
    for number, project in enumerate(projects):
        own = [(key, request) for key, request in tasks if request.source == project.name]
        keys = [key for key, _ in own] + _store_refusals(project, number, workspace, settings)
        listings.append(Listing(project.name, "", _parts(project, keys, workspace), ""))
        cut = [(request.file, read_summary(workspace.folder, key)) for key, request in own]
        changes = (Drop(file.name, IGNORED_FLAG, note) for file, one in cut for note in one.notes)
        notes += (_as_stored(note, project, settings) for note in (*project.notes, *changes))
        if archive := _context(project, cut, settings):
            workspace.write(context_path(project.name), archive)
            contexts.append({"name": project.name, "sha256": hashlib.sha256(archive).hexdigest()})
    workspace.write_json(CONTEXTS, contexts)
    if notes:
        workspace.write(f"dropped/{NOTES}", b"".join(map(record_line, notes)))
    return listings


def cutting_tasks(projects: Sequence[Project], settings: Settings) -> Iterator[Task]:
    by_file = is_split_by_file(len(projects), settings.split)

    def problem_of(project: Project, name: str) -> str:
        shown = content_hash(name) if settings.reading.anonymize else name
        return f"{project.name}/{shown}" if by_file else project.name

    files = [(one, file, problem_of(one, file.name)) for one in projects for file in one.files]
    sizes = Counter[str]()
    for _, file, problem in files:
        sizes[problem] += file.size
    splits = {} if settings.reading.problem_from else assign_splits(sizes, settings.split, by_file)
    for number, (project, file, problem) in enumerate(files):
        yield (
            f"{number:06d}",
            CutRequest(
                file=file,
                source=project.name,
                bounds=project.bounds,
                headers=project.bounds.headers,
                options=settings.reading,
                max_lines=settings.max_lines,
                problem=problem,
                split=splits.get(problem),
            ),
        )


def _cut_and_store(workspace: Workspace, task: Task, compiler: Compiler) -> Iterator[str]:
    key, request = task
    _store(workspace, key, request.source, cut_file(replace(request, key=key), compiler))
    yield key


def _store(workspace: Workspace, key: str, source: str, file: CutFile) -> None:
    """The summary comes last, as the mark that the file is done."""
    lines = b"".join(record_line(share.record) for share in file.shares)
    workspace.write(f"{CUTS}/{key}.gz", gzip.compress(lines, 1, mtime=0))
    workspace.write(text_path(key), gzip.compress(file.text.encode(), 1, mtime=0))
    has_programs = any(isinstance(share.record, Program) for share in file.shares)
    shares = [(share.record.id, share.functions, share.lines) for share in file.shares]
    summary = FileSummary(
        source, shares, file.lines, sorted(file.headers), has_programs, file.notes
    )
    workspace.write_json(f"{CUTS}/{key}.json", summary._asdict())


def _as_stored(dropped: Drop, project: Project, settings: Settings) -> Program | Drop:
    return to_program(dropped, project.name, settings.reading)


def _store_refusals(
    project: Project, number: int, workspace: Workspace, settings: Settings
) -> list[str]:
    lines = b"".join(record_line(_as_stored(one, project, settings)) for one in project.refused)
    workspace.write(f"{CUTS}/refused-{number}.gz", gzip.compress(lines, 1, mtime=0))
    return [f"refused-{number}"]


def _parts(project: Project, keys: Sequence[str], workspace: Workspace) -> list[Part]:
    sizes = workspace.folder.entries(CUTS)
    template = Part(source=project.name, folder=workspace.folder, names=(), stored=True)
    return [
        replace(template, names=(f"{CUTS}/{key}.gz",), size=sizes[f"{key}.gz"]["size"])
        for key in keys
    ]


def _context(
    project: Project, cut: Sequence[tuple[SourceFile, FileSummary]], settings: Settings
) -> bytes | None:
    paths, folders, bounds = set[str](), set[str](), project.bounds
    for file, summary in cut:
        if summary.has_programs:
            paths.update(summary.headers)
            folders.update(one for _, flags in file.commands for one in searched_folders(flags))
    contents = {}
    for path in sorted(paths):
        name, actual = posixpath.normpath(path), bounds.actual_path(path)
        if actual and bounds.actual_path(name):
            # A path such as `a/b/../c.h` needs the folder `a/b`.
            above = map(posixpath.normpath, PurePosixPath(path).parents)
            folders.update(filter(bounds.actual_path, above))
            text = bounds.read(actual, "header", MOST_FILE_BYTES).decode(errors="surrogateescape")
            text = bounds.with_relative_paths(text, posixpath.dirname(name))
            text = blank_comments(text) if settings.reading.anonymize else text
            contents[name] = text.encode(errors="surrogateescape")
    return pack_context(contents, folders) if folders else None
