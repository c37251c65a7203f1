"""Checks a corpus against plain compiles, by the commands that its rows record."""

import functools
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from ...compiler import CompilerFailedError, Toolchain, Unit, error_class
from ...compiler.diagnostics import parse
from ...compiler.driver import Driver
from ...compiler.flags import FOLDER_OPTIONS, header_folders, parse_command
from ...files.corpus import Corpus
from ...project.stored_tasks import StoredTasks
from ...sandbox import available_cores
from ...schemas import Diagnostic, Language, RepairforgeError, replace_line
from ..build.labeller import is_same_error
from .audit_tasks import require_same_compiler, task_faults
from .sampling import sample_rows

Row = Mapping[str, Any]
_REQUIRED = (
    *("correct_code", "broken_code", "error_line", "error_message"),
    *("target_line", "target_text", "compile_command", "compiler"),
)


@dataclass(frozen=True)
class Audit:
    """`false_labels` says, by row id, what is wrong."""

    shards: int
    rows: int
    false_labels: Mapping[str, str]


def audit_corpus(
    place: str | os.PathLike[str],
    *,
    sample: int = 200,
    seed: int = 0,
    language: Language | None = None,
    toolchain: Toolchain | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Audit:
    """Verify every checksum, and recompile `sample` rows in the sandbox.

    `toolchain` gives header folders, and compilers that are not on the path.
    """
    stored = StoredTasks(place) if Corpus(place, records=None).holds_tasks else None
    corpus = stored.corpus if stored else Corpus(place)
    corpus.verify()
    rows = list(sample_rows(corpus, sample, seed, language=language))
    if not rows:
        raise RepairforgeError(f"{corpus.folder} has no such rows to audit.")
    if stored:
        faults = task_faults(stored, rows, toolchain or Toolchain(), progress)
        return Audit(len(corpus.shards()), len(rows), faults)
    auditor, false_labels = _Auditor(corpus, toolchain or Toolchain()), {}
    pool = ThreadPoolExecutor(available_cores())
    try:
        for done, (row, fault) in enumerate(
            zip(rows, pool.map(auditor.fault, rows), strict=True), 1
        ):
            if fault:
                false_labels[row["id"]] = fault
            progress(done, len(rows))
    finally:
        pool.shutdown(cancel_futures=True)
    return Audit(len(corpus.shards()), len(rows), false_labels)


class _Auditor:
    def __init__(self, corpus: Corpus, toolchain: Toolchain) -> None:
        self._corpus, self._toolchain = corpus, toolchain
        self._drivers: dict[tuple[str, Language], Driver] = {}
        self._lock = threading.Lock()
        self._first_error = functools.lru_cache(maxsize=4096)(_first_error)

    def fault(self, row: Row) -> str | None:
        """What is false in the row, if anything."""
        if row["language"] not in ("c", "cpp") or any(row[name] is None for name in _REQUIRED):
            return "a column that every row needs is empty"
        name, flags = parse_command(row["compile_command"], row["language"])
        unit = Unit("", row["language"], flags, self._headers(flags, row["source"]))
        driver = self._driver(name, row)
        try:
            return _fault(row, functools.partial(self._first_error, driver, unit))
        except CompilerFailedError as failure:
            return f"the compiler gave no verdict: {failure}"

    def _headers(self, flags: Sequence[str], source: str) -> tuple[str, ...]:
        """A project's row has its headers in the corpus, and any other row in --include."""
        given = {name: str(path) for name, path in self._toolchain.include_links.items()}
        stored = {os.path.basename(path): path for path in self._corpus.headers(source)}
        folders = stored if any(flag.startswith("-iquote") for flag in flags) else given
        searched = header_folders(flag for flag in flags if flag.startswith(FOLDER_OPTIONS))
        for name in sorted(searched - folders.keys()):
            raise RepairforgeError(f"The rows need the header folder {name}: pass --include DIR.")
        return tuple(folders.values())

    def _driver(self, name: str, row: Row) -> Driver:
        language = row["language"]
        with self._lock:
            if (name, language) not in self._drivers:
                tools = self._toolchain.defaulting_to({language: name})
                self._drivers[name, language] = Driver(tools, language)
        require_same_compiler(driver := self._drivers[name, language], row["compiler"])
        return driver


def _first_error(driver: Driver, unit: Unit, code: str) -> Diagnostic | None:
    return driver.compile(unit.with_text(code)).error


def _fault(row: Row, first_error: Callable[[str], Diagnostic | None]) -> str | None:
    broken, line, text = row["broken_code"], row["target_line"], row["target_text"]
    if not 1 <= line <= broken.count("\n") + 1:
        return f"target_line {line} is not in the program"
    is_removal = not text and row["origin"] == "real"
    if not is_removal and f"\n{text}\n" not in f"\n{row['correct_code']}\n":
        return "target_text is not whole lines of correct_code"
    claimed = Diagnostic(row["error_line"], row["error_column"], row["error_message"])
    if (error := first_error(broken)) != claimed:
        return f"the first error is {_shown(error)}, not {_shown(claimed)}"
    if row["error_class"] != (expected := error_class(claimed.message, row["language"])):
        return f"error_class should be {expected!r}"
    if error := first_error(row["correct_code"]):
        return f"correct_code fails with {_shown(error)}"
    repaired = replace_line(broken, line, text)
    after = first_error(repaired)
    if is_same_error(parse(claimed, row["language"]), after, broken, line, text):
        return f"repairing line {line} leaves the first error as it was"
    if not _restores(row):
        return f"target_text is not what line {line} was before its edits"
    if row["compiles_after_fix"] != (after is None):
        return f"compiles_after_fix is wrong: the error after the repair is {_shown(after)}"
    return None


def _restores(row: Row) -> bool:
    """Almost any line in the wrong place changes the error, so that alone is too weak a test."""
    if not row["edits"]:
        return True
    text = row["broken_code"].split("\n")[row["target_line"] - 1]
    for edit in reversed(row["edits"]):
        if edit["line"] == row["target_line"]:
            at = edit["column"] - 1
            text = text[:at] + edit["before"] + text[at + len(edit["after"]) :]
    return bool(text == row["target_text"])


def _shown(error: Diagnostic | None) -> str:
    return "none" if error is None else f"{error.line}:{error.column} {error.message!r}"
