"""`verify` for source files and for JSON Lines."""

import dataclasses
import os
import tokenize
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from ..files import Place, Progress, Warn
from ..files.atomic import rewrite
from ..files.json_lines import Row, read_rows, write_rows
from ..files.outputs import Outputs
from ..files.patch import file_patch
from ..files.program_text import MOST_BYTES
from ..pipeline.sources.columns import field_of, find_column, map_columns, plain
from ..pipeline.sources.options import ReadOptions
from ..schemas import Drop, RepairforgeError
from .verifier import Sample, Verification, VerifyOptions, verify_samples

FORMAT = 1


class FileVerification(NamedTuple):
    path: str
    original: str
    verification: Verification

    @property
    def diff(self) -> str:
        return file_patch(self.path, self.original, self.verification.repaired, prefixed=False)


def verify_files(
    paths: Sequence[Place],
    options: VerifyOptions | None = None,
    *,
    write: bool = False,
    progress: Progress | None = None,
    report: Callable[[FileVerification], None] = lambda _: None,
) -> list[FileVerification]:
    """With `write`, a file is rewritten where it is broken, unless its repair is not Python.

    `report` is told of each file as soon as it is done with, since a later one may fail.
    """
    if write:
        options = dataclasses.replace(options or VerifyOptions(), only_broken=True)
    names = list({os.path.realpath(path): os.fspath(path) for path in paths}.values())
    texts = [_read(name) for name in names]
    # In a `.py` file a fence is a syntax error. In any other it is where the code belongs.
    samples = [
        Sample(text, keep_fence=not name.lower().endswith(".py"))
        for name, (text, _) in zip(names, texts, strict=True)
    ]
    files = []
    results = verify_samples(samples, options, progress)
    for name, (text, encoding), result in zip(names, texts, results, strict=True):
        if result.status == "unreadable":
            result.repaired, result.repairs = text, []
        if write and result.repaired != text:
            rewrite(
                name, text.encode(encoding), result.repaired.encode(encoding, "backslashreplace")
            )
        files.append(FileVerification(name, text, result))
        report(files[-1])
    return files


def verify_json_lines(
    source: Place,
    out: Place,
    options: VerifyOptions | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
) -> Counter[str]:
    """Write each row with `repaired` and `verification`. Counts each status, and each `changed`."""
    rows = list(read_rows(source))
    fields = _fields([row for _, row in rows if isinstance(row, dict)], columns or {}, str(source))
    outputs = Outputs("verified", [source])
    outputs.claim(out)
    samples = [_sample(row, fields, f"{source}:{number}") for number, row in rows]
    usable = (one for one in samples if isinstance(one, Sample))
    results = iter(verify_samples(usable, options, progress))
    written, counts = [], Counter[str]()
    for (_, row), sample in zip(rows, samples, strict=True):
        if isinstance(sample, str):
            warn(sample)
            counts["unreadable"] += 1
            gained: Row = {"repaired": None, "verification": None}
        else:
            result = next(results)
            counts.update({result.status: 1, "changed": result.repaired != sample.code})
            counts.update(
                unanswered=bool(result.faults), inference_failures=result.inference_failures
            )
            gained = {"repaired": result.repaired, "verification": to_json(result)}
        written.append(({"error": row.message} if isinstance(row, Drop) else row) | gained)
    write_rows(out, written, outputs)
    return counts


def to_json(verification: Verification) -> dict[str, Any]:
    fields = dataclasses.asdict(verification)
    del fields["repaired"]
    fields["inference_failures"] = verification.inference_failures
    return {"format": FORMAT, "status": verification.status, **fields}


def _fields(rows: list[Row], columns: Mapping[str, str], source: str) -> dict[str, str]:
    if strangers := columns.keys() - {"code", "context"}:
        raise RepairforgeError(f"--column takes code or context, not {min(strangers)}.")
    if not rows:
        return {}
    names = list({plain(name): name for row in rows for name in row}.values())
    named = ReadOptions(columns={key: columns[key] for key in columns.keys() & {"code"}})
    context = find_column(columns["context"], names, source) if "context" in columns else "context"
    return {"code": map_columns(names, source, named)["code"], "context": context}


def _sample(row: Row | Drop, fields: dict[str, str], place: str) -> Sample | str:
    if isinstance(row, Drop):
        return row.message
    code, context = field_of(row, fields["code"]), field_of(row, fields["context"])
    if not isinstance(code, str):
        return f"{place}: it has no code"
    if not isinstance(context, str | None):
        return f"{place}: its context is not text"
    return Sample(code, context or "")


def _read(name: str) -> tuple[str, str]:
    """The text, with any byte-order mark, and the encoding that it declares."""
    if os.path.isdir(name):
        raise RepairforgeError(f"{name} is a folder. Name its files, as in {Path(name, '*.py')}.")
    if not os.path.exists(name):
        raise RepairforgeError(f"{name} does not exist.")
    with open(name, "rb") as file:
        content = file.read(MOST_BYTES + 4)
    try:
        encoding = tokenize.detect_encoding(BytesIO(content).readline)[0].removesuffix("-sig")
        return content.decode(encoding), encoding
    except (SyntaxError, ValueError, LookupError):  # The review says that it is not UTF-8.
        return content.decode(errors="surrogateescape"), "utf-8"
