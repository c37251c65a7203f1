"""What `fix` says about one program."""

from dataclasses import dataclass
from typing import Literal

from ..files.patch import file_patch
from ..schemas import Diagnostic

Origin = Literal["model", "rule", "both", "llm"]


@dataclass(frozen=True)
class Step:
    """One change, which answered `error`. `code` is the program after it.

    `cost` is its negative log-probability.
    """

    error: Diagnostic
    origin: Origin
    code: str
    cost: float


@dataclass(frozen=True)
class Guess:
    """A program that builds, and the chance that it means what the author meant.

    `passes` is None unless it was run on tests.
    """

    repaired: str
    steps: tuple[Step, ...]
    confidence: float
    passes: bool | None = None


@dataclass(frozen=True, kw_only=True)
class Repair:
    """`repaired` is None if no good repair was found; `remaining` then says what is wrong.

    `guesses` holds all that was found to build, best first, whether or not the first is offered.
    `advice` is a sentence for the user, such as a dialect to try.
    """

    repaired: str | None = None
    steps: tuple[Step, ...] = ()
    remaining: Diagnostic | None = None
    guesses: tuple[Guess, ...] = ()
    advice: str | None = None
    is_out_of_time: bool = False

    @property
    def confidence(self) -> float | None:
        """Of the repair that is offered."""
        return self.guesses[0].confidence if self.steps and self.guesses else None


@dataclass(frozen=True)
class FileRepair:
    path: str
    original: str
    repair: Repair

    @property
    def diff(self) -> str:
        """Empty if the file needs no repair or got none."""
        repaired = self.repair.repaired or self.original
        return file_patch(self.path, self.original, repaired, prefixed=False)
