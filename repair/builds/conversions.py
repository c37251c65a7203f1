"""Reads an error about a conversion: which value it is about, and between which types."""

import re

from ...syntax import Source
from .code import calls_around
from .faults import Fault

_POINTER = re.compile(r"(?:const )?(.*?) ?\(\* ?(?:const|restrict)?\) ?\((.*)\)")
_ALIAS = re.compile(r"aka [‘']([^’']*\(\*\)[^’']*)")


def converted_value(fault: Fault) -> range | None:
    """The argument, or the assigned or returned value, that a conversion's error is about."""
    source, cursor, at = fault.source, fault.source.cursor, fault.at
    pattern = r"(?:argument|for) (\d+)(?:st|nd|rd|th)? (?:of '(?:.*?[ :*&])?(\w+)[('\[]|argument)"
    if numbered := fault.says(pattern) or fault.note(pattern):
        for opening in calls_around(source, at):
            items, number = cursor.items(opening), int(numbered[1])
            if numbered[2] in (None, source.text(opening - 1)) and number <= len(items):
                return items[number - 1]
    is_passed = numbered or fault.says("passing|argument")
    if not is_passed and (mark := _mark_before(source, at)) is not None:
        return range(mark + 1, cursor.expression_end(mark + 1)) or None
    arguments = (one for call in calls_around(source, at) for one in cursor.items(call))
    return next((one for one in arguments if at in one), None)


def _mark_before(source: Source, at: int) -> int | None:
    """The `=` or `return` whose value has the token. clang may point at the name before it."""
    cursor = source.cursor
    if source.text(at + 1) == "=":
        return at + 1
    at = cursor.partners.get(at, at) - 1 if source.text(at) in (")", "]") else at
    while source.text(at) not in ("=", "return"):
        is_call = source.text(at) == "(" and cursor.is_name(at - 1)
        if source.text(at) in (";", "{", "}", ",", "") or is_call:
            return None
        at = min(cursor.partners.get(at, at), at) - 1
    return at


def converted_types(fault: Fault) -> tuple[str, str] | None:
    """The type that a value has, and the one that it needs."""
    for pattern in (
        r"expected '(?P<to>.*?)' but argument is of type '(?P<has>.*?)'",
        r"(?:assignment to|initialization of|initializing(?: type)?|assigning to) '(?P<to>.*?)'"
        r" (?:from|with|using)[a-z ]* '(?P<has>.*?)'",
        r"returning(?: type)? '(?P<has>.*?)' (?:from a function with[a-z ]*|but) '(?P<to>.*?)'",
        r"passing '(?P<has>.*?)' to parameter of[a-z ]* '(?P<to>.*?)'",
        r"(?:conver(?:sion|t)(?: '.*?')? from|cannot convert) '(?P<has>.*?)' to[a-z -]* "
        r"'(?P<to>.*?)'",
        r"(?:of|reference of) type '(?P<to>.*?)' (?:from|with|to) [a-z ]* type '(?P<has>.*?)'",
    ):
        if found := fault.says(pattern) or fault.note(pattern):
            return found["has"], found["to"]
    return None


def pointer_to_function(fault: Fault, type_: str) -> tuple[str, list[str]] | None:
    """The result and the parameters of a type that the error names, also by an alias."""
    said = [one.text for one in (fault.message, *fault.message.notes) if type_ in one.text]
    meanings = (found[1] for one in said if (found := _ALIAS.search(one, one.index(type_))))
    pointer = type_ if "(*" in type_ else type_.replace(" (", " (*)(", 1)
    found = _POINTER.fullmatch(pointer) or _POINTER.fullmatch(next(meanings, ""))
    return (found[1], [one for one in split_list(found[2]) if one != "void"]) if found else None


def split_list(text: str) -> list[str]:
    """At the commas that stand outside brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "(<[") - (character in ")>]")
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def short_type(type_: str) -> str:
    """As people write what gcc prints."""
    type_ = re.sub(r"\b(long long|long|short) unsigned int\b", r"unsigned \1", type_)
    return re.sub(r"\b(long|short) int\b", r"\1", type_).replace("__cxx11::", "")
