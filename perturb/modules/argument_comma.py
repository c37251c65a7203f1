"""A comma between arguments is lost, doubled or mistyped: `printf("%d" n)`."""

from ..module import Module
from ..rules import deleting, rewriting


class ArgumentComma(Module):
    name = "argument_comma"
    unlikely_in_projects = ("insert", "replace")
    delete = deleting("STRING @, NAME|(|NUMBER", "STRING|VARIABLE|] @, VARIABLE")
    insert = rewriting({"STRING|VARIABLE|] @) ;": ",$", "@, VARIABLE": "$,"})
    replace = rewriting({"STRING|VARIABLE @, VARIABLE|NUMBER": (";", ";", ".")})
