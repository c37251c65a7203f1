"""What the compiler, the tests and the model have answered, kept on disk.

A search is a function of those answers, so one that is run again resumes by itself, and searches
with other budgets or strategies share the work.
"""

import json
import sqlite3
import threading
from collections.abc import Callable, Sequence
from typing import Any, Self

from ..schemas import RepairforgeError, content_hash
from .inputs.spoc import Place

# Marks the file as ours, and changes when an old answer could be wrong.
_FORMAT = 0x52460001


class Cache:
    """Threads and processes may share it. With no file it lasts until it is closed."""

    def __init__(self, file: Place | None) -> None:
        self._file, self._turn = file, threading.Lock()
        try:
            self._database = sqlite3.connect(
                file or ":memory:", timeout=60, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        is_new = self._one("SELECT count(*) FROM sqlite_master") == 0
        if not is_new and self._one("PRAGMA application_id") != _FORMAT:
            self._database.close()
            raise self._unusable("it is another program's, or another release's")
        self._one(f"PRAGMA application_id = {_FORMAT}")
        self._one("PRAGMA synchronous = OFF")
        self._one("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._database.close()

    def answer(self, question: Sequence[str], ask: Callable[[], object]) -> Any:
        """What `ask` gives, as it comes back from JSON. It is called only for a new question."""
        key = content_hash(json.dumps(question))
        stored = self._one("SELECT answer FROM answers WHERE question = ?", key)
        if stored is None:
            stored = json.dumps(ask())
            self._one("INSERT OR REPLACE INTO answers VALUES (?, ?)", key, stored)
        return json.loads(stored)

    def _one(self, statement: str, *values: str) -> Any:
        try:
            with self._turn:
                rows = self._database.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        return rows[0][0] if rows else None

    def _unusable(self, cause: object) -> RepairforgeError:
        return RepairforgeError(
            f"{self._file} cannot be used as a cache: {cause}. Name a new file with --cache."
        )
