"""The replies of a run that has not finished, kept so that the same run can resume.

An endpoint's model can be retrained and keep its name, so no reply outlives its run.
"""

import logging
import re
import time
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

import filelock

from ..files.cache import Cache
from ..schemas import content_hash

_FILE_NAME = re.compile(r"replies-[0-9a-f-]+\.(sqlite|lock)")
_ABANDONED_AFTER_SECONDS = 7 * 24 * 3600


class SavedReplies:
    """One file in `folder` for each `run`. With no folder, replies are kept only in memory."""

    def __init__(self, folder: Path | None, run: str) -> None:
        self._open = ExitStack()
        self._file: Path | None = None
        if folder:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Replies hold the user's code.
            _remove_abandoned(folder)
            self._claim(Cache.file_in(folder, f"replies-{content_hash(run)}"))
        self.cache = self._open.enter_context(Cache.recovering(self._file))
        self._resumed = self.cache.count()
        if self._file and self._resumed:
            saved_at = datetime.fromtimestamp(self._file.stat().st_mtime)
            logging.getLogger("repairforge").warning(
                f"Resuming an unfinished run: reusing its {self._resumed:,} saved results, from "
                f"{saved_at:%Y-%m-%d %H:%M}. If the model has changed "
                f"since, remove {self._file} to start again."
            )

    @property
    def has_grown(self) -> bool:
        return self.cache.count() > self._resumed

    def close(self, *, keep: bool) -> None:
        with self._open:
            if self._file and not (keep and self.cache.count()):
                self._file.unlink(missing_ok=True)

    def _claim(self, file: Path) -> None:
        """A run that is still going on is not one to resume, so its file is left to it."""
        lock = file.with_suffix(".lock")  # On NFS, a lock on the file itself would block SQLite's.
        stream = self._open.enter_context(lock.open("wb"))
        with suppress(OSError):  # Some network file systems have no locks.
            if not filelock.lock_descriptor(stream.fileno(), blocking=False):
                return
        self._open.callback(lock.unlink, missing_ok=True)
        self._file = file


def _remove_abandoned(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(OSError):
            is_old = time.time() - file.stat().st_mtime > _ABANDONED_AFTER_SECONDS
            if is_old and _FILE_NAME.fullmatch(file.name):
                file.unlink()
