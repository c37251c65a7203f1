"""Project CodeNet: a file for each submission, and a table of verdicts for each problem."""

import csv
import io
import re
from array import array
from bisect import bisect_left
from typing import IO

from .records import ACCEPTED, Judgement

PROGRAM = re.compile(r"(.*?)(?:data/)?(p\d{5})/(?:[^/]+/)?s(\d{9})\.\w+")
METADATA = re.compile(r"(?:.*/)?metadata/(?:p\d{5}|problem_list)\.csv")
_SUBMISSION = re.compile(r"s(\d{9})")
_LONGEST_LINE = 1 << 16


class Verdicts:
    """One problem's metadata. The archive has 14 million submissions, so each takes four bytes."""

    def __init__(self, metadata: IO[bytes]) -> None:
        text = io.TextIOWrapper(metadata, "utf-8-sig", "replace", newline="")
        accepted, broken = array("I"), array("I")
        for row in csv.DictReader(iter(lambda: text.readline(_LONGEST_LINE), "")):
            status, number = (
                row.get("status"),
                _SUBMISSION.fullmatch(row.get("submission_id") or ""),
            )
            if number and status in ("Accepted", "Compile Error"):
                (accepted if status == "Accepted" else broken).append(int(number[1]))
        self._accepted, self._broken = array("I", sorted(accepted)), array("I", sorted(broken))

    def of(self, submission: int) -> Judgement:
        if _holds(self._accepted, submission):
            return ACCEPTED
        return Judgement("not Accepted in metadata", compiles=not _holds(self._broken, submission))


def _holds(numbers: "array[int]", number: int) -> bool:
    at = bisect_left(numbers, number)
    return at < len(numbers) and numbers[at] == number
