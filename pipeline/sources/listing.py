"""Finds the files of each source and divides them into parts, without reading their records."""

import hashlib
import posixpath
import re
import zipfile
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from fsspec.utils import glob_translate

from ...files import Place
from ...files.budget import Budget
from ...files.encoding import UTF8, with_escapes
from ...files.folder import Folder
from ...schemas import RepairforgeError, content_hash
from ...syntax.languages import language_of_file
from .archives import is_archive, zip_members
from .files import is_hidden, suffix_of, table_reader
from .layouts import REPEATED_ROWS
from .options import ReadOptions
from .parts import SAMPLES, Part, is_record, naming_damage, read_part, try_part

_FILES_PER_PART, _MEMBERS_PER_PART, _BYTES_PER_PART = 500, 20_000, 32 << 20
# A part of a JSON Lines file counts the lines before it, so their number is bounded.
_MOST_PARTS_PER_FILE = 32
_HEADER_SUFFIXES = (
    *("", ".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".def"),
    *(".tcc", ".tpp", ".txx", ".ipp", ".c", ".cc", ".cpp", ".cxx"),
)
# In what is known of a file: why it is not read.
_PASSED_OVER = "passed_over"
_Found = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Listing:
    """One source. `argument` names it with no local path; `digest` changes when it does."""

    name: str
    argument: str
    parts: Sequence[Part]
    digest: str

    def describe(self) -> dict[str, str]:
        return {"name": self.name, "argument": self.argument, "digest": self.digest}


def list_sources(
    sources: Sequence[Place],
    options: ReadOptions,
    skip: Folder | None = None,
    claimed: Container[str] = (),
) -> list[Listing]:
    """With no source, the embedded samples.

    Files below `skip` (the output) are left out, as are paths `claimed` by another reader.
    """
    listings, remaining = [], options.limit
    for place in [Folder.at(source) for source in sources] or [SAMPLES]:
        template, files = _find_files(place, skip, claimed)
        if template.named:
            try_part(template, options)
        if remaining is None:
            parts, digest = _all_records(template, files, options)
        else:
            parts, digest, remaining = _first_records(template, files, options, remaining)
        listings.append(Listing(template.source, _argument(place, template), parts, digest))
    return listings


def describe_headers(path: Path) -> dict[str, str]:
    """An --include folder, as `Listing.describe` describes a source."""
    folder = Folder.at(path)
    files = [(name, about) for name, about in folder.walk() if about["type"] == "file"]
    headers = [found for found in files if suffix_of(found[0]) in _HEADER_SUFFIXES]
    digest = hashlib.sha256(b"".join(_version(folder, *found) for found in headers))
    return {"name": path.name, "argument": path.name, "digest": digest.hexdigest()[:32]}


def _holds_programs(name: str) -> bool:
    return bool(language_of_file(name) or table_reader(name) or is_archive(name))


def _affects_rows(name: str, about: dict[str, Any]) -> bool:
    is_read = not is_hidden(name) and _PASSED_OVER not in about
    return is_read and (_holds_programs(name) or suffix_of(name) == ".csv")


def _find_files(
    place: Folder, skip: Folder | None, claimed: Container[str]
) -> tuple[Part, Iterable[_Found]]:
    if place == SAMPLES:
        samples = Part(source="repairforge-samples", folder=place, names=(), embedded=True)
        return samples, place.walk()
    root, pattern = place, "**"
    if not place.exists():
        glob = re.fullmatch(r"([^*?\[]*)/(.*[*?\[].*)", place.url)
        if not glob:
            raise RepairforgeError(f"{place} does not exist.")
        root, pattern = Folder(glob[1] or "/"), glob[2]
    elif (about := place.filesystem.info(place.path()))["type"] != "directory":
        parent, name = posixpath.split(place.url)
        if not _holds_programs(name):
            raise RepairforgeError(
                f"{place}: the kind of file is not clear from its name. Use a folder, .c, .cpp, "
                ".jsonl, .json, .csv, .tsv, .parquet, .db, .zip or .tar."
            )
        only = Part(source=_name_of(place), folder=Folder(parent), names=(name,), named=True)
        return only, [(name, about)]
    return Part(source=_name_of(root), folder=root, names=()), _matching(
        root, pattern, skip, claimed
    )


def _matching(
    root: Folder, pattern: str, skip: Folder | None, claimed: Container[str]
) -> Iterator[_Found]:
    matches, is_empty = re.compile(glob_translate(pattern)).match, True
    skipped = f"{skip.url}/" if skip else "\0"
    for name, about in root.walk():
        # A pattern that matches a folder takes all that it holds.
        paths = (name, *map(str, Path(name).parents[:-1]))
        if any(map(matches, paths)) and not f"{root.url}/{name}".startswith(skipped):
            is_empty = False
            if f"{root.url}/{name}" in claimed:
                continue
            if about["type"] != "file":
                yield name, {"size": 0, _PASSED_OVER: "not a file, nor a link to one"}
            elif _repeats_rows(root, name, pattern):
                yield name, {"size": 0, _PASSED_OVER: "it repeats rows of the main set"}
            else:
                yield name, about
    if is_empty:
        raise RepairforgeError(
            f"{root} holds no files{'' if pattern == '**' else f' like {pattern}'}."
        )


def _repeats_rows(root: Folder, name: str, pattern: str) -> bool:
    """A selection is read only if the user asks for it, or the main set is not beside it."""
    if not (selection := REPEATED_ROWS.fullmatch(name)) or "selected_" in pattern:
        return False
    beside = (path for path, _ in root.walk(selection[1].rstrip("/")))
    return any(path.endswith(".parquet") and not REPEATED_ROWS.fullmatch(path) for path in beside)


def _argument(place: Folder, template: Part) -> str:
    if place.url.startswith("hf://"):
        return place.url
    pattern = "" if template.named else place.url.removeprefix(template.folder.url)
    return "" if template.embedded else template.source + with_escapes(pattern)


def _name_of(place: Folder) -> str:
    hub = re.match(r"hf://datasets/([^/]+/[^/@]+)", place.url)
    return with_escapes(hub[1] if hub else posixpath.basename(place.url))


def _divide(template: Part, files: Iterable[_Found], options: ReadOptions) -> Iterator[Part]:
    names: list[str] = []
    passed_over: dict[str, str] = {}
    size = 0
    for name, about in files:
        is_large = about["size"] > _BYTES_PER_PART
        if names and (is_large or size > _BYTES_PER_PART or len(names) == _FILES_PER_PART):
            yield replace(template, names=tuple(names), size=size, passed_over=passed_over)
            names, passed_over, size = [], {}, 0
        if is_large:
            with naming_damage(name):
                spans = _spans(template.folder, name, about["size"], options)
            for span in spans:
                yield replace(template, names=(name,), span=span, size=about["size"] // len(spans))
        else:
            names.append(name)
            if _PASSED_OVER in about:
                passed_over[name] = about[_PASSED_OVER]
            size += about["size"]
    if names:
        yield replace(template, names=tuple(names), size=size, passed_over=passed_over)


def _spans(folder: Folder, name: str, size: int, options: ReadOptions) -> Sequence[range | None]:
    count = min(_MOST_PARTS_PER_FILE, -(-size // _BYTES_PER_PART))
    if suffix_of(name) in (".jsonl", ".ndjson") and options.encoding == UTF8:
        length = size
    elif suffix_of(name) == ".parquet":
        with folder.open(name) as stream:
            length = pq.ParquetFile(stream).num_row_groups
    elif suffix_of(name) == ".zip":
        with folder.open(name) as stream:
            budget = Budget(name, size, options.max_unpacked_bytes)
            length = len(zip_members(zipfile.ZipFile(stream), name, budget))
        count = min(count, -(-length // _MEMBERS_PER_PART))
    else:
        return [None]
    step = max(1, -(-length // max(count, 1)))
    return [range(at, min(at + step, length)) for at in range(0, length, step)] or [None]


def _version(folder: Folder, name: str, about: dict[str, Any]) -> bytes:
    """By content on a disk, where a checkout or a copy changes times; elsewhere by version."""
    if folder.is_local:
        with naming_damage(name), open(folder.path(name), "rb") as stream:
            version = hashlib.file_digest(stream, "sha256").hexdigest()
    else:
        version = str([about.get(key) for key in ("size", "ETag", "md5Hash", "blob_id")])
    return f"{name}\0{version}\0".encode(errors="replace")


def _all_records(
    template: Part, files: Iterable[_Found], options: ReadOptions
) -> tuple[list[Part], str]:
    """The parts and their digest, in one pass: a folder may hold millions of files."""
    digest = hashlib.sha256()

    def digested() -> Iterator[_Found]:
        for found in files:
            if _affects_rows(*found):
                digest.update(_version(template.folder, *found))
            yield found

    return list(_divide(template, digested(), options)), digest.hexdigest()[:32]


def _first_records(
    template: Part, files: Iterable[_Found], options: ReadOptions, wanted: int
) -> tuple[list[Part], str, int]:
    """The parts that hold the first `wanted` records, their digest, and how many are yet wanted."""
    parts, digest = [], ""
    for part in _divide(template, files, options) if wanted else ():
        parts.append(replace(part, limit=wanted))
        for found in filter(is_record, read_part(parts[-1], options)):
            digest, wanted = content_hash(digest, repr(found)), wanted - 1
        if not wanted:
            break
    return parts, digest, wanted
