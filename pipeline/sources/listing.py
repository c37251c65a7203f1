"""Finds the files of each source and divides them into parts, without reading their records."""

import hashlib
import posixpath
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from fsspec.utils import glob_translate

from ...files import Place as Place
from ...files.folder import Folder
from ...schemas import RepairforgeError, content_hash
from ...syntax.languages import language_of_file
from .archives import is_archive, zip_members
from .files import is_hidden, suffix_of, table_reader
from .options import ReadOptions
from .parts import SAMPLES, Part, is_record, naming_damage, read_part

_FILES_PER_PART, _MEMBERS_PER_PART, _BYTES_PER_PART = 500, 20_000, 32 << 20
# A part of a JSON Lines file counts the lines before it, so their number is bounded.
_MOST_PARTS_PER_FILE = 32
_HEADER_SUFFIXES = ("", ".h", ".hh", ".hpp", ".hxx", ".inc", ".tcc")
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
    sources: Sequence[Place], options: ReadOptions, skip: Folder | None = None
) -> list[Listing]:
    """With no source, the embedded samples. Files below `skip` (the output) are passed over."""
    listings, remaining = [], options.limit
    for place in [Folder.at(source) for source in sources] or [SAMPLES]:
        template, files = _find_files(place, skip)
        if template.named:
            next(read_part(replace(template, limit=1), options), None)  # A mistake shows at once.
        if remaining is None:
            found = list(files)
            parts = list(_divide(template, found, options))
            digest = _digest(template.folder, (one for one in found if _affects_rows(one[0])))
        else:
            parts, digest, remaining = _first_records(template, files, options, remaining)
        listings.append(Listing(template.source, _argument(place, template), parts, digest))
    return listings


def describe_headers(path: Path) -> dict[str, str]:
    """An --include folder, as `Listing.describe` describes a source."""
    folder = Folder.at(path)
    files = [(name, about) for name, about in folder.walk() if about["type"] == "file"]
    headers = [found for found in files if suffix_of(found[0]) in _HEADER_SUFFIXES]
    return {"name": path.name, "argument": path.name, "digest": _digest(folder, headers)}


def _holds_programs(name: str) -> bool:
    return bool(language_of_file(name) or table_reader(name) or is_archive(name))


def _affects_rows(name: str) -> bool:
    return not is_hidden(name) and (_holds_programs(name) or suffix_of(name) == ".csv")


def _find_files(place: Folder, skip: Folder | None) -> tuple[Part, Iterable[_Found]]:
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
                ".jsonl, .csv, .tsv, .parquet, .db, .zip or .tar."
            )
        only = Part(source=_name_of(place), folder=Folder(parent), names=(name,), named=True)
        return only, [(name, about)]
    return Part(source=_name_of(root), folder=root, names=()), _matching(root, pattern, skip)


def _matching(root: Folder, pattern: str, skip: Folder | None) -> Iterator[_Found]:
    matches, is_empty = re.compile(glob_translate(pattern)).match, True
    skipped = f"{skip.url}/" if skip else "\0"
    for name, about in root.walk():
        # A pattern that matches a folder takes all that it holds.
        paths = (name, *map(str, Path(name).parents[:-1]))
        if any(map(matches, paths)) and not f"{root.url}/{name}".startswith(skipped):
            is_empty = False
            yield (name, about) if about["type"] == "file" else (f"{name} (not a file)", about)
    if is_empty:
        raise RepairforgeError(
            f"{root} holds no files{'' if pattern == '**' else f' like {pattern}'}."
        )


def _argument(place: Folder, template: Part) -> str:
    if place.url.startswith("hf://"):
        return place.url
    pattern = "" if template.named else place.url.removeprefix(template.folder.url)
    return "" if template.embedded else template.source + pattern


def _name_of(place: Folder) -> str:
    hub = re.match(r"hf://datasets/([^/]+/[^/@]+)", place.url)
    return (hub[1] if hub else posixpath.basename(place.url)).encode(errors="replace").decode()


def _divide(template: Part, files: Iterable[_Found], options: ReadOptions) -> Iterator[Part]:
    names: list[str] = []
    size = 0
    for name, about in files:
        is_large = about["size"] > _BYTES_PER_PART
        if names and (is_large or size > _BYTES_PER_PART or len(names) == _FILES_PER_PART):
            yield replace(template, names=tuple(names), size=size)
            names, size = [], 0
        if is_large:
            with naming_damage(name):
                spans = _spans(template.folder, name, about["size"], options)
            for span in spans:
                yield replace(template, names=(name,), span=span, size=about["size"] // len(spans))
        else:
            names.append(name)
            size += about["size"]
    if names:
        yield replace(template, names=tuple(names), size=size)


def _spans(folder: Folder, name: str, size: int, options: ReadOptions) -> Sequence[range | None]:
    count = min(_MOST_PARTS_PER_FILE, -(-size // _BYTES_PER_PART))
    if suffix_of(name) in (".jsonl", ".ndjson"):
        length = size
    elif suffix_of(name) == ".parquet":
        with folder.open(name) as stream:
            length = pq.ParquetFile(stream).num_row_groups
    elif suffix_of(name) == ".zip":
        with folder.open(name) as stream:
            length = len(zip_members(zipfile.ZipFile(stream), name, options))
        count = min(count, -(-length // _MEMBERS_PER_PART))
    else:
        return [None]
    step = max(1, -(-length // max(count, 1)))
    return [range(at, min(at + step, length)) for at in range(0, length, step)] or [None]


def _digest(folder: Folder, files: Iterable[_Found]) -> str:
    """By content on a disk, where a checkout or a copy changes times; elsewhere by version."""
    digest = hashlib.sha256()
    for name, about in files:
        if folder.is_local:
            with naming_damage(name), open(folder.path(name), "rb") as stream:
                version = hashlib.file_digest(stream, "sha256").hexdigest()
        else:
            version = str([about.get(key) for key in ("size", "ETag", "md5Hash", "blob_id")])
        digest.update(f"{name}\0{version}\0".encode(errors="replace"))
    return digest.hexdigest()[:32]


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
