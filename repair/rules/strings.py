"""Strings, characters and numbers, one taken for another."""

import re
from collections.abc import Iterator

from ...compiler.kinds import Kind
from ..site import Candidate, Site
from .rewriting import MISMATCHES, OF_OPERATOR, mentions, put, std, with_header, wrap
from .spans import (
    Span,
    calls,
    faulty_values,
    operand_from,
    operand_to,
)

# The types in a message: `const long int`; and below, `std::__cxx11::basic_string<char>&`.
_NUMBER = re.compile(r"(?:const )?(?:(?:long|short|unsigned|int|float|double|size_t) ?)+")
_ONE_CHARACTER = re.compile(r'"(\\?[^\\"\'])"')
_STRING = re.compile(r"(?:const )?std::(?:__cxx11::)?(?:string|basic_string<char>)&?")
_PARSERS = {"int": "stoi", "long int": "stol", "long long int": "stoll", "double": "stod"}


def convert_text(site: Site) -> Iterator[Candidate]:
    """A number is added to a string, or two literals to each other."""
    if site.language != "cpp" or site.kind not in OF_OPERATOR or site.text(site.at) != "+":
        return
    left, right = operand_to(site, site.at - 1), operand_from(site, site.at + 1)
    types = [site.arguments.get(side, "") for side in ("left", "right")]
    for span, kind, other in zip((left, right), types, reversed(types), strict=True):
        if span and _NUMBER.fullmatch(kind) and "string" in other:
            yield wrap(site, span, f"{std(site)}to_string(", ")", 0)
    if left and all("char" in kind and "string" not in kind for kind in types):
        yield wrap(site, left, f"{std(site)}string(", ")", 0)


def convert_value(site: Site) -> Iterator[Candidate]:
    """A string is assigned, returned or passed for a number, or the reverse."""
    source, target = (site.arguments.get(side, "") for side in ("source", "target"))
    if site.language != "cpp" or site.kind is not Kind.BAD_CONVERSION:
        return
    is_from, is_to = (bool(_STRING.fullmatch(kind)) for kind in (source, target))
    is_character = re.search(r"^char$|char>::value_type$", source)
    for span in faulty_values(site)[:2]:
        if is_from and target in _PARSERS:
            yield wrap(site, span, f"{std(site)}{_PARSERS[target]}(", ")", 0.3)
        elif is_to and _NUMBER.fullmatch(source):
            yield wrap(site, span, f"{std(site)}to_string(", ")", 0.3)
        elif is_to and is_character and not site.is_a(span.first, "character"):
            yield wrap(site, span, f"{std(site)}string(1{site.comma}", ")", 0.3)


def pass_characters(site: Site) -> Iterator[Candidate]:
    """A `std::string` is passed to a C function."""
    if site.kind is Kind.BAD_CONVERSION and mentions(site, "string") and mentions(site, "char*"):
        for index in site.nearby():
            span = operand_from(site, index) if site.is_a(index, "word") else None
            is_whole = span and site.text(span.last + 1) in (",", ")", ";")
            if span and is_whole and site.text(index - 1) in ("(", ",", "="):
                yield wrap(site, span, "", ".c_str()", 0.02 * abs(index - site.at))


def quote_as_meant(site: Site) -> Iterator[Candidate]:
    """`c == "a"` for a character, and `'text'` for a string."""
    if site.kind in (Kind.POINTER_COMPARED_WITH_INTEGER, Kind.NOT_CONSTANT, *MISMATCHES):
        characters, strings = {}, {}
        for index in site.nearby():
            text, is_printed = site.text(index), site.text(index - 1) == "<<"
            if (found := _ONE_CHARACTER.fullmatch(text)) and not is_printed:
                characters[index] = f"'{found[1]}'"
            elif site.is_a(index, "character") and '"' not in text and not is_printed:
                strings[index] = f'"{text[1:-1]}"'
        for texts in filter(None, (characters, strings)):
            nearest = min(texts, key=lambda at: abs(at - site.at))
            yield site.cure(site.replace(texts, 0.1))
            yield site.cure(site.replace({nearest: texts[nearest]}, 0.3))


def name_c_function(site: Site) -> Iterator[Candidate]:
    """`transform(..., toupper)`, where the library has several of that name."""
    if site.kind is Kind.NO_MATCHING_CALL:
        for index in site.nearby():
            is_passed = site.text(index - 1) in (",", "::") and site.text(index + 1) == ")"
            if is_passed and re.fullmatch(r"to(upper|lower)|is[a-z]{5}", site.text(index)):
                first = index - 2 * (site.text(index - 1) == "::")
                yield put(site, Span(first, index), f"::{site.text(index)}", 0)


def throw_with_message(site: Site) -> Iterator[Candidate]:
    """Only Microsoft's `std::exception` takes one."""
    for name in calls(site, "exception") if site.kind is Kind.NO_MATCHING_CALL else ():
        yield with_header(site, put(site, Span(name, name), "runtime_error", 0), "runtime_error")


RULES = (
    *(convert_text, convert_value, pass_characters),
    *(quote_as_meant, name_c_function, throw_with_message),
)
