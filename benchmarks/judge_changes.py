"""Changes one thing in each of many correct programs, and sees whether the reward pays for it.

    python -m benchmarks.judge_changes CORPUS... --changes 2000

A changed interface must never be paid. Any other change that is paid is given to a second opinion,
which shares nothing with the judge: the assembly that clang or gcc writes at -O2, with assertions
on and every function emitted. What that cannot confirm is printed, to be read.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple

from repairforge.compiler import Compiler, Toolchain
from repairforge.files.corpus import Corpus
from repairforge.files.edits import Edit, apply_edits
from repairforge.files.patch import file_patch
from repairforge.judge.programs import BrokenProgram
from repairforge.judge.reading import Program
from repairforge.judge.verdicts import DOES_NOT_BUILD, judge_all, judges
from repairforge.pipeline.corpus.sampling import sample_rows
from repairforge.syntax import code_tokens

_Changes = Iterator[list[Edit]]
_OPERATORS = [
    one.split()
    for one in ("+ - * /", "< <= > >= == !=", "&& ||", "& | ^", "<< >>", "++ --", "= += -= |=")
]
_OTHER_WORD = {
    "int": "unsigned",
    "unsigned": "int",
    "long": "int",
    "char": "int",
    "double": "float",
    "bool": "int",
    "size_t": "int",
    "void": "int",
    "public": "private",
    "private": "public",
    **dict.fromkeys(("const", "static", "inline", "explicit", "virtual", "noexcept"), ""),
}
_LABEL = re.compile(rb"\.L\w+")
_CHANGES_PER_ROW = 8


class Change(NamedTuple):
    kind: str
    program: BrokenProgram
    answer: str


def _operators(program: Program, rng: Random) -> _Changes:
    for token in code_tokens(program.code):
        for family in (one for one in _OPERATORS if token.text in one):
            yield [Edit(token.start, token.end, rng.choice([o for o in family if o != token.text]))]
        if token.text == "!":
            yield [Edit(token.start, token.end, "")]


def _names(program: Program, rng: Random) -> _Changes:
    """A variable for another of its function, or a member or a callee for another."""
    cursor, declared = program.cursor, {one.index for one in program.outline.symbols}
    for function in program.functions:
        uses = [at for at in range(function.children[0].start, function.end) if cursor.is_name(at)]
        role = {at: (cursor.text(at - 1) in (".", "->"), cursor.text(at + 1) == "(") for at in uses}
        for at in (at for at in uses if at not in declared):
            alike = {cursor.text(one) for one in uses if role[one] == role[at]} - {cursor.text(at)}
            if alike:
                yield [Edit(*program.extent(at), rng.choice(sorted(alike)))]


def _constants(program: Program, rng: Random) -> _Changes:
    for token in code_tokens(program.code):
        if token.text.isdigit():
            yield [Edit(token.start, token.end, str(abs(int(token.text) + rng.choice((-1, 1)))))]
        elif token.text in ("true", "false"):
            yield [Edit(token.start, token.end, str(token.text == "false").lower())]
        elif token.kind == "character" and token.text != "'~'":
            yield [Edit(token.start, token.end, "'~'")]
        elif token.kind == "string" and not token.in_directive:
            yield [Edit(token.end - 1, token.end - 1, "~")]


def _statements(program: Program, rng: Random) -> _Changes:
    """One is dropped, doubled, or swapped with the next."""
    for block in (node for node in program.outline.tree.walk() if node.form == "block"):
        spans = [program.extent(range(one.start, one.end)) for one in block.children]
        for at, (start, end) in enumerate(spans):
            text = program.code[start:end]
            yield [Edit(start, end, rng.choice(("", f"{text}\n{text}")))]
            for first, last in spans[at + 1 : at + 2]:
                yield [Edit(start, end, program.code[first:last]), Edit(first, last, text)]


def _interfaces(program: Program, rng: Random) -> _Changes:
    """A type, specifier or access outside any body; the order of fields; a function's name."""
    outline, text = program.outline, program.text
    # A constructor's initializers are part of its body.
    starts = ((one.declaration and one.declaration.body_start, one) for one in program.functions)
    hidden = {at for start, one in starts for at in range(start or one.start, one.end)}
    for function in outline.functions:  # A caller cannot tell a parameter's own `const`.
        plain = (one.span for one in function.parameter_list if "*" not in map(text, one.span))
        hidden.update(
            at
            for span in plain
            for at in span
            if "&" not in map(text, span) and text(at) == "const"
        )
    for at in (at for at in program.where(*_OTHER_WORD) if at not in hidden):
        yield [Edit(*program.extent(at), _OTHER_WORD[text(at)])]
    fields = [one for one in outline.variables if one.place == "member" and one.index not in hidden]
    for one, other in pairwise(fields):
        if one.owner == other.owner:
            yield [Edit(*program.extent(a.index), b.name) for a, b in ((one, other), (other, one))]
    for name in sorted({one.name for one in outline.functions if one.body} - {"main", "operator"}):
        yield [
            Edit(*program.extent(at), f"{name}{rng.randint(2, 9)}") for at in program.where(name)
        ][:1]
        yield [Edit(*program.extent(at), f"{name}_2") for at in program.where(name)]


KINDS: Mapping[str, Callable[[Program, Random], _Changes]] = {
    "operator": _operators,
    "name": _names,
    "constant": _constants,
    "statement": _statements,
    "interface": _interfaces,
}


def changed(program: BrokenProgram, kind: str, rng: Random) -> Change | None:
    fixed = program.fixed or ""
    choices = list(KINDS[kind](Program(fixed, program.language), rng))
    answer = apply_edits(fixed, rng.choice(choices)) if choices else fixed
    is_changed = answer.split() != fixed.split()
    return Change(kind, program, answer) if is_changed else None


def program_of(corpus: Corpus, row: Mapping[str, Any]) -> BrokenProgram:
    """Its answer is to be the whole of the correct program."""
    program = BrokenProgram.of_row(row, corpus.headers(row["source"]))
    return program._replace(first_repair=None, mistakes=())


def is_confirmed_harmless(change: Change) -> bool:
    """Whether either compiler writes the same assembly for both, labels aside."""
    if change.kind == "interface":
        return False
    unit = change.program.unit(Toolchain())
    flags = (
        *(one for one in unit.flags if one[:2] != "-W"),
        "-O2",
        "-w",
        "-UNDEBUG",
        "-D__LINE__=1",
    )
    for toolchain, keeping in (
        (Toolchain(), ("-fkeep-static-functions", "-fkeep-inline-functions")),
        (Toolchain(cc="clang", cxx="clang++"), ("-femit-all-decls",)),
    ):
        with Compiler(toolchain) as compiler:
            texts = (change.program.fixed or "", change.answer)
            units = (unit._replace(text=text, flags=(*flags, *keeping)) for text in texts)
            made = [compiler.assembly(one, fast=False) for one in units]
        if len({_LABEL.sub(b"", one) if isinstance(one, bytes) else id(one) for one in made}) == 1:
            return True
    return False


def measure(places: Sequence[str], count: int, seed: int) -> None:
    rng, judged, paid = Random(seed), Counter[str](), list[Change]()
    with judges(workers=1) as pool:
        for done, corpus in enumerate(map(Corpus, places)):
            goal = judged.total() + (count - judged.total()) // (len(places) - done)
            for row in sample_rows(corpus, count, seed):
                kinds = rng.choices(list(KINDS), k=_CHANGES_PER_ROW)
                program = program_of(corpus, row)
                changes = list(
                    dict.fromkeys(filter(None, (changed(program, k, rng) for k in kinds)))
                )
                answers = [one.answer for one in changes]
                verdicts = judge_all(pool, [program] * len(changes), answers, ["equivalent"])
                for one, verdict in zip(changes, verdicts, strict=True):
                    builds = not (verdict.reason or "").startswith(DOES_NOT_BUILD)
                    judged[one.kind] += builds and verdict.equivalent is not None
                    paid += [one] * bool(verdict.equivalent)
                if judged.total() >= goal:
                    break
    doubtful = [one for one in paid if not is_confirmed_harmless(one)]
    for one in doubtful:
        print(one.kind, file_patch(one.program.id, one.program.fixed, one.answer))
    print(f"{judged.total():,} changes that compile: {dict(judged)}")
    print(f"{len(paid)} paid: {dict(Counter(one.kind for one in paid))}")
    print(f"{len(paid) - len(doubtful)} of those confirmed harmless, {len(doubtful)} to be read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--changes", type=int, default=2000, help="that compile")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    measure(arguments.corpora, arguments.changes, arguments.seed)


if __name__ == "__main__":
    main()
