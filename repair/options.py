"""How a repair is searched for."""

import os
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..compiler import Toolchain
from ..schemas import RepairforgeError

if TYPE_CHECKING:
    from ..llm.client import Endpoint

MIN_CONFIDENCE, MIN_CONFIDENCE_TO_WRITE, MAX_SECONDS = 0.6, 0.9, 30


@dataclass(frozen=True, kw_only=True)
class FixOptions:
    """`model` is a training run, or None for the shipped one. A `beam` of 0 uses no model.

    `max_seconds` is for each program. Code is sent only to an `endpoint`. `min_confidence` is 0.6
    unless it is given, or 0.9 where files are written. With `any_dialect`, a file with no known
    command is sound if it compiles in the compiler's default dialect, or in its build script's.
    """

    model: str | os.PathLike[str] | None = None
    beam: int = 8
    rounds: int = 5
    rules: bool = True
    link: bool = True
    workers: int | None = None
    toolchain: Toolchain = field(default_factory=Toolchain)
    any_dialect: bool = True
    min_confidence: float | None = None
    max_seconds: float = MAX_SECONDS
    endpoint: "Endpoint | None" = None

    @property
    def has_told_flags(self) -> bool:
        """Whether the user named a compiler, a dialect, a flag or a folder of headers."""
        own = self.toolchain
        plain = Toolchain(sandbox=own.sandbox, fast=own.fast, timeout=own.timeout)
        return own != plain or not self.any_dialect

    def __post_init__(self) -> None:
        if self.rounds < 1 or self.beam < 0 or (self.workers is not None and self.workers < 1):
            raise RepairforgeError("rounds and workers must be at least 1, and beam at least 0.")
        if not (0 <= (self.min_confidence or 0) <= 1 and self.max_seconds > 0):
            raise RepairforgeError("min_confidence must be from 0 to 1, and max_seconds above 0.")
        if not (self.beam or self.rules or self.endpoint):
            raise RepairforgeError("With no model and no rules, nothing can repair. Keep one.")
