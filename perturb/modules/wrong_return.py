"""`return` does not fit its function: `return;` for a value, or `return cout << n;`.

delete
  - if (n) return 0;
  + if (n) return;
insert
  - void f() { return; }
  + void f() { return 0; }
replace
  - { cout << n; }
  + { return cout << n; }
"""

from ..module import Module
from ..rules import deleting, rewriting


class WrongReturn(Module):
    name = "wrong_return"
    unlikely_in_projects = ("replace",)
    delete = deleting(
        "VALUE_RETURN @0 ;",  # return 0;
        "return cout << EXPRESSION @, @0 ;",  # return cout << n, 0;
    )
    insert = rewriting({"@VOID_RETURN ;": "$ 0"})
    replace = rewriting(
        {
            # cout << n; return 0;
            "@cout << x:EXPRESSION ; VALUE_RETURN @0 ;": (
                "return cout << {x}",
                "cout << {x}, return 0",
            ),
            "@VOID_RETURN ;": "continue",
            "@cout << EXPRESSION ; }|VALUE_RETURN": "return $",  # cout << n; }
            "}|; @void FUNCTION": "",  # void push_back(T)
        }
    )
