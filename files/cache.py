"""Answers that are slow or cost money, kept between runs in an SQLite file.

Work that is a function of such answers resumes by itself when it is run again.
"""

import json
import os
import sqlite3
import threading
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

from ..schemas import RepairforgeError, content_hash

Answer = TypeVar("Answer")

# Marks the file as ours, and changes when an old answer could be wrong.
_FORMAT = 0x52460001


def cache_home() -> Path:
    return Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "repairforge")


class _DamagedError(RepairforgeError):
    pass


class Cache:
    """Threads and processes may share it. With no file it lasts until it is closed."""

    def __init__(self, file: str | os.PathLike[str] | None) -> None:
        self._file, self._lock = file, threading.Lock()
        self._question_locks = weakref.WeakValueDictionary[str, Any]()
        try:
            self._database = sqlite3.connect(
                file or ":memory:", timeout=60, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        self.close = weakref.finalize(self, _close, self._database, self._lock)
        self.close.atexit = False  # A daemon thread may still be using it then.
        is_new = self._execute("SELECT count(*) FROM sqlite_master") == 0
        if not is_new and self._execute("PRAGMA application_id") != _FORMAT:
            raise self._unusable("it is another program's, or another release's")
        self._execute("PRAGMA synchronous = OFF")
        if is_new:
            self._execute(f"PRAGMA application_id = {_FORMAT}")
        self._execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")

    @classmethod
    def in_folder(cls, folder: str | os.PathLike[str], name: str) -> Self:
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)  # It may hold private code.
        return cls.recovering(cls.file_in(Path(folder), name))

    @staticmethod
    def file_in(folder: Path, name: str) -> Path:
        """A file name that no release with another format shares."""
        return folder / f"{name}-{_FORMAT:x}.sqlite"

    @classmethod
    def recovering(cls, file: Path | None) -> Self:
        """Empties a damaged file. That is safe only for a name from `file_in`, never a user's."""
        try:
            return cls(file)
        except _DamagedError:
            os.truncate(file or "", 0)
            return cls(file)

    def count(self) -> int:
        return int(self._execute("SELECT count(*) FROM answers"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def answer(
        self,
        question: Sequence[str],
        ask: Callable[[], Answer],
        *,
        keep: Callable[[Answer], bool] = lambda _: True,
    ) -> Any:
        """What `ask` gives, as it comes back from JSON. It is called only for a new question.

        Nothing is stored if `ask` raises, or if `keep` says no to its answer.
        """
        key = content_hash(json.dumps(question))
        with self._lock:
            question_lock = self._question_locks.setdefault(key, threading.Lock())
        with question_lock:  # Threads with the same question wait for one answer.
            stored = self._execute("SELECT answer FROM answers WHERE question = ?", key)
            if stored is None:
                stored = json.dumps(answer := ask())
                if keep(answer):
                    self._execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", key, stored)
        return json.loads(stored)

    def _execute(self, statement: str, *values: str) -> Any:
        """The first value of the first row, if there is one."""
        try:
            with self._lock:
                rows = self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        return rows[0][0] if rows else None

    def _unusable(self, cause: object) -> RepairforgeError:
        code = getattr(cause, "sqlite_errorcode", None)
        is_damaged = code in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
        return (_DamagedError if is_damaged else RepairforgeError)(
            f"{self._file} cannot be used as a cache: {cause}. Name a new one with --cache."
        )


def _close(database: sqlite3.Connection, lock: threading.Lock) -> None:
    # Closing a connection while another thread queries it crashes the interpreter.
    with lock:
        database.close()
