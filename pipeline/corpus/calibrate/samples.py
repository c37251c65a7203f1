"""The real errors to fit on and to hold back, and the correct programs to try things on."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, zip_longest

from ....compiler import Compiler
from ....compiler.prelude import find_prelude
from ....files import Place
from ....schemas import Language, Program, RepairforgeError, content_hash
from ...build.filters import filter_program, token_key
from ...build.labeller import Checked
from ...build.labels import check_program
from ...sources import ReadOptions
from ..error_mix import RealErrors, by_headers, read_real_errors, sample_programs
from ..likeness import RealError, grouped
from .trials import Effort, Subject, class_of

FEWEST_ERRORS, ENOUGH_ERRORS = 5, 500
_MOST_BROKEN, _MOST_CORRECT, _MOST_LINES = 10_000, 2_000, 100
# A language with a smaller share of the errors is not worth its trials.
_LEAST_SHARE = 0.05
# A list of includes is common if this share of the programs has it.
_COMMON_LIST = 0.05


def errors_to_fit(
    sources: Sequence[Place], reading: ReadOptions | None, compiler: Compiler
) -> RealErrors:
    errors, left_out = read_real_errors(
        sources, reading, compiler, most=_MOST_BROKEN, distinct=True, class_of=class_of
    )
    sizes = Counter(error.language for error in errors)
    if max(sizes.values()) < FEWEST_ERRORS:
        raise RepairforgeError(
            f"The sample is too small: {max(sizes.values())} distinct broken programs. "
            f"Give at least {FEWEST_ERRORS} in one language, and {ENOUGH_ERRORS} if you can."
        )
    least = max(FEWEST_ERRORS, _LEAST_SHARE * len(errors))
    kept = [error for error in errors if sizes[error.language] >= least]
    return RealErrors(kept, left_out + Counter(in_a_rare_language=len(errors) - len(kept)))


def split_by_problem(
    errors: Sequence[RealError], share: float, seed: int
) -> tuple[list[RealError], list[RealError]]:
    """The errors to fit on, and those of `share` of the problems.

    With too few problems to divide, each error is taken as a problem of its own.
    """
    if len(grouped(errors)) < FEWEST_ERRORS:
        errors = [error._replace(problem=str(at)) for at, error in enumerate(errors)]
    problems = sorted(grouped(errors), key=lambda problem: content_hash(str(seed), problem))
    held = set(problems[: min(max(1, int(len(problems) * share)), len(problems) - 1)])
    return (
        [error for error in errors if error.problem not in held],
        [error for error in errors if error.problem in held],
    )


def correct_programs(
    sources: Sequence[Place],
    reading: ReadOptions | None,
    language: Language,
    effort: Effort,
    compiler: Compiler,
) -> list[Subject]:
    """Each source gives as many as the others, as far as it can."""
    # `--column` and `--limit` describe the broken programs.
    own = ReadOptions(max_bytes=reading.max_bytes) if reading else None
    lists = [_short_programs(one, own, language) for one in [[one] for one in sources] or [[]]]
    in_turn = {one.code: one for turn in zip_longest(*lists) for one in turn if one}
    weights = _with_few_include_lists(list(in_turn.values())[: effort.programs], effort)
    checked = (check_program(one, compiler) for one in sorted(weights, key=by_headers))
    chosen = [Subject(one, weights[one.program]) for one in checked if isinstance(one, Checked)]
    if not chosen:
        raise RepairforgeError(
            f"No correct {language} program of at most {_MOST_LINES} lines compiles. "
            "Name some with --correct."
        )
    return chosen


def _with_few_include_lists(programs: list[Program], effort: Effort) -> dict[Program, float]:
    """Those that are to be tried, each with the number of programs that it stands for.

    Loading one list of C++ headers costs as much as a hundred checks. So the programs with a
    common list are all kept, and those with a few of the rare lists stand for all the others.
    """
    groups = defaultdict[str, list[Program]](list)
    for program in programs:
        groups[find_prelude(program.code).header].append(program)
    common = [one for one in groups.values() if len(one) >= _COMMON_LIST * len(programs)]
    rare = [one for one in groups.values() if len(one) < _COMMON_LIST * len(programs)]
    tried = list(chain.from_iterable(rare[: effort.rare_include_lists]))
    weight = sum(map(len, rare)) / max(1, len(tried))
    return dict.fromkeys(chain.from_iterable(common), 1.0) | dict.fromkeys(tried, weight)


def _short_programs(
    sources: Sequence[Place], reading: ReadOptions | None, language: Language
) -> list[Program]:
    distinct = {token_key(one): one for one in sample_programs(sources, reading, _MOST_CORRECT)[0]}
    short = (filter_program(distinct[key], _MOST_LINES) for key in sorted(distinct))
    return [one for one in short if isinstance(one, Program) and one.language == language]
