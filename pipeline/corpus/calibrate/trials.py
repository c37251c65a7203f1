"""Measures, with the compiler, which classes of error an action or a whole mix gives."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NamedTuple

from ....compiler import Compiler, CompilerFailedError, Unit
from ....compiler.toolchain import STRICT_CALLS
from ....perturb import Mix, Variant, draw_variants
from ....perturb.draw import Move
from ....schemas import Example, Language, content_hash
from ...build.labeller import Checked
from ...build.labels import Corrupted, corrupt_program, label_variants, source_of
from ..error_mix import by_headers, first_class

_UNDECLARED_CALL = "implicit declaration of function _"


class Effort(NamedTuple):
    """How much is tried in one language.

    Up to `programs` are searched for each action's sites, and `draws` of each action are compiled.
    A trial corpus has `variants` of each of `corpus_programs`, which are others each time.
    """

    programs: int
    draws: int
    variants: int
    corpus_programs: int = 120
    rare_include_lists: int = 1000


class Subject(NamedTuple):
    """A correct program, and how many programs it stands for."""

    checked: Checked
    weight: float


class Trials:
    """Correct programs in one language. `advance` is called after each program's turn."""

    def __init__(
        self,
        compiler: Compiler,
        subjects: Sequence[Subject],
        effort: Effort,
        advance: Callable[[], None],
    ) -> None:
        self._compiler, self._advance, self._effort = compiler, advance, effort
        self._subjects = sorted(subjects, key=lambda one: by_headers(one.checked.program))
        self.language: Language = subjects[0].checked.program.language

    def yields(self, moves: Sequence[Move], seed: int, *, fair: bool) -> list[dict[str, float]]:
        """For each move, the rows of each class that one draw gives as the only mistake.

        Every program is searched for sites, which is cheap. Only the effort's `draws` of what a
        move makes are compiled, so a rare move is measured as well as a common one.
        """
        weights = {one.checked.program.code: one.weight for one in self._subjects}
        draws = self._draws_per_program * sum(weights.values())
        chosen: dict[str, list[Variant]] = {code: [] for code in weights}
        worth: dict[tuple[str, str], float] = {}
        for (module, action), made in zip(
            moves, self._lone_mistakes(moves, seed, fair), strict=True
        ):
            for variant in (compiled := made[: self._effort.draws]):
                chosen[variant.correct_code].append(variant)
            of_all, of_compiled = (
                sum(weights[v.correct_code] for v in one) for one in (made, compiled)
            )
            worth[module.name, action] = of_all / (of_compiled or 1) / draws
        found = {key: defaultdict[str, float](float) for key in worth}
        for checked, weight in self._subjects:
            for row, name in self._labelled(Corrupted(checked, chosen[checked.program.code], "")):
                key = row.edits[0].module, row.edits[0].action
                found[key][name] += weight * worth[key]
        return [dict(classes) for classes in found.values()]

    def rows(self, mix: Mix, seed: int) -> dict[str, float]:
        """Each class's share of the rows of a corpus, with every step of each chain of repairs."""
        count = len(self._subjects)
        places = Random(seed).sample(range(count), min(count, self._effort.corpus_programs))
        totals = defaultdict[str, float](float)
        for checked, weight in (self._subjects[at] for at in sorted(places)):
            for _, name in self._labelled(
                corrupt_program(checked, mix, self._effort.variants, seed)
            ):
                totals[name] += weight
        whole = math.fsum(totals.values())
        return {name: total / whole for name, total in totals.items()}

    @property
    def _draws_per_program(self) -> int:
        return math.ceil(self._effort.draws / len(self._subjects))

    def _lone_mistakes(self, moves: Sequence[Move], seed: int, fair: bool) -> list[list[Variant]]:
        """What each move makes of the programs, shuffled."""
        mixes = [Mix(name="one", weights={m: {a: 1}}, edits={1: 1}, fair=fair) for m, a in moves]
        drawn: list[dict[str, Variant]] = [{} for _ in moves]
        for checked, _ in self._subjects:
            source = source_of(checked.program)
            rng = Random(key := content_hash(str(seed), source.code))
            for mix, made in zip(mixes, drawn, strict=True):
                for one in islice(draw_variants(source, mix, rng), self._draws_per_program):
                    if one.mistakes:
                        made[content_hash(key, one.code)] = one
        return [[made[key] for key in sorted(made)] for made in drawn]

    def _labelled(self, corrupted: Corrupted) -> Iterator[tuple[Example, str]]:
        rows = label_variants(corrupted, self._compiler).examples if corrupted.variants else []
        for row in rows:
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
