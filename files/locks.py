"""One writer at a time for an output folder: a lock on a disk, and a lease in a bucket."""

import os
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import filelock

from ..schemas import RepairforgeError, content_hash
from .cache import cache_home
from .folder import Folder
from .refusals import explaining

_LEASE = ".lease-"
_RENEWAL, _LAPSE = timedelta(seconds=15), timedelta(minutes=2)


@contextmanager
def exclusive(folder: Folder) -> Iterator[None]:
    """Raises if another run is writing `folder`."""
    if folder.is_local:
        with _locked(folder.url, folder):
            yield
        return
    # The lease's name is kept on this machine, so a killed run's successor need not wait for it.
    local = Folder.at(cache_home() / "leases" / content_hash(folder.url))
    with _locked(local.url, folder):
        if not local.entries():
            local.write(f"{_LEASE}{uuid.uuid4()}", b"")
        with _leased(folder, max(local.entries())):
            yield


@contextmanager
def _locked(directory: str, output: Folder) -> Iterator[None]:
    """The kernel lets go when the process dies."""
    os.makedirs(directory, exist_ok=True)
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        if not filelock.lock_descriptor(descriptor, blocking=False):
            raise RepairforgeError(
                f"Another run is writing {output}. Wait for it, or choose another --out."
            )
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _leased(folder: Folder, lease: str) -> Iterator[None]:
    """Each run writes its lease before it looks for others, so two cannot both miss the other."""
    is_over = threading.Event()

    def renew() -> None:
        folder.write(lease, b"A run of repairforge is writing this folder.\n")

    def keep_renewing() -> None:
        while not is_over.wait(_RENEWAL.total_seconds()):
            with suppress(RepairforgeError, OSError):  # The next renewal may get through.
                renew()

    renew()
    renewer = threading.Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        _require_no_other_lease(folder, lease)
        yield
    finally:
        is_over.set()
        renewer.join()
        with suppress(RepairforgeError, OSError):  # It lapses by itself.
            folder.remove(lease)


def _require_no_other_lease(folder: Folder, own: str) -> None:
    for name in folder.entries():
        if name.startswith(_LEASE) and name != own:
            with suppress(FileNotFoundError):
                # Both times are the bucket's, so the machines' clocks need not agree.
                if _renewed_at(folder, own) - _renewed_at(folder, name) < _LAPSE:
                    raise RepairforgeError(
                        f"Another run is writing {folder}. Wait for it, or choose another --out.\n"
                        f"If that run was killed, try again in {_LAPSE.seconds // 60} minutes."
                    )
            folder.remove(name)


def _renewed_at(folder: Folder, lease: str) -> datetime:
    with explaining(folder.url):
        modified: datetime = folder.filesystem.modified(folder.path(lease))
    return modified
