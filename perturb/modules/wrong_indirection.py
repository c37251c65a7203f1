"""A `*` or a `&` is missing or extra, in a declaration or in a use.

delete
  - int *p = &n;
  + int *p = n;
insert
  - cin >> n;
  + cin >> &n;
replace
  - v.clear();
  + v->clear();
"""

from ..module import Module
from ..rules import deleting, rewriting


class WrongIndirection(Module):
    name = "wrong_indirection"
    unlikely_in_projects = ("insert",)
    delete = deleting(
        "NAME|TYPE|> @* NEW_VARIABLE",  # char *NAMES[7]
        "NAME|TYPE|> @* METHOD|FUNCTION",  # Tree *insert(Tree *t, int key)
        "(|,|=|return|;|{|COMPARISON @* A_POINTER|this",  # keep = *begin
        "=|return @& VARIABLE",  # tail = &head
        "OWN_CALL ( @& VARIABLE",  # reduce(&total)
        ", @& AN_OBJECT",  # &term
        "istream|ostream|stringstream @& NEW_VARIABLE|operator",  # ostream& out
        "A_POINTER|NEW_VARIABLE = @new",  # wall = new
    )
    insert = rewriting(
        {
            "OWN_CALL ( @VARIABLE ,|)": "&$",  # flip(v, v + k)
            ",|= @A_POINTER|AN_OBJECT|A_VECTOR )|;": ("&$", "*$"),  # scanf("%d", p)
            "@A_POINTER ->": "*$",
            ">> @AN_INT|A_LONG": "&$",
            "int @NEW_VARIABLE ;": ("&$", "*$"),  # int remaining;
            "=|(|COMPARISON @AN_INT|A_LONG ;|)": "*$",  # i < teamCount;
        }
    )
    replace = rewriting(
        {
            "A_POINTER|this @->": ".",
            "AN_OBJECT|A_PAIR|A_VECTOR @.": "->",
            "@* @p:NEW_VARIABLE = new WHOLE_TYPE [": "{p}[]",  # * wall = new int[n]
        }
    )
