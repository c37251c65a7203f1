"""What `fix` says about one program."""

from typing import Any, Literal, NamedTuple, Self

from ..schemas import Diagnostic

Origin = Literal["model", "rule", "both", "llm"]


class Step(NamedTuple):
    """One change: the error that it answered, who proposed it, the program after it, and how
    unlikely it is, in nats."""

    error: Diagnostic
    origin: Origin
    code: str
    cost: float


class Guess(NamedTuple):
    """A program that builds, and the chance that it means what the author meant.

    `passes` is None unless it was run on tests.
    """

    repaired: str
    steps: tuple[Step, ...]
    confidence: float
    passes: bool | None = None


class _Outcome(NamedTuple):
    repaired: str | None
    steps: tuple[Step, ...] = ()
    remaining: Diagnostic | None = None


class Repair(_Outcome):
    """`repaired` is None if no good repair was found; `remaining` then says what is wrong.

    It unpacks to those three. `guesses` holds all that was found to build, best first, whether or
    not the first is offered. `advice` is a sentence for the user, such as a dialect to try.
    """

    guesses: tuple[Guess, ...] = ()
    advice: str | None = None
    is_out_of_time = False

    @property
    def confidence(self) -> float | None:
        """Of the repair that is offered."""
        return self.guesses[0].confidence if self.steps and self.guesses else None

    def having(self, **details: Any) -> Self:
        vars(self).update(details)
        return self
