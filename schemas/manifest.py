"""A corpus's manifest."""

import re
from dataclasses import asdict, dataclass
from typing import Any

from .errors import RepairforgeError
from .records import SPLITS

FORMAT_VERSION = 1
MANIFEST, WORK, CONTEXT = "manifest.json", "_work", "context"
_SHARD_PATH = re.compile(rf"data/({'|'.join(SPLITS)})-[\w-]+\.parquet")


@dataclass(frozen=True, kw_only=True)
class Shard:
    path: str
    split: str
    rows: int
    bytes: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """`counts` has a number for each outcome of each stage; `licenses` counts programs.

    The shards hold `records`: "rows" or "tasks". Each kind has its own versions.
    """

    format_version: int = FORMAT_VERSION
    records: str = "rows"
    repairforge: str
    settings: dict[str, Any]
    inputs: dict[str, list[dict[str, str]]]
    compilers: list[str]
    counts: dict[str, dict[str, int]]
    licenses: dict[str, int]
    shards: list[Shard]

    @property
    def rows(self) -> int:
        return sum(shard.rows for shard in self.shards)

    @property
    def contexts(self) -> dict[str, str]:
        """The SHA-256 of the archive of headers of each source that has one."""
        return {one["name"]: one["sha256"] for one in self.inputs.get("context", ())}

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def context_path(source: str) -> str:
    return f"{CONTEXT}/{source}.tar.gz"


def parse_manifest(stored: Any, name: str) -> Manifest:
    version = stored.get("format_version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise RepairforgeError(
            f"{name} has format version {version}. Upgrade repairforge to read it."
        )
    try:
        shards = [Shard(**shard) for shard in stored["shards"]]
        manifest = Manifest(**{**stored, "shards": shards})
        are_names = all(re.fullmatch(r"[^/\0]+", source) for source in manifest.contexts)
        if version == FORMAT_VERSION and are_names and all(map(_is_plausible, shards)):
            return manifest
    except (AttributeError, KeyError, TypeError):
        pass
    raise RepairforgeError(f"{name} is damaged, or is not a repairforge manifest.")


def _is_plausible(shard: Shard) -> bool:
    in_data = _SHARD_PATH.fullmatch(shard.path)
    return bool(
        in_data and in_data[1] == shard.split and type(shard.rows) is int and shard.rows > 0
    )
