"""Fits the flags of a build for another compiler or processor to the compiler at hand."""

import re
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ..compiler import Compiler, Unit
from ..compiler.driver import Driver

# `-mthumb`, `-Wthread-safety`, `-fchar8_t`, `-std=c++23`.
_MAY_BE_UNKNOWN = re.compile(r"-[mW].*|-f(?!PI[CE]|pi[ce]).*|-std=.*2\w")
# Each standard is followed by its draft's name, and then by the standard before it.
_STANDARDS = {
    "c": ("2y", "23", "2x", "17"),
    "cpp": ("26", "2c", "23", "2b", "20", "2a", "17"),
}
# The least value of `__STDC_VERSION__` or `__cplusplus` in each dialect, newest first.
_DIALECTS = {
    "c": {202311: "gnu23", 202000: "gnu2x", 201710: "gnu17", 201112: "gnu11", 199901: "gnu99"},
    "cpp": {202302: "gnu++23", 202002: "gnu++20", 201703: "gnu++17", 201402: "gnu++14"},
}
_OLDEST_DIALECT = {"c": "gnu90", "cpp": "gnu++98"}
_known: WeakKeyDictionary[Driver, dict[str, bool]] = WeakKeyDictionary()
_default_dialects: WeakKeyDictionary[Driver, str] = WeakKeyDictionary()


def fit_flags(unit: Unit, compiler: Compiler) -> tuple[Unit, list[str]]:
    """The unit with only such flags as the compiler takes, and a note on each change.

    If it names no dialect, the compiler's default is added: another compiler has another default.
    """
    driver, flags, notes = compiler.driver(unit.language), [], []
    for flag in unit.flags:
        known = next((one for one in _choices(flag, unit) if _is_known(one, driver)), None)
        if known != flag:
            change = f"became {known}" if known else "was left out"
            notes.append(f"the flag {flag} {change}, because the compiler does not know it")
        flags += [known] if known else []
    if not any(flag.startswith("-std=") for flag in flags):
        flags.insert(0, f"-std={default_dialect(driver)}")
    return unit._replace(flags=tuple(flags)), notes


def default_dialect(driver: Driver) -> str:
    """Such as `gnu17`."""
    if driver not in _default_dialects:
        language = driver.language
        macro = "__STDC_VERSION__" if language == "c" else "__cplusplus"
        printed = driver.translate(Unit(macro, language, ("-E", "-P"))).written
        version = int(found[0]) if (found := re.search(rb"\d+", printed)) else 0
        reached = (name for least, name in _DIALECTS[language].items() if version >= least)
        _default_dialects[driver] = next(reached, _OLDEST_DIALECT[language])
    return _default_dialects[driver]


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
        # gcc accepts any `-Wno-x`, and other unknown flags may get only a warning. `-m32` is no
        # use without its library's headers, and `-Wformat-security` none without `-Wformat`.
        positive = re.sub(r"^-Wno-", "-W", flag)
        header = "#include <stdio.h>\n" if flag.startswith("-m") else ""
        flags = ("-Werror", "-Wformat", positive, "-fsyntax-only")
        trial = Unit(f"{header}extern int x;\n", driver.language, flags)
        known[flag] = driver.run(trial).status != 1
    return known[flag]
