"""Reads real errors: the first of each broken program, task from history, or compile in a log."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from ...compiler import Compiler, CompilerFailedError, Toolchain, Unit, error_class
from ...compiler.prelude import split_prelude
from ...files import Place
from ...schemas import Program, RepairforgeError
from ..build.filters import token_key
from ..sources import ReadOptions, read_programs
from .build_logs import errors_of_logs, separate_logs
from .likeness import RealError
from .real_tasks import errors_of_tasks, separate_tasks

MOST_PROGRAMS = 20_000


class RealErrors(NamedTuple):
    """The errors, in an order that the input's does not change, and why other records gave none."""

    errors: list[RealError]
    left_out: Counter[str]


def first_class(unit: Unit, compiler: Compiler) -> str:
    """The `error_class` that a corpus would give the unit, or "" if it compiles."""
    error = compiler.first_error(unit)
    return error_class(error.message, unit.language) if error else ""


def read_real_errors(
    sources: Sequence[Place],
    reading: ReadOptions | None,
    compiler: Compiler,
    *,
    most: int = MOST_PROGRAMS,
    distinct: bool = False,
    class_of: Callable[[Unit, Compiler], str] = first_class,
) -> RealErrors:
    """Up to `most` programs are compiled. `distinct` takes one of those with the same tokens."""
    tasks, others = separate_tasks(sources)
    logs, others = separate_logs(others)
    errors, left_out = errors_of_logs(logs, reading or ReadOptions())
    of_tasks, unused = errors_of_tasks(tasks)
    errors, left_out = errors + of_tasks, left_out + unused
    programs: list[Program] = []
    if others or not (logs or tasks):
        found, unread = sample_programs(others, reading, most, broken=True)
        programs = [replace(one, code=one.broken or one.code) for one in found]
        left_out += unread
    seen: set[str] = set()
    for program in sorted(programs, key=by_headers):
        if (key := token_key(program)) in seen and distinct:
            left_out["duplicate"] += 1
            continue
        compiler.next_program()
        unit = compiler.toolchain.unit(program.code, program.language, strict_calls=True)
        try:
            if name := class_of(unit, compiler):
                errors.append(RealError(program.language, name, program.problem or key))
                seen.add(key)
            else:
                left_out["compiles"] += 1
        except CompilerFailedError as failure:
            left_out[failure.reason] += 1
    if not errors:
        reasons = "".join(f"; {size:,} {why.replace('_', ' ')}" for why, size in left_out.items())
        raise RepairforgeError(
            f"No program gave a compiler error ({len(programs):,} read{reasons}). "
            "Name programs that fail to compile, or logs with gcc's or clang's errors."
        )
    return RealErrors(sorted(errors), left_out)


def real_error_classes(
    sources: Sequence[Place], reading: ReadOptions | None = None, toolchain: Toolchain | None = None
) -> Counter[str]:
    """The `error_class` that a corpus would give each broken program, or 20,000 drawn at random."""
    with Compiler(toolchain) as compiler:
        return Counter(one.name for one in read_real_errors(sources, reading, compiler).errors)


def sample_programs(
    sources: Sequence[Place], reading: ReadOptions | None, count: int, *, broken: bool = False
) -> tuple[list[Program], Counter[str]]:
    """Up to `count` programs, drawn evenly, and why other records could not be read."""
    rng, seen = Random(0), 0
    sample: list[Program] = []
    unread: Counter[str] = Counter()
    for record in read_programs(sources, reading, broken=broken):
        if not isinstance(record, Program):
            unread[record.reason] += 1
        elif (seen := seen + 1) <= count:
            sample.append(record)
        elif (place := rng.randrange(seen)) < count:
            sample[place] = record
    return sample, unread


def by_headers(program: Program) -> tuple[str, ...]:
    """Programs with the same includes go together, while their server is up."""
    return program.language, split_prelude(program.code)[0], program.code
