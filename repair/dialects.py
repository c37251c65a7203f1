"""Notices a program that is not wrong, but written for another dialect or language."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..compiler import Compiler, CompilerFailedError
from ..compiler.kinds import Kind
from ..compiler.unit import Unit
from ..syntax.languages import guess_language
from .site import Site

# A C++ compile is slow, so a dialect is tried only if one of its words is near the error.
# The words of `_OLDER` were later removed from the language, or became names in its library.
_NEWER = {
    "gnu++20": """<=> concept requires consteval constinit co_await co_yield co_return char8_t
        ranges views span numbers format contains starts_with ends_with erase erase_if ssize lerp
        midpoint popcount bit_width bit_ceil bit_floor bit_cast countl_zero countr_zero to_array
        has_single_bit jthread source_location strong_ordering shift_left shift_right identity
        integral floating_point same_as remove_cvref_t""",
    "gnu++2b": """contains print println expected unexpected to_underlying unreachable byteswap
        views ranges consteval stacktrace and_then""",
}
_OLDER = {
    "gnu++17": "auto_ptr allocator result_of concept requires",
    "gnu++14": "register throw byte data size empty gcd lcm sample apply any reduce",
    "gnu++11": "gets",
    "gnu++98": "next prev begin end move hash array rank ref",
}
_KEYWORDS_WITH_NEW_USES = ("auto", "enum", "operator")
_C_DIALECTS = ("gnu17", "gnu2x")
_USUAL_CPP = "gnu++17"


def dialect_advice(
    compiler: Compiler, unit: Unit, site: Site, *, has_cure: bool, is_listed: bool
) -> str | None:
    """What to tell the user, if `unit` compiles unchanged in some other way.

    C is not tried in another dialect if a standard cure, such as defining `M_PI`, mends it.
    If the file `is_listed` in a database, its build chooses the dialect for all its files.
    """
    if has_cure and unit.language == "c":
        return None
    for trial, advice in _trials(compiler, unit, site, is_listed=is_listed):
        with suppress(CompilerFailedError):
            if compiler.first_error(trial, fast=False) is None:
                # An error that comes only when code is generated is absent from every trial.
                return advice if compiler.first_error(unit, fast=False) else None
    return None


def _trials(
    compiler: Compiler, unit: Unit, site: Site, *, is_listed: bool
) -> Iterator[tuple[Unit, str]]:
    if site.kind in (Kind.UNDEFINED_REFERENCE, Kind.UNDECLARED_FUNCTION):
        return  # It may compile already.
    if unit.language == "c" and not is_listed and guess_language(unit.text) == "cpp":
        as_cpp = compiler.toolchain.unit(unit.text, "cpp")
        yield as_cpp, "It compiles as C++. Pass --language cpp, or name it .cpp."
    present = [flag.removeprefix("-std=") for flag in unit.flags if flag.startswith("-std=")][-1:]
    for dialect in _C_DIALECTS if unit.language == "c" else _cpp_dialects(site, "".join(present)):
        if dialect not in present:
            advice = f"It compiles as it is in another dialect. Pass --std {dialect}."
            if is_listed or any(one.startswith("-std=") for one in compiler.toolchain.cflags):
                advice = f"It is written for {dialect}, and no cure fits its build's dialect."
            yield unit.with_flags(f"-std={dialect}"), advice


def _cpp_dialects(site: Site, present: str) -> Iterator[str]:
    if re.fullmatch(r"c\+\+17|.*\+\+(98|03|0x|11|1y|14)", present):
        yield _USUAL_CPP
    words = {site.text(at) for at in site.nearby()}
    words |= set(re.findall(r"\w+", site.arguments.get("name", "")))
    is_told = site.text(site.at) in _KEYWORDS_WITH_NEW_USES or any(
        one.kind is Kind.NEEDS_OTHER_DIALECT for one in (site.error, *site.error.notes)
    )
    for dialect, signs in _NEWER.items():
        if is_told or not words.isdisjoint(signs.split()):
            yield dialect
    yield from (dialect for dialect, signs in _OLDER.items() if site.text(site.at) in signs.split())
