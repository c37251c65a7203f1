"""The values of the user's own `-D` flags stay out of the rows of programs that stand alone."""

from dataclasses import replace

from ...compiler import Compiler, CompilerFailedError
from ...project.headers import included_names
from ...project.redaction import redact, without_value
from ...project.usage import Usage
from ...schemas import Drop, Program
from .filters import drop
from .labeller import Checked
from .labels import check_program

PRIVATE_VALUE = "private_value"
WHY_PRIVATE_VALUE = "it does not compile without the value of a -D flag or of a private header"


def check_without_private_values(program: Program, compiler: Compiler) -> Checked | Drop:
    """As `check_program`. A project's flags have been redacted already."""
    checked = check_program(program, compiler)
    private = [flag for flag in compiler.toolchain.cflags if without_value(flag) != flag]
    if isinstance(checked, Drop) or program.flags is not None or not private:
        return checked
    usage = Usage()
    usage.add(program.code)
    usage.add(program.broken or "")
    usage.add_system_headers(name for _, name in included_names(program.code.encode()))
    # A header from --include may use any of the macros, so the second try keeps them all.
    for more in ("", " ".join(flag[2:].partition("=")[0] for flag in private)):
        usage.add(more)
        unit = checked.unit._replace(flags=redact({}, private, usage).of(checked.unit.flags))
        try:
            if compiler.first_error(unit, fast=checked.fast) is None:
                return replace(checked, unit=unit)
        except CompilerFailedError as failure:
            return drop(program, failure.reason, str(failure))
    return drop(program, PRIVATE_VALUE, WHY_PRIVATE_VALUE)
