"""A line has a closing parenthesis too few or too many.

if (is_active(job)) {       ->      if (is_active(job) {
"""

from ....files.edits import Edit
from ...modules.missing_parenthesis import MissingParenthesis
from ...modules.stray_parenthesis import StrayParenthesis
from ..local import Bodies, RowModule

_OPERATORS = ("&&", "||", " + ", " - ", " * ", " / ", "?")


class UnpairedParenthesis(RowModule):
    name = "unpaired_parenthesis"
    family = "syntax"
    expects = "expected|extraneous|unterminated argument"
    actions = ((MissingParenthesis, "delete"), (StrayParenthesis, "insert"))

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """Only at a line's end, and in a line with no arithmetic, is its place beyond doubt."""
        at = code.source.index_at(edit.end)
        line = code.source.code[code.line_start(at - 1) : edit.start]
        rest = code.source.code[edit.end : code.source.code.find("\n", edit.end)]
        is_closing = ")" in (edit.text, code.source.code[edit.start : edit.end].strip())
        is_condition = line.split()[:1] in (["if"], ["while"])
        is_last = not rest.strip("); {" if is_condition else "); ")
        is_nested = line.count("(") > 1  # Nobody miscounts a single pair.
        return is_closing and is_last and is_nested and not any(one in line for one in _OPERATORS)
