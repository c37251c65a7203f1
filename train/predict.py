"""Ask a trained model for repairs."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ..schemas import Language, RepairforgeError


class Query(NamedTuple):
    """A program with `\\n` line ends, and its first error. The column counts bytes from 1."""

    code: str
    language: Language
    error_line: int
    error_column: int | None
    error_message: str


class Proposal(NamedTuple):
    """Replace line `line` (from 1) with `text`, which may hold one line break."""

    line: int
    text: str
    log_probability: float


class Predictor:
    @classmethod
    def load(cls, run: str | os.PathLike[str] | None = None) -> "Predictor":
        """The model in the folder `run`; the shipped one if None."""
        raise RepairforgeError("This installation has no model.")

    def propose(self, queries: Sequence[Query], beam: int) -> list[list[Proposal]]:
        """For each query up to `beam` different repairs, best first."""
        raise NotImplementedError
