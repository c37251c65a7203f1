"""Fits the flags of a build for another compiler or processor to the compiler at hand."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ..compiler import Compiler, Unit
from ..compiler.driver import Driver

_MAY_BE_UNKNOWN = re.compile(r"-[mW].*|-f(?!PI[CE]|pi[ce]).*|-std=.*2\w")
# Each standard is followed by its draft's name, and then by the standard before it.
_STANDARDS = {
    "c": ("2y", "23", "2x", "17"),
    "cpp": ("26", "2c", "23", "2b", "20", "2a", "17"),
}
_known: WeakKeyDictionary[Driver, dict[str, bool]] = WeakKeyDictionary()


def with_known_flags(unit: Unit, compiler: Compiler) -> tuple[Unit, list[str]]:
    """The unit with only such flags as the compiler takes, and a note on each change."""
    driver, flags, notes = compiler.driver(unit.language), [], []
    for flag in unit.flags:
        known = next((one for one in _choices(flag, unit) if _is_known(one, driver)), None)
        if known != flag:
            change = f"became {known}" if known else "was left out"
            notes.append(f"the flag {flag} {change}, because the compiler does not know it")
        flags += [known] if known else []
    return unit._replace(flags=tuple(flags)), notes


def _choices(flag: str, unit: Unit) -> Iterator[str]:
    yield flag
    standards = _STANDARDS[unit.language]
    if flag.startswith("-std=") and flag[-2:] in standards:
        yield from (flag[:-2] + year for year in standards[standards.index(flag[-2:]) + 1 :])


def _is_known(flag: str, driver: Driver) -> bool:
    if not _MAY_BE_UNKNOWN.fullmatch(flag) or flag in driver.toolchain.cflags:
        return True
    known = _known.setdefault(driver, {})
    if flag not in known:
        trial = Unit("int x;\n", driver.language, (flag, "-fsyntax-only"))
        known[flag] = driver.run(trial).status != 1
    return known[flag]
