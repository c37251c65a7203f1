"""Public data sets that are recognised by their columns or paths."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import IO, Any

from ...schemas import Drop
from .records import Record, malformed

Row = Mapping[str, Any]
SPOC_COLUMNS = ("text", "code", "workerid", "probid", "subid", "line", "indent")
SPOC_PRELUDE = "#include <bits/stdc++.h>\nusing namespace std;\n"
CODENET_PROGRAM = re.compile(r"(.*?)(?:data/)?(p\d{5})/(?:[^/]+/)?(s\d{9})\.\w+")
CODENET_METADATA = re.compile(r"(?:.*/)?metadata/(?:p\d{5}|problem_list)\.csv")


def _open_r1(row: Row) -> tuple[dict[str, object], str | None]:
    problem = str(row["problem_id"] or "").replace("/", "")
    fields: dict[str, object] = {
        "id": f"codeforces/{problem}/{row['submission_id']}",
        "problem": f"codeforces/{problem}" if problem else None,
        "language": row["programmingLanguage"] or "not given",
        "license": "CC-BY-4.0 AND ODC-By-1.0",
    }
    if row["verdict"] != "OK":
        return fields, f"verdict {row['verdict']}"
    return fields, "passed only the pretests" if row.get("testset") == "PRETESTS" else None


def _deepfix(row: Row) -> tuple[dict[str, object], str | None]:
    fields: dict[str, object] = {
        "problem": f"deepfix/{row['problem_id']}",
        "language": "c",
        "license": "Apache-2.0",
    }
    return fields, None if str(row["errorcount"]) == "0" else f"errorcount {row['errorcount']}"


Layout = Callable[[Row], tuple[dict[str, object], str | None]]
_LAYOUTS: dict[tuple[str, ...], Layout] = {
    ("submission_id", "source", "problem_id", "programmingLanguage", "verdict"): _open_r1,
    ("code_id", "problem_id", "code", "errorcount"): _deepfix,
}
LAYOUT_COLUMNS = {"testset", *(name for names in _LAYOUTS for name in names)}


def layout_of(names: Iterable[str]) -> Layout | None:
    """What gives a row's fields and, if its program was not accepted, the reason."""
    present = set(names)
    return next((layout for needed, layout in _LAYOUTS.items() if present >= set(needed)), None)


def spoc_programs(lines: Iterable[tuple[int, str]], file: str) -> Iterator[Record | Drop]:
    """SPoC has one line of code to a row, and no quoting."""
    program = 0

    def program_of(row: tuple[int, list[str]]) -> int:
        nonlocal program
        program += row[1][5:6] == ["0"]
        return program

    rows = ((number, line.rstrip("\r\n").split("\t")) for number, line in lines if line.strip())
    for _, group in groupby(rows, program_of):
        numbers, cells = zip(*group, strict=True)
        place = f"{file}:{numbers[0]}"
        expected = [[str(line)] for line in range(len(cells))]
        if [row[5:6] for row in cells] != expected or not all(map(_has_indent, cells)):
            yield malformed(place, "a line of this program is missing or damaged")
            continue
        code = SPOC_PRELUDE + "".join(f"{'    ' * int(row[6])}{row[1]}\n" for row in cells)
        problem = f"codeforces/{cells[0][3]}"
        fields = {"code": code, "id": f"{problem}/{cells[0][4]}", "problem": problem}
        yield Record(place, fields | {"language": "cpp", "license": "CC-BY-4.0"})


def _has_indent(row: list[str]) -> bool:
    return len(row) == len(SPOC_COLUMNS) and row[6].isdecimal() and len(row[6]) < 3


def codenet_accepted(metadata: IO[bytes]) -> frozenset[str]:
    """The accepted submissions in one problem's metadata file."""
    rows = csv.DictReader(io.StringIO(metadata.read().decode("utf-8-sig", "replace"), newline=""))
    return frozenset(
        row.get("submission_id", "") for row in rows if row.get("status") == "Accepted"
    )
