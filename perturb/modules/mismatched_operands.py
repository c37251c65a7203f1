"""An operator gets a container for its element, or its size: `i < v`, `cout << v`.

delete
  - if (n < v.size());
  + if (n < v);
insert
  - cin >> n;
  + cin >> n << endl;
"""

from ..module import Module
from ..rules import deleting, rewriting


class MismatchedOperands(Module):
    name = "mismatched_operands"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "VARIABLE @. @size|length @( @)",  # recent_.size()
        "VARIABLE @[ @NAME @] COMPARISON|ARITHMETIC|=",  # arr[mid] < key
        "<<|>>|COMPARISON VARIABLE @[ @NAME @]",  # cin >> wall[i]
        "@. @first|second",
    )
    insert = rewriting({"cin >> @VARIABLE ;": ("$ >> endl", "$ << endl")})
