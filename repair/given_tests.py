"""The tests that `fix --tests` names."""

import os
from pathlib import Path

from ..files import Place
from ..files.json_lines import read_objects
from ..judge.execution import ProgramTest
from ..pipeline.sources.columns import field_of
from ..schemas import RepairforgeError
from .rows import tests_of

_OUTPUT_SUFFIXES = (".out", ".ans")
_BOM = b"\xef\xbb\xbf"


def read_tests(place: Place) -> tuple[ProgramTest, ...]:
    """From JSON rows with `input` and `output`, or from a folder of NAME.in and NAME.out."""
    tests = _in_folder(Path(place)) if os.path.isdir(place) else _in_rows(place)
    if not tests:
        raise RepairforgeError(
            f"{place} holds no tests. Give JSON rows with `input` and `output`, "
            "or a folder of NAME.in and NAME.out."
        )
    return tuple(tests)


def _in_rows(place: Place) -> list[ProgramTest]:
    tests: list[ProgramTest] = []
    for where, row in read_objects(place):
        if not (found := tests_of(field_of(row, "tests") or [row])):
            raise RepairforgeError(f"{where}: a test needs `input` and `output`, each as text.")
        tests += found
    return tests


def _in_folder(folder: Path) -> list[ProgramTest]:
    tests = []
    for given in sorted(folder.glob("[!.]*.in")):
        expected = next(filter(Path.is_file, map(given.with_suffix, _OUTPUT_SUFFIXES)), None)
        if expected is None:
            raise RepairforgeError(f"{given} has no {given.with_suffix('.out').name} beside it.")
        tests.append(ProgramTest(_plain(given), _plain(expected)))
    return tests


def _plain(file: Path) -> bytes:
    return file.read_bytes().removeprefix(_BOM).replace(b"\r\n", b"\n")
