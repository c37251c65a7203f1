"""Which files in a corpus's folder `corpus` can show that it wrote. `Outputs` does the rest."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress

from ...files.folder import Folder
from ...schemas import Drop, RepairforgeError
from ...schemas.manifest import CONTEXT, MANIFEST, WORK, parse_manifest

CARD = "README.md"
# An empty file for the checksum of each file that a run is about to write.
WRITTEN = f"{WORK}/written"
# The checksums of a finished corpus that is being removed.
EARLIER = f"{WORK}/earlier.json"
_WORKING_FILE = re.compile(
    r"(run|plan|projects|earlier|contexts)\.json|units|done|cuts|projects|coverage|written|surveys"
    r"|\..*\.repairforge-partial"
)
_DROPS_FILE = re.compile(r"(flags|(input|(train|validation|test)-(c|cpp))-\d+)\.jsonl")
_CARD_MARK = re.compile(rb"\n<!-- repairforge wrote this card: (\w+) -->\n\Z")


def marked_card(card: str) -> bytes:
    """The card with its own checksum, by which a later run sees whether a user has edited it."""
    content = card.encode()
    digest = hashlib.sha256(content).hexdigest()
    return content + f"\n<!-- repairforge wrote this card: {digest} -->\n".encode()


def is_unmarked_card(content: bytes) -> bool:
    is_card = b"\nMade with repairforge " in content or b"this-corpus-is-unfinished" in content
    return is_card and b"<!-- repairforge wrote this card" not in content


def is_drops_file(name: str) -> bool:
    return _DROPS_FILE.fullmatch(name) is not None


def working_files(folder: Folder) -> list[str]:
    return [f"{WORK}/{name}" for name in folder.entries(WORK) if _WORKING_FILE.fullmatch(name)]


def corpus_files(folder: Folder) -> Iterator[str]:
    """Those whose names a corpus would take for its own, whoever wrote them."""
    yield from (name for name in (MANIFEST, CARD) if folder.exists(name))
    yield from (f"data/{name}" for name in folder.entries("data") if name.endswith(".parquet"))
    yield from (f"{CONTEXT}/{name}" for name in folder.entries(CONTEXT) if name.endswith(".tar.gz"))
    yield from (f"dropped/{name}" for name in folder.entries("dropped") if is_drops_file(name))


def own_checksums(folder: Folder) -> dict[str, str]:
    """The checksum of each of `corpus_files` that is as a run wrote it."""
    known = set(folder.entries(WRITTEN))
    if folder.exists(EARLIER):
        known.update(folder.read_json(EARLIER))
    if folder.exists(MANIFEST):
        with suppress(RepairforgeError):
            manifest = parse_manifest(folder.read_json(MANIFEST), MANIFEST)
            known.update((one.sha256 for one in manifest.shards), manifest.contexts.values())
            known.add(folder.digest(MANIFEST))
    found = {name: folder.digest(name) for name in corpus_files(folder)}
    return {name: one for name, one in found.items() if one in known or _shows_itself(folder, name)}


def _shows_itself(folder: Folder, name: str) -> bool:
    """The card and the lists of drops are in no manifest."""
    if name == CARD:
        mark = _CARD_MARK.search(content := folder.read(name))
        return bool(
            mark and hashlib.sha256(content[: mark.start()]).hexdigest() == mark[1].decode()
        )
    with suppress(ValueError, TypeError, RecursionError):
        lines = folder.read(name).splitlines() if name.startswith("dropped/") else []
        return bool([Drop(**json.loads(line)) for line in lines])
    return False
