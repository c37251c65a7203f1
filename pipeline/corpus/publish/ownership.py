"""`publish` replaces only what it uploaded, and makes public only what it has checked."""

import json
import re
import uuid
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from ....schemas import RepairforgeError
from ....schemas.manifest import MANIFEST, Manifest, context_path, parse_manifest
from ...build.card import UNFINISHED_CARD
from .contents import CARD

if TYPE_CHECKING:
    from .hub import Dataset

DATA_FILE = re.compile(r"data/[^/]+\.parquet|context/[^/]+\.tar\.gz")
LAST_COMMIT, EARLIER_COMMIT = "Publish {rows:,} rows", "Upload part {number} of {count}"
_OWN_COMMIT = re.compile(r"Publish [\d,]+ rows|Upload part \d+ of \d+")
_UPLOADING_CARD = UNFINISHED_CARD.replace("repairforge corpus", "repairforge publish").encode()
_MADE_BY_THE_HUB = {".gitattributes"}


def uploading_card() -> bytes:
    """Never the same twice, since the client skips an empty commit and its check of the parent."""
    return _UPLOADING_CARD + f"\n<!-- {uuid.uuid4()} -->\n".encode()


def checksums(manifest: Manifest) -> dict[str, str]:
    """The SHA-256 of each archive of headers and each shard."""
    archives = {context_path(source): sha256 for source, sha256 in manifest.contexts.items()}
    return archives | {shard.path: shard.sha256 for shard in manifest.shards}


def require_own(dataset: "Dataset", sending: Mapping[str, str], card: bytes) -> None:
    """Raise if publishing `card`, and files with the checksums `sending`, would lose anything."""
    names = sorted(dataset.files.keys() - _MADE_BY_THE_HUB)
    if not names:
        return
    if MANIFEST not in names and CARD in names and dataset.read(CARD).startswith(_UPLOADING_CARD):
        return  # The upload that was cut short made this check before it began.
    if (listed := _listed(dataset)) is None:
        raise RepairforgeError(
            f"{dataset.name} holds files that `publish` did not upload, such as {names[-1]}. "
            "Nothing was changed.\nChoose another name, or empty that data set yourself."
        )
    for name in filter(DATA_FILE.fullmatch, names):
        if dataset.sha256(name) not in (listed.get(name), sending.get(name)):
            raise RepairforgeError(
                f"{dataset.name} holds {name}, which is not as `publish` uploaded it. "
                "Nothing was changed.\nMove or delete it there, or choose another name."
            )
    if CARD in names and not dataset.holds(CARD, card):
        title = dataset.last_commit_title(CARD)
        if title is not None and not _OWN_COMMIT.fullmatch(title):
            raise RepairforgeError(
                f"The {CARD} of {dataset.name} was edited on the Hub. Nothing was changed.\n"
                f"Copy what you want to keep into the corpus's {CARD}, and delete it on the Hub."
            )


def require_no_earlier_corpus(dataset: "Dataset", sending: Mapping[str, str]) -> None:
    """A public data set shows every commit, and only the files `sending` were checked."""
    for version in dataset.versions():
        for name in filter(DATA_FILE.fullmatch, version.files):
            if version.sha256(name) not in sending.values():
                raise RepairforgeError(
                    f"{dataset.name} has held another corpus in private, and --public would show "
                    f"that too, such as its {name}. Nothing was changed.\nChoose another name."
                )


def _listed(dataset: "Dataset") -> dict[str, str] | None:
    if MANIFEST in dataset.files:
        content = dataset.read(MANIFEST)
        with suppress(ValueError, RecursionError, RepairforgeError):
            return checksums(parse_manifest(json.loads(content), MANIFEST))
    return None
