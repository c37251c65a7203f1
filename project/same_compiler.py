"""An export holds only under the compiler that made it: another may pass a broken build."""

import re

from ..compiler.driver import Driver
from ..schemas import RepairforgeError


def require_same_compiler(made_with: object, driver: Driver) -> None:
    """`made_with` is a row's `compiler`, if it has one. Releases of one major version are alike."""
    if not (made_with and isinstance(made_with, str)):
        return
    if (wanted := compiler_release(made_with)) != compiler_release(driver.version):
        raise RepairforgeError(
            f"This export was made with another compiler, {made_with[:200]}, and {driver.path} is "
            f"{driver.version}. Its logs and rewards would not hold.\n"
            f"Put {wanted} first on PATH, or make the data again with this compiler."
        )


def compiler_release(version: str) -> str:
    """Such as `gcc 12`, from the first line of `--version`. A packager's words are in brackets."""
    major = re.search(r" (\d+)\.\d", re.sub(r"\(.*?\)", "", version))
    return f"{'clang' if 'clang' in version else 'gcc'} {major[1]}" if major else version[:200]
