"""Keeps the shards of remote corpora on this machine, for every pass, process and run."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import filelock

from ...files import Place
from ...files.atomic import replacing
from ...files.cache import cache_home
from ...files.corpus import Corpus
from ...schemas import content_hash
from ...schemas.manifest import Shard


class CachedCorpus(Corpus):
    """The cache keeps at most `limit` bytes. The shards that were used longest ago go first."""

    def __init__(self, place: Place, limit: int) -> None:
        super().__init__(place)
        self._cache, self._limit = cache_home() / "shards", limit

    def verified_bytes(self, shard: Shard) -> bytes:
        if self.folder.is_local or shard.bytes > self._limit:
            return super().verified_bytes(shard)
        # The manifest may be a stranger's, so its text is never used as a path.
        name = content_hash(str(shard.sha256))
        try:
            self._cache.mkdir(mode=0o700, parents=True, exist_ok=True)  # It may hold private code.
            # The processes of a run want the same shard at the same time, and one downloads it.
            turn = filelock.FileLock(self._cache / f"{name[0]}.lock").acquire()
        except OSError:  # With no place for a cache, each pass downloads each shard.
            return super().verified_bytes(shard)
        with turn:
            file = self._cache / f"{name}.parquet"
            if (content := _read(file, shard.sha256)) is None:
                content = super().verified_bytes(shard)
                self._store(file, content)
            return content

    def _store(self, file: Path, content: bytes) -> None:
        with suppress(OSError), filelock.FileLock(self._cache / "store.lock"):
            kept = {path: path.stat() for path in self._cache.glob("*.parquet")}
            size = len(content) + sum(about.st_size for about in kept.values())
            for path in sorted(kept, key=lambda path: kept[path].st_mtime_ns):
                if size <= self._limit:
                    break
                path.unlink()
                size -= kept[path].st_size
            if size <= self._limit:
                with replacing(file) as stream:
                    stream.write(content)


def _read(file: Path, sha256: str) -> bytes | None:
    """None if it is missing or damaged."""
    try:
        content = file.read_bytes()
        os.utime(file)
    except OSError:
        return None
    return content if hashlib.sha256(content).hexdigest() == sha256 else None
