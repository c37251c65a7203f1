"""Turns the `compile_command` that a row stores back into a compiler, its flags and its headers."""

from dataclasses import replace

from ..compiler import Toolchain, Unit
from ..compiler.flags import header_folders, parse_command
from ..schemas import Language, RepairforgeError


def stored_unit(
    command: str, language: Language, headers: tuple[str, ...], toolchain: Toolchain
) -> Unit:
    """An empty one. `headers` are the row's own folders, beside those of `--include`."""
    _, flags = parse_command(command, language)
    given = toolchain.unit("", language).headers
    folders = {folder.rpartition("/")[2]: folder for folder in (*given, *headers)}
    if missing := sorted(header_folders(flags) - folders.keys() - {"."}):
        raise RepairforgeError(f"The rows need the header folder {missing[0]}: pass --include DIR.")
    return Unit("", language, flags, tuple(folders.values()))


def stored_toolchain(command: str, language: Language, toolchain: Toolchain) -> Toolchain:
    """With the row's compiler, unless the user has chosen one."""
    if toolchain.executable(language) != Toolchain().executable(language):
        return toolchain
    name, _ = parse_command(command, language)
    return replace(toolchain, cc=name) if language == "c" else replace(toolchain, cxx=name)
