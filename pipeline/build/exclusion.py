"""What `--exclude` names, as programs and as functions to compare with."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...files import Place
from ...files.corpus import Corpus
from ...files.folder import Folder
from ...project.bounds import MOST_FILE_BYTES, is_code, real_path
from ...project.project import DATABASE, walk
from ...project.roots import root_of
from ...schemas import Program, normalize_text
from ...schemas.manifest import MANIFEST
from ...syntax.languages import guess_language, language_of_file
from ..sources.archives import archive_files, is_archive
from ..sources.files import File
from ..sources.listing import Listing, list_sources
from ..sources.options import ReadOptions
from ..sources.parts import Part, read_part
from ..sources.projects.functions import written_functions
from .cut_store import CutStore, records_path
from .similarity import exclusion_options

# Without their names, shorter functions are all alike. They are compared exactly.
_FEWEST_TOKENS_TO_RESEMBLE = 40


@dataclass
class Exclusion:
    """`listings` are for the ordinary readers. `texts` are from what those do not read."""

    options: ReadOptions
    listings: list[Listing] = field(default_factory=list)
    texts: list[Program] = field(default_factory=list)
    described: list[dict[str, str]] = field(default_factory=list)

    def stored(self, store: CutStore, *, by_function: bool) -> tuple[list[Listing], dict[str, str]]:
        """All that programs are compared with, and the file of each function by its key."""
        keys, programs = dict[str, str](), list(self.texts)
        for program in (*self.texts, *self._listed()) if by_function else ():
            for function in written_functions(program.code, program.language):
                is_new = function.key not in keys
                keys.setdefault(function.key, program.id)
                if is_new and function.tokens >= _FEWEST_TOKENS_TO_RESEMBLE:
                    code = program.code[function.span.start : function.span.stop]
                    programs.append(replace(program, code=code))
        if not programs:
            return self.listings, keys
        store.add_records("excluded", programs)
        part = Part(source="", folder=store.folder, names=(records_path("excluded"),), stored=True)
        return [*self.listings, Listing("", "", [part], "")], keys

    def _listed(self) -> Iterator[Program]:
        whole_files = replace(self.options, max_bytes=MOST_FILE_BYTES)
        for part in (part for listing in self.listings for part in listing.parts):
            yield from (one for one in read_part(part, whole_files) if isinstance(one, Program))


def read_exclusion(sources: Sequence[Place], reading: ReadOptions) -> Exclusion:
    """Each may be a corpus, a project, a header, or any source of programs."""
    found = Exclusion(exclusion_options(reading))
    for place in map(Folder.at, sources):
        path = Path(place.url)
        if path.name == DATABASE and path.is_file():
            path = root_of(real_path(path.parent))
        is_header = path.is_file() and is_code(path.name) and not language_of_file(path.name)
        is_corpus = not path.is_file() and _is_corpus(place)
        listed = (
            [] if is_header or is_corpus else list_sources([_or_root(place, path)], found.options)
        )
        texts = list(_rows_of(place) if is_corpus else _headers_in(path, listed, found.options))
        digest = hashlib.sha256(ascii([[one.digest for one in listed], texts]).encode())
        described = listed[0].describe() if listed else {"name": path.name, "argument": path.name}
        found.described.append(
            described | {"digest": digest.hexdigest()[:32]} if texts else described
        )
        found.listings += listed
        found.texts += texts
    return found


def _or_root(place: Folder, path: Path) -> str:
    return str(path) if place.is_local else place.url


def _is_corpus(place: Folder) -> bool:
    stored = place.read_json(MANIFEST) if place.exists(MANIFEST) else None
    return isinstance(stored, dict) and "repairforge" in stored


def _rows_of(place: Folder) -> Iterator[Program]:
    seen = set[tuple[str, str]]()
    for row in Corpus(place.url).rows(columns=["source", "program_id", "language", "correct_code"]):
        if (row["source"], row["program_id"]) not in seen:
            seen.add((row["source"], row["program_id"]))
            yield Program(id=row["program_id"], code=row["correct_code"], language=row["language"])


def _headers_in(path: Path, listed: Sequence[Listing], options: ReadOptions) -> Iterator[Program]:
    files = [
        File(str(one.relative_to(path.parent)), lambda one=one: one.open("rb"), lambda _: None)  # type: ignore[misc]
        for one in (walk(path) if path.is_dir() else [path] if path.is_file() else [])
    ]
    archives = {
        (part.folder, name): None
        for one in listed
        for part in one.parts
        for name in part.names
        if is_archive(name)
    }
    for group in (files, *(archive_files(*one, options) for one in archives)):
        for file in group:
            if isinstance(file, File) and is_code(file.name) and not language_of_file(file.name):
                with file.open() as stream:
                    code = normalize_text(stream.read(MOST_FILE_BYTES).decode(errors="replace"))
                language = guess_language(code) if file.name.endswith(".h") else "cpp"
                yield Program(id=file.name, code=code, language=language)
