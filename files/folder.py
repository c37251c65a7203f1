"""A folder on a disk, in a bucket or on the Hub."""

import hashlib
import io
import json
import os
import posixpath
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

import fsspec

from ..schemas.errors import RepairforgeError
from . import Place
from .atomic import open_new, replacing
from .refusals import RemoteFile, explaining
from .scratch import scratch_root

_EXTRAS = {"s3": "aws", "gs": "gcp", "gcs": "gcp"}


@dataclass(frozen=True)
class Folder:
    """Names are paths below the folder, with `/` between their parts."""

    url: str

    @classmethod
    def at(cls, place: Place) -> "Folder":
        url = os.fspath(place).removeprefix("file://")
        return cls(url.rstrip("/") if "://" in url else os.path.abspath(os.path.expanduser(url)))

    @classmethod
    def holding(cls, file: Place) -> tuple["Folder", str]:
        """The folder that a file is in, and its name there."""
        parent, _, name = cls.at(file).url.rpartition("/")
        return cls.at(parent or "/"), name

    def __str__(self) -> str:
        inside = self.is_local and Path(self.url).is_relative_to(Path.cwd())
        return os.path.relpath(self.url) if inside else self.url

    @property
    def is_local(self) -> bool:
        return "://" not in self.url

    @property
    def filesystem(self) -> Any:
        protocol = "file" if self.is_local else self.url.partition("://")[0]
        try:
            # Other processes write here, so a remembered listing would be wrong.
            cache = {"use_listings_cache": False} if protocol in _EXTRAS else {}
            return fsspec.filesystem(protocol, **cache)
        except (ImportError, ValueError):
            if protocol in _EXTRAS:
                raise RepairforgeError.missing_extra(f"{protocol}://", _EXTRAS[protocol]) from None
            raise RepairforgeError(f"{self.url}: use a path, s3://, gs:// or hf://.") from None

    def path(self, name: str = "") -> str:
        """The name as `filesystem` spells it."""
        root = self.url.partition("://")[2] or self.url
        return posixpath.join(root, name) if name else root

    def exists(self, name: str = "") -> bool:
        if self.is_local:
            return os.path.exists(self.path(name))
        try:
            # fsspec's own `exists` takes a refusal for absence.
            with explaining(self.url):
                return bool(self.filesystem.info(self.path(name)))
        except FileNotFoundError:
            return False

    def open(self, name: str) -> IO[bytes]:
        if self.is_local:
            return open(self.path(name), "rb")
        with explaining(url := f"{self.url}/{name}"):
            remote = RemoteFile(self.filesystem.open(self.path(name), "rb"), url)
        return io.BufferedReader(remote, 1 << 16)

    def read(self, name: str) -> bytes:
        with explaining(f"{self.url}/{name}"):
            return cast(bytes, self.filesystem.cat_file(self.path(name)))

    def digest(self, name: str) -> str:
        """The file's SHA-256, in hex."""
        with self.open(name) as stream:
            return hashlib.file_digest(cast(io.BufferedReader, stream), "sha256").hexdigest()

    def read_json(self, name: str) -> Any:
        try:
            return json.loads(self.read(name))
        except (ValueError, RecursionError) as error:
            raise RepairforgeError(f"{self}/{name} is damaged: {error}") from None

    def entries(self, name: str = "") -> dict[str, dict[str, Any]]:
        """What the folder `name` holds, in order; nothing if it does not exist."""
        try:
            with explaining(self.url, "listed"):
                listed = self.filesystem.ls(self.path(name), detail=True)
        except FileNotFoundError:
            return {}
        named = {posixpath.basename(about["name"].rstrip("/")): about for about in listed}
        itself = self.path(name).rstrip("/")
        return {
            key: named[key] for key in sorted(named) if named[key]["name"].rstrip("/") != itself
        }

    def walk(self, name: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
        """Every file below `name` in sorted order, found lazily.

        A link to a file is that file. Hidden folders, and links to folders, are not entered.
        """
        for key, about in self.entries(name).items():
            path = posixpath.join(name, key)
            if about.get("islink") and os.path.isfile(self.path(path)):
                about = self.filesystem.info(self.path(path))
            if about["type"] == "directory" and not about.get("islink") and not key.startswith("."):
                yield from self.walk(path)
            else:
                yield path, about

    @contextmanager
    def writing(self, name: str, staging: str | None = None) -> Iterator[IO[bytes]]:
        """A stream that becomes `name`, whole or not at all.

        On a disk it is first written in the folder `staging`, or else beside its place.
        """
        if self.is_local:
            with replacing(
                self.path(name), None if staging is None else self.path(staging)
            ) as file:
                yield file
            return
        with tempfile.TemporaryDirectory(dir=scratch_root()) as staged:
            copy = Path(staged, posixpath.basename(name))
            with open_new(copy) as file:
                yield file
            with explaining(self.url, "written"):
                self.filesystem.put_file(str(copy), self.path(name))  # An object appears at once.

    def write(self, name: str, content: bytes, staging: str = "") -> None:
        with self.writing(name, staging) as stream:
            stream.write(content)

    def write_json(self, name: str, value: object, staging: str = "") -> None:
        self.write(name, (json.dumps(value, indent=2, ensure_ascii=False) + "\n").encode(), staging)

    def remove(self, name: str) -> None:
        with suppress(FileNotFoundError), explaining(f"{self.url}/{name}", "removed"):
            self.filesystem.rm(self.path(name), recursive=True)
