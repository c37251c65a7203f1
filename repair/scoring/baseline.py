"""The baseline that a repair has to beat: delete whichever line the compiler names."""

from typing import NamedTuple

from ...compiler import Compiler, CompilerFailedError, Unit, error_class
from ...compiler.linker import link_assembly
from ...files.program_text import refusal
from ...judge.programs import BrokenProgram
from ...judge.verdicts import Judge
from ...schemas import Diagnostic, normalize_text, replace_line
from ...syntax import code_tokens


class Baseline(NamedTuple):
    """A program's first error and its class, and what deleting made of it: None if that failed."""

    error_class: str
    error: Diagnostic | None = None
    repaired: str | None = None


def delete_lines(judge: Judge, program: BrokenProgram, rounds: int) -> Baseline:
    if refusal(program.code):
        return Baseline("(not a program)")
    inspector, unit = judge.prepare(program)
    compiler = inspector.compiler
    code, found = normalize_text(program.code), Baseline("(no verdict)")
    link = program.link and program.command is None
    try:
        error = _first_error(compiler, unit.with_text(code), link=link)
        found = Baseline(
            error_class(error.message, program.language) if error else "(no error)", error
        )
        for _ in range(rounds):
            if not error or not error.line or error.line > code.count("\n") + 1:
                break
            code = replace_line(code, error.line, "")
            error = _first_error(compiler, unit.with_text(code), link=link)
    except CompilerFailedError:
        return found
    return found if error else found._replace(repaired=code)


def _first_error(compiler: Compiler, unit: Unit, *, link: bool) -> Diagnostic | None:
    """The linker knows no lines, so its error is put at the first mention of the name."""
    # The judge asks for assembly too, so one server does for both.
    if not isinstance(made := compiler.assembly(unit), bytes):
        return Diagnostic(made.line, made.column, made.message)
    if not link:
        return None
    with compiler.scratch(unit) as folder:
        built = link_assembly(compiler.driver(unit.language), unit, made, folder)
    if not built.error:
        return None
    names = {symbol.partition("(")[0].rpartition("::")[2] for symbol in built.undefined}
    lines = (token.line for token in code_tokens(unit.text) if token.text in names)
    return Diagnostic(built.error.line or next(lines, None), None, built.error.message)
