"""A condition follows `else`, or none follows `else if`."""

from ..module import Module
from ..rules import deleting, rewriting


class ElseCondition(Module):
    name = "else_condition"
    unlikely_in_projects = ("delete", "insert", "replace")
    delete = deleting("else @if")
    insert = rewriting({"@else {|NAME|return": "$ if"})
    replace = rewriting({"else if": "if else"})
