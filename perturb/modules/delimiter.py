"""A bracket, comma or semicolon is dropped, doubled or mistaken for its like."""

from ..module import Module
from ..rules import deleting, rewriting

_DELIMITER = "(|)|{|}|[|]|,|;"


class Delimiter(Module):
    name = "delimiter"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting(_DELIMITER)
    insert = rewriting({_DELIMITER: lambda text, rng: text * 2})
    replace = rewriting({";": (",", "."), ",": (";", "."), ".": (",", ";"), ") ;": ";)"})
