"""One program's rows: put a translator's candidates in it, and label the results."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from ....compiler import Compiler
from ....compiler.diagnostics import ParsedDiagnostic
from ....pipeline.build.filters import split_of
from ....pipeline.build.labeller import Checked, Labeller, LineRepair
from ....pipeline.build.labels import check_program
from ....pipeline.build.training_corpus import ProgramRows
from ....schemas import Diagnostic, Drop, Edit, Program, content_hash
from ..inputs.candidates import Translated
from ..lines.sketch import PRELUDE_LINES, Sketch, identity

Texts = tuple[str, ...]
# Of a program's variants, the share that takes every line from the translator.
_WHOLE_SHARE = 0.25
# Above 1, draws reach further down the ranks, as a search does after its first attempts.
_ONE_LINE_TEMPERATURE, _WHOLE_TEMPERATURE = 2.0, 1.2


def label_translation(
    translated: Translated,
    compiler: Compiler,
    source: str,
    variants: int,
    seed: int,
    shares: Sequence[float],
) -> ProgramRows:
    """The rows of `variants` draws. They depend on the seed and the program alone."""
    sketch = Sketch.of(translated)
    gold = tuple(
        sketch.fitted(at, line.code) if line.pseudocode else sketch.pools[at][0].text
        for at, line in enumerate(translated.program.lines)
    )
    problem = f"codeforces/{sketch.problem}"
    program = Program(
        id=sketch.id, code=sketch.source(gold), language="cpp", problem=problem, source=source
    )
    if isinstance(checked := check_program(program, compiler), Drop):
        return ProgramRows(checked.reason)
    compiler.next_program(checked.unit)
    labeller = _TranslatorLabeller(checked, compiler, sketch, gold)
    rng, whole = Random(content_hash(str(seed), program.code)), math.ceil(variants * _WHOLE_SHARE)
    drawn = [*islice(_whole_programs(sketch, gold, rng), whole)]
    for texts in dict.fromkeys(drawn + _one_line_swaps(sketch, gold, rng)[: variants - whole]):
        labeller.follow(_Translation(texts, sketch.source(texts)))
    rows = list(labeller.examples.values())
    return ProgramRows("kept" if rows else "no_broken_variant", split_of(program, shares), rows)


def _one_line_swaps(sketch: Sketch, gold: Texts, rng: Random) -> list[Texts]:
    """Each candidate in place of its gold line, the likelier ones tending to come first."""
    swaps = [
        (rng.expovariate(1) * math.exp(min(cost, 50) / _ONE_LINE_TEMPERATURE), line, text)
        for line, pool in enumerate(sketch.pools)
        for text, cost in pool
        if identity(text) != identity(gold[line])
    ]
    return [_with(gold, line, text) for _, line, text in sorted(swaps)]


def _whole_programs(sketch: Sketch, gold: Texts, rng: Random) -> Iterator[Texts]:
    """The search's first program, and then programs like its later ones."""
    pools = sketch.pools
    weights = [
        [math.exp((pool[0].cost - cost) / _WHOLE_TEMPERATURE) for _, cost in pool] for pool in pools
    ]
    chosen = [pool[0] for pool in pools]
    while True:
        pairs = zip(chosen, gold, strict=True)
        yield tuple(own if identity(text) == identity(own) else text for (text, _), own in pairs)
        chosen = [rng.choices(*both)[0] for both in zip(pools, weights, strict=True)]


class _Translation(NamedTuple):
    texts: Texts
    code: str


class _TranslatorLabeller(Labeller[_Translation]):
    origin, longest_chain = "translator", 4

    def __init__(self, checked: Checked, compiler: Compiler, sketch: Sketch, gold: Texts) -> None:
        super().__init__(checked, compiler)
        self._sketch, self._gold, self.pseudocode = sketch, gold, sketch.source_pseudocode

    def edits(self, broken: _Translation) -> tuple[Edit, ...]:
        pairs = zip(self.checked.program.code.split("\n"), broken.code.split("\n"), strict=True)
        return tuple(
            Edit("translator", "replace", line, 1, old, new)
            for line, (old, new) in enumerate(pairs, 1)
            if old != new
        )

    def repairs(
        self, broken: _Translation, edits: tuple[Edit, ...]
    ) -> Iterator[LineRepair[_Translation]]:
        for edit in edits:
            at = edit.line - PRELUDE_LINES - 1
            texts = _with(broken.texts, at, self._gold[at])
            yield LineRepair(
                edit.line, edit.before, _Translation(texts, self._sketch.source(texts))
            )

    def is_cause(
        self, repair: LineRepair[_Translation], code: str, error: ParsedDiagnostic
    ) -> bool:
        """A gold line can also clash with another candidate, which brings the error forward."""
        after = self.first_error(repair.result.code)
        is_later = after is None or _place(after) > _place(error)
        return is_later and super().is_cause(repair, code, error)


def _place(error: Diagnostic) -> tuple[int, int]:
    return error.line or 0, error.column or 0


def _with(texts: Texts, line: int, text: str) -> Texts:
    return (*texts[:line], text, *texts[line + 1 :])
