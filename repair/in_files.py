"""`fix` for source files and for JSON Lines."""

import os
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..files.program_text import MOST_BYTES, unified_diff
from ..schemas import Drop, Language, RepairforgeError
from ..syntax.languages import language_of_file
from .batch import FixOptions, Progress, Repair, fix_programs
from .rows import BrokenProgram, Place, Warn, read_cases, require_writable, write_rows


class FileRepair(NamedTuple):
    path: str
    original: str
    repair: Repair

    @property
    def diff(self) -> str:
        """Empty if the file needs no repair or got none."""
        return unified_diff(self.path, self.original, self.repair.repaired or self.original)


class BatchCounts(NamedTuple):
    repaired: int
    unchanged: int
    unrepaired: int


def fix_files(
    paths: Sequence[Place],
    options: FixOptions | None = None,
    *,
    write: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
) -> list[FileRepair]:
    """Repair each file as a program of its own. With `write`, each is replaced atomically."""
    names = list({os.path.realpath(path): os.fspath(path) for path in paths}.values())
    languages = [language or _language_of(name) for name in names]
    originals = [_read(name) for name in names]
    repairs = fix_programs(originals, languages, options, progress)
    files = list(map(FileRepair, names, originals, repairs))
    for file in files if write else ():
        if file.repair.steps and file.repair.repaired:
            _replace(file.path, file.original, file.repair.repaired)
    return files


def fix_json_lines(
    source: Place,
    out: Place,
    options: FixOptions | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
) -> BatchCounts:
    """Write each row of `source` to `out` with a field `repaired`: null if it was not."""
    rows = read_cases(source, columns)
    require_writable(out)
    cases = {}
    for number, (_, case) in enumerate(rows):
        if isinstance(case, BrokenProgram):
            cases[number] = case
        else:
            warn(case)
    codes, languages = [c.code for c in cases.values()], [c.language for c in cases.values()]
    repairs = dict(zip(cases, fix_programs(codes, languages, options, progress), strict=True))
    written = [
        ({"error": row.message} if isinstance(row, Drop) else row)
        | {"repaired": repairs.get(number, Repair(None)).repaired}
        for number, (row, _) in enumerate(rows)
    ]
    write_rows(out, written)
    repaired = sum(bool(repair.steps) for repair in repairs.values())
    unrepaired = sum(row["repaired"] is None for row in written)
    return BatchCounts(repaired, len(rows) - repaired - unrepaired, unrepaired)


def _language_of(name: str) -> Language | None:
    if os.path.isdir(name):
        raise RepairforgeError(f"{name} is a folder. Name its files, as in {Path(name, '*.c')}.")
    if not os.path.exists(name):
        raise RepairforgeError(f"{name} does not exist.")
    if (language := language_of_file(name)) is None:
        raise RepairforgeError(
            f"{name} is not named as C (.c) or C++ (.cpp, .cc, .cxx). "
            "If it is one of them, pass --language c or --language cpp."
        )
    # `.C` is C++ to gcc and C to Windows, so there the text decides.
    return None if name.endswith(".C") else language


def _read(name: str) -> str:
    with open(name, "rb") as file:
        return file.read(MOST_BYTES + 4).decode(errors="surrogateescape")


def _replace(name: str, original: str, repaired: str) -> None:
    """A link keeps pointing at the file, and the file keeps its permissions."""
    target = Path(name).resolve()
    if _read(name) != original:
        raise RepairforgeError(f"{name} changed while it was being repaired. Run `fix` again.")
    if not os.access(target, os.W_OK):
        raise RepairforgeError(f"{name} is read-only. Make it writable, or leave out --write.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".repairforge-") as folder:
        attempt = Path(folder, target.name)
        attempt.write_bytes(repaired.encode())
        shutil.copymode(target, attempt)
        attempt.replace(target)
