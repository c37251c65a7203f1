"""Asks an installed compiler what it is, and which files it needs in the sandbox."""

import functools
import logging
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..sandbox import Limits, Sandbox
from ..schemas import Language, RepairforgeError
from .clang.traits import CLANG
from .flags import from_stdin
from .gcc.traits import GCC
from .toolchain import Toolchain
from .traits import Traits


@dataclass(frozen=True, kw_only=True)
class Installation:
    """`header_folders` has the longest first. Its programs need `libraries` to run."""

    path: str
    version: str
    traits: Traits
    old_c_flags: tuple[str, ...]
    header_folders: tuple[str, ...]
    tools: tuple[str, ...]
    libraries: tuple[str, ...]


def find_installation(toolchain: Toolchain, language: Language, scratch: Path) -> Installation:
    name = toolchain.executable(language)
    if (found := shutil.which(name)) is None:
        raise RepairforgeError(
            f"{name} is not installed. Install it (on Debian or Ubuntu: apt install gcc g++) "
            f"or name another compiler with {'--cc' if language == 'c' else '--cxx'}."
        )
    path = Path(found).absolute()

    def ask(*arguments: str) -> str:
        limits = Limits(seconds=max(toolchain.timeout, Limits().seconds))
        sandbox = Sandbox(confined=False, compiler=str(path))
        outcome = sandbox.run([str(path), *arguments], scratch, limits=limits)
        return (outcome.stdout + outcome.stderr).decode(errors="replace")

    report = ask("-E", "-dM", "-v", *from_stdin(language))
    traits = CLANG if f"#define {CLANG.version_macro} " in report else GCC
    major = re.search(rf"#define {traits.version_macro} (\d+)", report)
    rejects_old_c = language == "c" and major and int(major[1]) >= traits.rejects_old_c_from
    if major and int(major[1]) > traits.newest_tested:
        _say_untested(traits, int(major[1]))
    libraries = _libraries_beside(path.resolve())
    return Installation(
        path=str(path),
        version=ask("--version").partition("\n")[0],
        traits=traits,
        old_c_flags=traits.old_c_flags if rejects_old_c else (),
        header_folders=_header_folders(report),
        tools=(str(path), *_tools(ask("-print-search-dirs"))),
        libraries=libraries,
    )


@functools.cache  # Once, however many threads use it.
def _say_untested(traits: Traits, major: int) -> None:
    logging.getLogger("repairforge").warning(
        f"{traits.name} {major} is newer than any that repairforge was tested with "
        f"({traits.name} {traits.newest_tested}). Its verdicts hold, but its notes and the "
        "kinds of its errors may be misread."
    )


def _header_folders(report: str) -> tuple[str, ...]:
    listed = re.findall(r"^ (/.+)$", report.partition("search starts here")[2], re.MULTILINE)
    spellings = {*listed, *(str(Path(folder).resolve()) for folder in listed)}
    return tuple(sorted((folder.rstrip("/") for folder in spellings), key=len, reverse=True))


def _tools(report: str) -> list[str]:
    """In conda's gcc, `as` and `ld` are links that lead out of the compiler's folders."""
    lists = re.findall(r"^(?:programs|libraries): =(.*)", report, re.MULTILINE)
    folders = {Path(folder).resolve() for found in lists for folder in found.split(":") if folder}
    linked = {(folder / tool).resolve() for folder in folders for tool in ("as", "ld")}
    return sorted(str(place) for place in folders | linked if place.exists())


def _libraries_beside(executable: Path) -> tuple[str, ...]:
    prefix = executable.parent.parent
    folders = (prefix / "lib", prefix / "lib64") if executable.parent.name == "bin" else ()
    return tuple(str(folder) for folder in folders if folder.is_dir())
