"""A line has a closing parenthesis too few or too many.

if (is_active(job)) {       ->      if (is_active(job) {
"""

from ....files.edits import Edit
from ...modules.missing_parenthesis import MissingParenthesis
from ...modules.stray_parenthesis import StrayParenthesis
from ..local import Bodies, RowModule


class UnpairedParenthesis(RowModule):
    name = "unpaired_parenthesis"
    expects = "expected|extraneous|unterminated argument"
    actions = ((MissingParenthesis, "delete"), (StrayParenthesis, "insert"))

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """Only at a line's end, and in a line with no arithmetic, is its place beyond doubt."""
        at = code.source.index_at(edit.end)
        line = code.source.code[code.line_start(at - 1) : edit.start]
        is_last = not code.source.code[edit.end :].partition("\n")[0].strip("); {")
        is_closing = ")" in (edit.text, code.source.code[edit.start : edit.end].strip())
        return (
            is_closing
            and is_last
            and not any(one in line for one in ("&&", "||", " + ", " - ", " * ", " / ", "?"))
        )
