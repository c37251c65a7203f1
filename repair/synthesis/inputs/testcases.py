"""A problem's tests, as SPoC stores them."""

import re
from pathlib import Path
from typing import Literal

from ....files import Place
from ....judge.execution import ProgramTest
from ....schemas import RepairforgeError

Kind = Literal["public", "hidden"]
_LARGEST_FILE = 1 << 26
_MARK = re.compile(rb"###END(INPUT|OUTPUT)###[ \t]*\n?")


def read_tests(folder: Place, problem: str, kind: Kind) -> tuple[ProgramTest, ...]:
    """The tests in `folder/PROBLEM/PROBLEM_testcases_KIND.txt`. There is at least one."""
    if not Path(folder).is_dir():
        raise RepairforgeError(f"--testcases {folder} is not a folder.")
    if not re.fullmatch(r"\w[\w.+-]{0,99}", problem):
        raise RepairforgeError(f"The problem {problem[:100]!r} cannot name a folder of tests.")
    file = Path(folder, problem, f"{problem}_testcases_{kind}.txt")
    if not file.is_file():
        raise RepairforgeError(
            f"{file} is missing.\nPut the {kind} tests of {problem} there, or check --testcases."
        )
    if file.stat().st_size > _LARGEST_FILE:
        raise RepairforgeError(f"{file} is over {_LARGEST_FILE >> 20} MiB. Use fewer tests.")
    # Latin-1 keeps every byte as it is, while line ends become "\n".
    content = file.read_text(encoding="latin-1").encode("latin-1").removeprefix(b"\xef\xbb\xbf")
    *pieces, rest = _MARK.split(content)
    if rest.strip() or not pieces or pieces[1::2] != [b"INPUT", b"OUTPUT"] * (len(pieces) // 4):
        raise RepairforgeError(
            f"{file} is empty, cut short or not UTF-8.\n"
            "End each input with ###ENDINPUT### and each output with ###ENDOUTPUT###."
        )
    return tuple(map(ProgramTest, pieces[0::4], pieces[2::4]))
