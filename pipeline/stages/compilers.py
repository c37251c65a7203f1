"""The check of a machine that comes before any work."""

from ...compiler import Compiler


def compiler_versions(compiler: Compiler) -> list[str]:
    """Of the C and C++ compilers. Raises unless both work here, in the sandbox."""
    return [compiler.driver("c").version, compiler.driver("cpp").version]
