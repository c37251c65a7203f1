"""A tool's arguments, which are any JSON that a model wrote."""

import re


class BadCallError(Exception):
    """Its message tells the model what to do instead. Nothing has changed."""


def text_of(value: object, name: str, *, required: bool = False) -> str:
    """Null stands for the empty text, unless the text is `required`."""
    if value is None and not required:
        return ""
    if not isinstance(value, str):
        raise BadCallError(f"{name} must be a string.")
    if re.search("[\0\ud800-\udfff]", value):
        raise BadCallError(f"{name} must be plain text, with no NUL or unpaired surrogate.")
    return value.replace("\r\n", "\n")


def number_of(value: object, name: str) -> int | None:
    """Models also write 12 as "12" or 12.0."""
    if value is None or value == "":
        return None
    is_scalar = isinstance(value, int | float | str)
    if not is_scalar or not (found := re.fullmatch(r"\s*(-?\d{1,18})(?:\.0*)?\s*", str(value))):
        raise BadCallError(f"{name} must be a line number, such as 12.")
    return int(found[1])


def quoted(text: str) -> str:
    """Enough of a model's own text for it to know which is meant."""
    return repr(text if len(text) <= 100 else f"{text[:100]}...")
