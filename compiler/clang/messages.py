"""Puts clang's messages into the standard wording, which is gcc 12's."""

import re
from collections import defaultdict

from ...schemas import Language
from ..gcc import messages as gcc
from ..gcc.output import WARNING_FLAG
from .translations import TRANSLATIONS

_ALIAS = re.compile(r" \(aka ‘(.*?)’\)")
_HINT = re.compile(r"; did you mean ‘.*’\?$")
_TABLE = [(re.compile(pattern), c, (*cpp, c)[0]) for pattern, c, *cpp in TRANSLATIONS]
# clang has no message of its own for these tokens. It says what it expected in their place.
_NEVER_CODE = ("\\", "`", "@", "#")
_LONE_QUOTES = ('"', "'")


def standardize(message: str, language: Language, following: str | None) -> str | None:
    """None for a message that is not known as clang's. Its quotes must be curly already.

    `following` is the token at the error's place, which gcc names and clang does not.
    """
    message = _ALIAS.sub("", WARNING_FLAG.sub("", message))
    hint = _HINT.search(message)
    message = message[: hint.start()] if hint else message
    for pattern, in_c, in_cpp in _TABLE:
        if found := pattern.fullmatch(message):
            template = in_c if language == "c" else in_cpp
            if "{before}" in template and (cause := _true_cause(message, following)):
                return cause
            parts = defaultdict(str, {name: it for name, it in found.groupdict().items() if it})
            parts["hint"] = hint[0] if hint else ""
            parts["before"] = "" if following is None else gcc.before(following)
            parts["operator"] = following or "_"
            return template.format_map(parts)
    return None


def _true_cause(message: str, following: str | None) -> str | None:
    if following in _NEVER_CODE:
        return f"stray ‘{following}’ in program"
    if following in _LONE_QUOTES:
        return f"missing terminating {following} character"
    if following == "''":
        return "empty character constant"
    if following == "else" and message == "expected expression":
        return "‘else’ without a previous ‘if’"
    return None
