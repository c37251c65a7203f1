"""How sources are read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...files.budget import MAX_UNPACKED_BYTES
from ...files.encoding import UTF8, encoding_named
from ...schemas import RepairforgeError

FIELDS = ("code", "fixed", "id", "language", "problem", "license", "split")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """`columns` maps one of `FIELDS` to the input's name for it.

    A record that has a `fixed` program is a real pair. If `pairs` is True, only those are taken.
    If it is False, that column is not read.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    keep_columns: tuple[str, ...] = ()
    problem_from: str | None = None
    license: str | None = None
    anonymize: bool = False
    accepted_only: bool = True
    pairs: bool | None = None
    limit: int | None = None
    max_bytes: int = 1 << 16
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES
    encoding: str = UTF8

    def __post_init__(self) -> None:
        object.__setattr__(self, "encoding", encoding_named(self.encoding))
        for name in self.columns.keys() - FIELDS:
            raise RepairforgeError(
                f"--column cannot map {name!r}. Choose from: {', '.join(FIELDS)}."
            )
        if self.limit is not None and self.limit < 1:
            raise RepairforgeError("--limit must be at least 1.")
        if min(self.max_bytes, self.max_unpacked_bytes) < 1:
            raise RepairforgeError("--max-bytes and --max-unpacked-gb must be above 0.")
        try:
            re.compile(self.problem_from or "")
        except re.error as error:
            raise RepairforgeError(
                f"--problem-from is not a regular expression: {error}."
            ) from None
