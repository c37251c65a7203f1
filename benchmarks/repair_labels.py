"""Whether a repair of a real program is right: by its tokens, its object code, or its behaviour."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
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
_Runs = Callable[[Iterable[bytes]], Iterator[tuple[bytes, list[bytes] | None]]]


def _inputs() -> Iterator[bytes]:
    """The students' tasks read a few small numbers, a counted list, or words."""
    random = Random(0)
    for low, high in ((1, 4), (2, 9), (2, 9), (0, 2), (-5, 20), (10, 60)):
        yield " ".join(str(random.randint(low, high)) for _ in range(400)).encode() + b"\n"
    yield b"5\nabcab Hello\nab 3 2 1 4\n"
    yield b"level up\nLevel a 2 b\n"


class Labeller:
    """For the repairs of the program that `checker` has begun, whose known fix is `fixed`.

    Unless it `may_run`, a repair with other object code is wrong.
    """

    def __init__(self, checker: Checker, fixed: str, *, may_run: bool) -> None:
        self._checker, self._fixed, self._may_run = checker, fixed, may_run
        self._labels: dict[bytes | None, bool | None] = {}

    def is_right(self, repaired: str) -> bool | None:
        """None if the fix does not build, or prints nothing to compare with."""
        if has_same_tokens(repaired, self._fixed):
            return True
        if self._fixed_code is None:
            return None
        if (digest := self._digest(repaired, link=False)) not in self._labels:
            self._labels[digest] = digest == self._fixed_code or self._prints_the_same(repaired)
        return self._labels[digest]

    def _prints_the_same(self, repaired: str) -> bool | None:
        if not self._may_run:
            return False
        if not any(self._expected.values()):
            return None
        with self._built(repaired) as runs:
            return all(words == self._expected[given] for given, words in runs(self._expected))

    @cached_property
    def _fixed_code(self) -> bytes | None:
        return self._digest(self._fixed)

    def _digest(self, code: str, *, link: bool = True) -> bytes | None:
        try:
            check = self._checker.check(code, link=link)
        except CompilerFailedError:
            return None
        return None if check.error else ObjectCode(check.assembly).digest

    @cached_property
    def _expected(self) -> _Printed:
        """Less the inputs on which the fix crashes or hangs, or prints an address."""
        with self._built(self._fixed) as runs:
            once = {given: words for given, words in runs(_inputs()) if words}
            return {given: once[given] for given, words in runs(once) if words == once[given]}

    @contextmanager
    def _built(self, code: str) -> Iterator[_Runs]:
        compiler, unit = self._checker.compiler, self._checker.unit.with_text(code)
        with compiler.scratch(unit) as folder:
            program = folder / EXECUTABLE
            has_built = compiler.build(unit.with_flags(_STEADY), folder) is None
            sandbox = compiler.driver(unit.language).sealed(program)

            def runs(inputs: Iterable[bytes]) -> Iterator[tuple[bytes, list[bytes] | None]]:
                hangs = 0
                for given in inputs:
                    if not has_built or hangs == _MOST_HANGS:
                        yield given, None
                        continue
                    ran = sandbox.run([str(program)], folder, stdin=given, limits=_LIMITS)
                    hangs += ran.exceeded == "time"
                    has_failed = ran.exceeded or ran.status in _CRASHES
                    yield given, None if has_failed else ran.stdout.split()

            yield runs
