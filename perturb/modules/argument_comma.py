"""A comma between arguments is lost, doubled or mistyped: `printf("%d" n)`.

delete
  - printf("%d", n);
  + printf("%d" n);
insert
  - sum(a, n);
  + sum(a, n,);
replace
  - sum(a, n);
  + sum(a; n);
"""

from ..module import Module
from ..rules import deleting, rewriting


class ArgumentComma(Module):
    name = "argument_comma"
    unlikely_in_projects = ("insert", "replace")
    delete = deleting(
        "STRING @, NAME|(|NUMBER",  # "%.2f\n", owed
        "STRING|VARIABLE|] @, VARIABLE",  # "%.2f\n", owed
    )
    insert = rewriting(
        {
            "STRING|VARIABLE|] @) ;": ",$",  # MAX(x,here+x);
            "@, VARIABLE": "$,",
        }
    )
    replace = rewriting({"STRING|VARIABLE @, VARIABLE|NUMBER": (";", ";", ".")})
