"""Sets of broken programs, compared by the classes of their first errors."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random

from ...compiler import Compiler, CompilerFailedError, Toolchain, error_class
from ...compiler.prelude import split_prelude
from ...schemas import Program, RepairforgeError
from ..sources import ReadOptions, read_programs
from ..sources.listing import Place

MOST_PROGRAMS = 20_000
Shares = Mapping[str, float]


def real_error_classes(
    sources: Sequence[Place], reading: ReadOptions | None = None, toolchain: Toolchain | None = None
) -> Counter[str]:
    """The `error_class` that a corpus would give each broken program, or 20,000 drawn at random."""
    programs, unread = sample_programs(sources, reading, MOST_PROGRAMS)
    classes: Counter[str] = Counter()
    with Compiler(toolchain) as compiler:
        for program in sorted(programs, key=lambda one: split_prelude(one.code)[0]):
            compiler.next_program()
            unit = compiler.toolchain.unit(program.code, program.language, strict_calls=True)
            try:
                error = compiler.first_error(unit)
            except CompilerFailedError:
                continue
            if error:
                classes[error_class(error.message)] += 1
    if not classes:
        raise no_errors(len(programs), unread)
    return classes


def sample_programs(
    sources: Sequence[Place], reading: ReadOptions | None, count: int
) -> tuple[list[Program], Counter[str]]:
    """Up to `count` programs, drawn evenly, and why other records could not be read."""
    rng, seen = Random(0), 0
    sample: list[Program] = []
    unread: Counter[str] = Counter()
    for record in read_programs(sources, reading):
        if not isinstance(record, Program):
            unread[record.reason] += 1
        elif (seen := seen + 1) <= count:
            sample.append(record)
        elif (place := rng.randrange(seen)) < count:
            sample[place] = record
    return sample, unread


def no_errors(programs: int, left_out: Mapping[str, int]) -> RepairforgeError:
    reasons = "".join(f"; {count:,} {why.replace('_', ' ')}" for why, count in left_out.items())
    return RepairforgeError(
        f"No program gave a compiler error ({programs:,} read{reasons}). "
        "Name programs that fail to compile."
    )


def divergence(a: Shares, b: Shares) -> float:
    """Jensen-Shannon divergence in bits: 0 for the same shares, 1 for no class in common."""
    total_a, total_b, bits = sum(a.values()), sum(b.values()), 0.0
    if not total_a or not total_b:
        return 1.0
    for name in sorted({*a, *b}):
        p, q = a.get(name, 0) / total_a, b.get(name, 0) / total_b
        bits += sum(share * math.log2(2 * share / (p + q)) for share in (p, q) if share)
    return min(1.0, max(0.0, bits / 2))


def coverage(a: Shares, b: Shares) -> float:
    """The share of `b`'s errors whose class occurs in `a`."""
    return sum(count for name, count in b.items() if a.get(name)) / (sum(b.values()) or 1)
