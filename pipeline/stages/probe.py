"""Finds out whether a cluster's workers can do the job, before the job is paid for."""

import hashlib
import importlib
import socket
import sys
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import apache_beam as beam

from ...compiler import Compiler, Toolchain
from ...files.folder import Folder
from ...schemas import RepairforgeError, content_hash
from ..sources.listing import Listing
from .compilers import compiler_versions

_REQUEST = "request"
_PACKAGES_THAT_MAKE_ROWS = (
    "schemas",
    "syntax",
    "compiler",
    "project",
    "perturb",
    "pipeline.build",
    "pipeline.tasks",
)


@dataclass(frozen=True)
class Probe:
    """What a worker must have. It answers with a file in `mailbox`, a folder in the output."""

    versions: Mapping[str, str]
    toolchain: Toolchain
    inputs: Sequence[tuple[Folder, str]]
    out: Folder
    mailbox: str

    @classmethod
    def of(cls, toolchain: Toolchain, listings: Sequence[Listing], out: Folder) -> "Probe":
        first_parts = [part for listing in listings for part in listing.parts[:1]]
        inputs = [(part.folder, part.names[0]) for part in first_parts if not part.embedded]
        return cls(_versions(), toolchain, inputs, out, f".probe-{uuid.uuid4().hex}")

    def describe_versions(self) -> str:
        return ", ".join(f"{name} {number}" for name, number in self.versions.items())

    @contextmanager
    def posted(self) -> Iterator[None]:
        self.out.write(f"{self.mailbox}/{_REQUEST}", b"", staging=self.mailbox)
        try:
            yield
        finally:
            self.out.remove(self.mailbox)

    def agreed_compilers(self) -> list[str]:
        """The versions of the workers' compilers. Rows depend on them, so they must be the same."""
        names = self.out.entries(self.mailbox).keys() - {_REQUEST}
        answers = sorted(self.out.read_json(f"{self.mailbox}/{name}") for name in names)
        if not answers:
            raise RepairforgeError(f"No worker's answer arrived in {self.out}.")
        first, compilers = answers[0]
        for other, others in answers[1:]:
            for ours, theirs in zip(compilers, others, strict=True):
                if ours != theirs:
                    raise RepairforgeError(
                        f"The worker {first} has {ours}, but the worker {other} has {theirs}.\n"
                        "Give every worker the same compilers."
                    )
        return list(compilers)


def examine_worker(probe: Probe, dask_worker: Any = None) -> None:
    """Run on a worker: answer with its compilers, or raise an error that names it and the fault."""
    host = socket.gethostname()
    worker = f"{dask_worker.address} on {host}" if dask_worker else host
    try:
        _require_versions(probe.versions)
        compilers = compiler_versions(Compiler(probe.toolchain))
        for folder, name in ((probe.out, f"{probe.mailbox}/{_REQUEST}"), *probe.inputs):
            if not folder.exists(name):
                raise RepairforgeError(
                    f"it does not see the launcher's {folder.url}.\n"
                    "Use a bucket, or a path that means the same on every machine."
                )
        answer = f"{probe.mailbox}/{content_hash(worker)}"
        probe.out.write_json(answer, [worker, compilers], staging=probe.mailbox)
    except (RepairforgeError, OSError) as error:
        raise RepairforgeError(f"The worker {worker} cannot do this job: {error}") from None


def _versions() -> dict[str, str]:
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "Beam": beam.__version__,
        "repairforge": f"{version('repairforge')} (code {_code_digest()})",
    }


def _code_digest() -> str:
    """An image of an older checkout has the same version number, and makes other rows."""
    digest = hashlib.sha256()
    for package in _PACKAGES_THAT_MAKE_ROWS:
        folder = Path(importlib.import_module(f"repairforge.{package}").__path__[0])
        for file in sorted(folder.rglob("*.py")):
            digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:8]


def _require_versions(launchers: Mapping[str, str]) -> None:
    for name, found in _versions().items():
        if found != launchers[name]:
            raise RepairforgeError(
                f"it has {name} {found}, and the launcher has {name} {launchers[name]}.\n"
                "Install the same versions on both."
            )
