"""One program's examples: check it, corrupt it, and label its variants."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

from ...compiler import Compiler, CompilerFailedError, Unit
from ...perturb import Mix, Variant, draw_variants
from ...schemas import Drop, Edit, Example, Program, content_hash
from ...syntax import Source
from .filters import drop
from .labeller import Checked, Labeller, LineRepair
from .real_rows import Attempt, PairLabeller


@dataclass(frozen=True)
class Corrupted:
    """A checked program with its variants, and the way that its declarations were found."""

    checked: Checked
    variants: list[Variant]
    outline: str


@dataclass(frozen=True)
class Labelled:
    """A program's rows, and what became of its variants, or of a pair's broken program."""

    examples: list[Example]
    variants: Counter[str]
    duplicate_rows: int
    fast: bool


def check_program(program: Program, compiler: Compiler) -> Checked | Drop:
    """Find the strictest flags under which the program compiles."""
    units = _strictest_first(program, compiler)
    compiler.next_program(units[0], changed_at=(), in_project=bool(program.headers))
    try:
        for unit in units:
            if compiler.first_error(unit) is None:
                return Checked(program, unit)
        if (error := compiler.first_error(units[-1], fast=False)) is None:
            return Checked(program, units[-1], fast=False)
    except CompilerFailedError as failure:
        return drop(program, failure.reason, str(failure))
    reason = "does_not_compile" if program.broken is None else "fix_does_not_compile"
    return drop(program, reason, f"line {error.line}: {error.message}"[:500])


def source_of(program: Program) -> Source:
    editable = None if program.editable is None else [range(*span) for span in program.editable]
    return Source(program.code, program.language, editable, in_project=program.flags is not None)


def corrupt_program(checked: Checked, mix: Mix, count: int, seed: int) -> Corrupted:
    """The draws depend on the seed and the program's text, and on nothing else. A pair has none."""
    if checked.program.broken is not None:
        return Corrupted(checked, [], "")
    source = source_of(checked.program)
    rng = Random(content_hash(str(seed), source.code))
    return Corrupted(
        checked, list(islice(draw_variants(source, mix, rng), count)), source.outline_method
    )


def label_variants(
    corrupted: Corrupted, compiler: Compiler, *, full_diagnostics: bool = False
) -> Labelled:
    """Follow each variant's chain of repairs, and make a row of each state that fails."""
    checked, variants, plain_compiles = (
        corrupted.checked,
        corrupted.variants,
        compiler.plain_compiles,
    )
    changed_at = {mistake.change.start for variant in variants for mistake in variant.mistakes}
    compiler.next_program(checked.unit, changed_at, in_project=bool(checked.program.headers))
    labeller: PairLabeller | _VariantLabeller
    if (broken := checked.program.broken) is not None:
        labeller = PairLabeller(checked, compiler, full_diagnostics=full_diagnostics)
        fates = Counter([labeller.follow(Attempt(broken))])
    else:
        labeller = _VariantLabeller(checked, compiler, full_diagnostics=full_diagnostics)
        fates = Counter(
            labeller.follow(one) if one.mistakes else "no_edit_applies" for one in variants
        )
    fast = compiler.plain_compiles == plain_compiles
    return Labelled(list(labeller.examples.values()), fates, labeller.duplicate_rows, fast)


def _strictest_first(program: Program, compiler: Compiler) -> list[Unit]:
    code, language = program.code, program.language
    if program.flags is None:
        units = [compiler.toolchain.unit(code, language, strict_calls=s) for s in (True, False)]
    else:
        units = [Unit(code, language, program.flags, program.headers)]
    old_c = compiler.driver(language).installation.old_c_flags
    choices = (unit._replace(flags=(*more, *unit.flags)) for unit in units for more in ((), old_c))
    return list(dict.fromkeys(choices))


class _VariantLabeller(Labeller[Variant]):
    origin = "synthetic"

    def edits(self, broken: Variant) -> tuple[Edit, ...]:
        return broken.edits()

    def repairs(self, broken: Variant, edits: tuple[Edit, ...]) -> Iterator[LineRepair[Variant]]:
        for line in dict.fromkeys(edit.line for edit in edits):
            result = broken.restore(line, edits)
            added = result.code.count("\n") - broken.code.count("\n")
            lines = result.code.split("\n", line + added)[line - 1 : line + added]
            yield LineRepair(line, "\n".join(lines), result)
