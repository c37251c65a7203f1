"""The samples that `verify` is measured on, and how one is run."""

import functools
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from repairforge.files.json_lines import read_rows
from repairforge.sandbox import Limits, Sandbox
from repairforge.schemas import content_hash

PARTS = ("develop", "report", "all")
_KINDS = {
    "AssertionError": "assertion",
    "AttributeError": "attribute_error",
    "NameError": "name_error",
    "UnboundLocalError": "name_error",
}
_SYNTAX = ("SyntaxError", "IndentationError", "TabError")
_EXCEPTION = re.compile(r"^([A-Za-z_][\w.]*)(?:: (.*))?$", re.MULTILINE)


class Solution(NamedTuple):
    task_id: str
    model: str
    sample_id: int
    context: str
    code: str
    test: str
    outcome: str


class Run(NamedTuple):
    outcome: str
    message: str = ""

    @property
    def symbol(self) -> str:
        """The name or attribute that the error is about."""
        found = re.search(r"(?:name|attribute|variable) '(\w+)'", self.message)
        return found[1] if found else ""


def rows_of(data: Path, name: str) -> list[dict[str, str]]:
    return [row for _, row in read_rows(data / "python" / name) if isinstance(row, dict)]


def codereval(data: Path, part: str) -> list[Solution]:
    """Tasks are halved by a hash. The order is by a hash too, so the first N are a fair sample."""
    rows = rows_of(data, "codereval.jsonl.gz")
    samples = [Solution._make(row[name] for name in Solution._fields) for row in rows]
    tasks = sorted({sample.task_id for sample in samples}, key=content_hash)
    half = len(tasks) // 2
    kept = {"develop": tasks[:half], "report": tasks[half:], "all": tasks}[part]
    return sorted(
        (sample for sample in samples if sample.task_id in kept),
        key=lambda sample: content_hash(sample.task_id, sample.model, str(sample.sample_id)),
    )


def run(sample: Solution, code: str) -> Run:
    """What the task's tests make of `code`."""
    return _run(f"{sample.context}\n{code}\n{sample.test}")


@functools.cache
def _run(script: str) -> Run:
    python = Path(sys.executable).resolve()
    sandbox = Sandbox(readable=(sys.base_prefix, str(python)))
    # Opening a script by name takes an `ioctl`, which the sandbox does not allow.
    command, given = [str(python), "-I", "-S", "-"], script.encode(errors="replace")
    with tempfile.TemporaryDirectory() as scratch:
        limits = Limits(seconds=60, processor_seconds=5)
        ended = sandbox.run(command, Path(scratch), stdin=given, limits=limits)
    if ended.exceeded == "time" or not ended.status:
        return Run("timeout" if ended.status else "pass")
    last_traceback = ended.stderr.decode(errors="replace").rpartition('\n  File "')[2]
    raised = _EXCEPTION.search(last_traceback.partition("\n")[2])
    kind, message = (raised[1], raised[2] or "") if raised else ("", "")
    return Run("syntax_error" if kind in _SYNTAX else _KINDS.get(kind, "other_error"), message)


def print_table(title: str, header: list[str], rows: list[list[object]]) -> None:
    print(f"\n{title}\n")
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    for row in lines:
        cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
