"""Measures, with the compiler, which classes of error an action or a whole mix gives."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from ...compiler import Compiler, CompilerFailedError, Unit, error_class
from ...compiler.prelude import split_prelude
from ...compiler.toolchain import STRICT_CALLS
from ...perturb import Mix, Module, draw_variants
from ...schemas import Action, Language, Program, content_hash
from ...syntax import Source
from ..build.labels import Checked, Labelled, corrupt_program, label_variants

Move = tuple[type[Module], Action]
_UNDECLARED_CALL = "implicit declaration of function _"


class Effort(NamedTuple):
    """For one language: programs to corrupt, draws of each action, and variants of each mix."""

    programs: int
    draws: int
    variants: int


class Trials:
    """Correct programs to try things on. `advance` is called after each program's turn."""

    def __init__(
        self,
        compiler: Compiler,
        programs: Sequence[Checked],
        efforts: Mapping[Language, Effort],
        advance: Callable[[], None],
    ) -> None:
        self._compiler, self._advance, self._efforts = compiler, advance, efforts
        self._programs = sorted(programs, key=lambda one: by_headers(one.program))
        self._counts = Counter(one.program.language for one in programs)

    def yields(
        self, moves: Sequence[Move], shares: Mapping[Language, float], seed: int
    ) -> list[dict[str, float]]:
        """For each move, the errors of each class that one draw gives as the only edit."""
        found: list[dict[str, float]] = [{} for _ in moves]
        mixes = [Mix(name="one", weights={kind: {act: 1}}, edits={1: 1}) for kind, act in moves]
        for checked in self._programs:
            code, language = checked.program.code, checked.program.language
            source, rng = Source(code, language), Random(content_hash(str(seed), code))
            draws = math.ceil(self._efforts[language].draws / self._counts[language])
            worth = shares[language] / (draws * self._counts[language])
            self._compiler.next_program()
            for mix, classes in zip(mixes, found, strict=True):
                variants = islice(draw_variants(source, mix, rng), draws)
                for name in self._classes(checked, (one.code for one in variants if one.mistakes)):
                    classes[name] = classes.get(name, 0) + worth
            self._advance()
        return found

    def rows(self, mix: Mix, shares: Mapping[Language, float], seed: int) -> dict[str, float]:
        """Each class's share of the rows of a corpus, with every step of each chain of repairs."""
        counts: dict[Language, Counter[str]] = {language: Counter() for language in self._counts}
        for checked in self._programs:
            language = checked.program.language
            corrupted = corrupt_program(checked, mix, self._efforts[language].variants, seed)
            labelled = label_variants(corrupted, self._compiler)
            for row in labelled.examples if isinstance(labelled, Labelled) else ():
                is_call = row.error_class == _UNDECLARED_CALL
                names = self._classes(checked, [row.broken_code]) if is_call else [row.error_class]
                counts[language].update(names)
            self._advance()
        found: dict[str, float] = {}
        for language, classes in counts.items():
            for name, count in classes.items():
                found[name] = found.get(name, 0) + shares[language] * count / classes.total()
        return found

    def _classes(self, checked: Checked, codes: Iterable[str]) -> Iterable[str]:
        for code in codes:
            with suppress(CompilerFailedError):
                if name := class_of(checked.unit.with_text(code), self._compiler):
                    yield name


def class_of(unit: Unit, compiler: Compiler) -> str:
    """The class of the first error, or "". A call to an undeclared C function counts only alone.

    Most courses' compilers only warn of that, so their students meet the error after it first.
    """
    error = compiler.first_error(unit)
    if error and error_class(error.message) == _UNDECLARED_CALL and STRICT_CALLS in unit.flags:
        lenient = tuple(flag for flag in unit.flags if flag != STRICT_CALLS)
        error = compiler.first_error(unit._replace(flags=lenient)) or error
    return error_class(error.message) if error else ""


def by_headers(program: Program) -> tuple[str, ...]:
    """Programs with the same includes go together, while their server is up."""
    return program.language, split_prelude(program.code)[0], program.code
