"""A unit in, a parsed diagnostic out; building and running."""

from .compiler import Compiler
from .diagnostics import error_class
from .failures import CompilerFailedError
from .toolchain import Toolchain
from .unit import Unit

__all__ = ["Compiler", "CompilerFailedError", "Toolchain", "Unit", "error_class"]
