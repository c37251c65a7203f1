"""Whether a repair of a real program is right: by its tokens, its object code, or its behaviour."""

import signal
from collections.abc import Iterator
from functools import cached_property
from random import Random

from repairforge.compiler import CompilerFailedError
from repairforge.compiler.driver import EXECUTABLE
from repairforge.judge.equivalence.besides import has_same_tokens
from repairforge.judge.object_code import ObjectCode
from repairforge.repair.checker import Checker
from repairforge.sandbox import Limits

_LIMITS = Limits(seconds=20, processor_seconds=1, output_bytes=1 << 16)
# So that a variable which is read before it is set has the same wrong value in every run.
_STEADY = "-ftrivial-auto-var-init=pattern"
_MOST_HANGS = 1
_CRASHES = {128 + one for one in (signal.SIGSEGV, signal.SIGFPE, signal.SIGABRT, signal.SIGBUS)}
_Printed = dict[bytes, list[bytes]]


def _inputs() -> Iterator[bytes]:
    """The students' tasks read a few small numbers, a counted list, or words."""
    random = Random(0)
    for low, high in ((1, 4), (2, 9), (2, 9), (0, 2), (-5, 20), (10, 60)):
        yield " ".join(str(random.randint(low, high)) for _ in range(400)).encode() + b"\n"
    yield b"5\nabcab Hello\nab 3 2 1 4\n"
    yield b"level up\nLevel a 2 b\n"


class Labeller:
    """For the repairs of the program that `checker` has begun, whose known fix is `fixed`."""

    def __init__(self, checker: Checker, fixed: str) -> None:
        self._checker, self._fixed = checker, fixed

    def is_right(self, repaired: str) -> bool | None:
        """None if the fix does not build, or prints nothing to compare with. C++ is not run."""
        if has_same_tokens(repaired, self._fixed):
            return True
        if self._fixed_code is None:
            return None
        if self._digest(repaired) == self._fixed_code:
            return True
        if self._checker.unit.language == "cpp":
            return False
        if not any(self._expected.values()):
            return None
        printed = self._runs(repaired, list(self._expected))
        return all(words == self._expected[given] for given, words in printed)

    @cached_property
    def _fixed_code(self) -> bytes | None:
        return self._digest(self._fixed)

    def _digest(self, code: str) -> bytes | None:
        try:
            check = self._checker.check(code)
        except CompilerFailedError:
            return None
        return None if check.error else ObjectCode(check.assembly).digest

    @cached_property
    def _expected(self) -> _Printed:
        """Less the inputs on which the fix crashes or hangs, or prints an address."""
        once = {given: words for given, words in self._runs(self._fixed, list(_inputs())) if words}
        return {given: once[given] for given, words in self._runs(self._fixed, list(once))
                if words == once[given]}  # fmt: skip

    def _runs(self, code: str, inputs: list[bytes]) -> Iterator[tuple[bytes, list[bytes] | None]]:
        compiler, unit = self._checker.compiler, self._checker.unit.with_text(code)
        with compiler.scratch(unit) as folder:
            program, hangs = folder / EXECUTABLE, 0
            has_built = compiler.build(unit.with_flags(_STEADY), folder) is None
            sandbox = compiler.driver(unit.language).sealed(program)
            for given in inputs:
                if not has_built or hangs == _MOST_HANGS:
                    yield given, None
                    continue
                ran = sandbox.run([str(program)], folder, stdin=given, limits=_LIMITS)
                hangs += ran.exceeded == "time"
                yield given, None if ran.exceeded or ran.status in _CRASHES else ran.stdout.split()
