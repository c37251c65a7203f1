"""A line that the change edited elsewhere, and missed here.

The change:  - n = list->count;     + n = list_count(list);
Before:      n = list->count;       After: n = list_count(list);
"""

from .....files.diff import differences
from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...code import joined, words
from ...faults import Fault, Proposals, Rivals

_FEWEST_TOKENS = 4


def propose(fault: Fault) -> Proposals:
    tokens = fault.source.tokens
    line = [at for at in fault.statement if tokens[at].line == tokens[fault.at].line]
    same_line = [
        at for at in range(len(tokens)) if line and tokens[at].line == tokens[line[0]].line
    ]
    if len(same_line) < _FEWEST_TOKENS:
        return
    first, old = same_line[0], words(fault.source, range(same_line[0], same_line[-1] + 1))
    for change in fault.history.touching(word := max(old, key=len)):
        pairs = (pair for one in change for pair in one.edited_lines(word))
        found = {tuple(now) for was, now in pairs if was == old}
        if len(found) == 1:
            edits = []
            for one in differences(old, list(found.pop())):
                text, span = joined(one.added), range(first + one.old.start, first + one.old.stop)
                if span:
                    edits.append(replaced(fault, span, text))
                elif one.old.stop == len(old) or text[0] in ",.-)":
                    edits.append(put_after(fault, span.start - 1, text))
                else:
                    gap = " " * (text[-1].isalnum() or text[-1] in "_,")
                    edits.append(put_before(fault, span.start, text + gap))
            yield Rivals([edits])
            return
