"""The ways in which a compile can end without a verdict."""

from typing import Self


class CompilerFailedError(Exception):
    """The compiler gave no verdict on this program. `reason` is how that is counted.

    A fault of the toolchain or the machine is a `RepairforgeError` instead.
    """

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason

    @classmethod
    def timed_out(cls, seconds: int) -> Self:
        return cls("compiler_timeout", f"no answer in {seconds} s")
