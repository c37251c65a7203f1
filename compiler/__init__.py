"""Source in, first diagnostic out, fast."""

from .compiler import Compiler
from .diagnostics import error_class
from .driver import CompilerFailedError
from .toolchain import Toolchain
from .unit import Unit

__all__ = ["Compiler", "CompilerFailedError", "Toolchain", "Unit", "error_class"]
