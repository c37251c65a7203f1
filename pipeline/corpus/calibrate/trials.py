"""Measures, with the compiler, which classes of error an action or a whole mix gives."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from ....compiler import Compiler, CompilerFailedError, Unit
from ....compiler.toolchain import STRICT_CALLS
from ....perturb import Mix, Module, Variant, draw_variants
from ....schemas import Action, Example, Language, content_hash
from ....syntax import Source
from ...build.labeller import Checked
from ...build.labels import Corrupted, corrupt_program, label_variants
from ..error_mix import by_headers, first_class

Move = tuple[type[Module], Action]
_UNDECLARED_CALL = "implicit declaration of function _"


class Effort(NamedTuple):
    """For one language: programs to corrupt, draws of each action, and variants of each mix."""

    programs: int
    draws: int
    variants: int


class Trials:
    """Correct programs in one language. `advance` is called after each program's turn."""

    def __init__(
        self,
        compiler: Compiler,
        programs: Sequence[Checked],
        effort: Effort,
        advance: Callable[[], None],
    ) -> None:
        self._compiler, self._advance, self._effort = compiler, advance, effort
        self._programs = sorted(programs, key=lambda one: by_headers(one.program))
        self.language: Language = programs[0].program.language

    def yields(self, moves: Sequence[Move], seed: int, *, fair: bool) -> list[dict[str, float]]:
        """For each move, the rows of each class that one draw gives as the only mistake.

        Every program is searched for sites, which is cheap. Only the effort's `draws` of what a
        move makes are compiled, so a rare move is measured as well as a common one.
        """
        found: dict[tuple[str, str], Counter[str]] = {(m.name, act): Counter() for m, act in moves}
        drawn = self._lone_mistakes(moves, seed, fair=fair)
        chosen: dict[str, list[Variant]] = {one.program.code: [] for one in self._programs}
        for variants in drawn:
            for variant in variants[: self._effort.draws]:
                chosen[variant.correct_code].append(variant)
        for checked in self._programs:
            corrupted = Corrupted(checked, chosen[checked.program.code], "")
            for row, name in self._labelled(corrupted):
                found[row.edits[0].module, row.edits[0].action][name] += 1
        draws = self._draws_per_program * len(self._programs)
        worths = (max(1, len(variants) / self._effort.draws) / draws for variants in drawn)
        return [
            {name: count * worth for name, count in classes.items()}
            for classes, worth in zip(found.values(), worths, strict=True)
        ]

    def rows(self, mix: Mix, seed: int) -> dict[str, float]:
        """Each class's share of the rows of a corpus, with every step of each chain of repairs."""
        counts: Counter[str] = Counter()
        for checked in self._programs:
            corrupted = corrupt_program(checked, mix, self._effort.variants, seed)
            counts.update(name for _, name in self._labelled(corrupted))
        return {name: count / counts.total() for name, count in counts.items()}

    @property
    def _draws_per_program(self) -> int:
        return math.ceil(self._effort.draws / len(self._programs))

    def _lone_mistakes(
        self, moves: Sequence[Move], seed: int, *, fair: bool
    ) -> list[list[Variant]]:
        """What each move makes of the programs, shuffled."""
        mixes = [Mix(name="one", weights={m: {a: 1}}, edits={1: 1}, fair=fair) for m, a in moves]
        drawn: list[dict[str, Variant]] = [{} for _ in moves]
        for checked in self._programs:
            source = Source(checked.program.code, self.language)
            key = content_hash(str(seed), source.code)
            for (module, action), mix, made in zip(moves, mixes, drawn, strict=True):
                rng = Random(f"{key} {module.name} {action}")
                for one in islice(draw_variants(source, mix, rng), self._draws_per_program):
                    if one.mistakes:
                        made[content_hash(key, one.code)] = one
        return [[made[key] for key in sorted(made)] for made in drawn]

    def _labelled(self, corrupted: Corrupted) -> Iterator[tuple[Example, str]]:
        for row in label_variants(corrupted, self._compiler).examples:
            name = row.error_class
            if name == _UNDECLARED_CALL:
                with suppress(CompilerFailedError):
                    unit = corrupted.checked.unit.with_text(row.broken_code)
                    name = class_of(unit, self._compiler)
            yield row, name
        self._advance()


def class_of(unit: Unit, compiler: Compiler) -> str:
    """The class of the first error, or "". A call to an undeclared C function counts only alone.

    Most courses' compilers only warn of that, so their students meet the error after it first.
    """
    name = first_class(unit, compiler)
    if name == _UNDECLARED_CALL and STRICT_CALLS in unit.flags:
        lenient = tuple(flag for flag in unit.flags if flag != STRICT_CALLS)
        return first_class(unit._replace(flags=lenient), compiler) or name
    return name
