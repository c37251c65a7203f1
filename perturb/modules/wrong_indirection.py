"""A `*` or a `&` is missing or extra, in a declaration or in a use."""

from ..module import Module
from ..rules import deleting, rewriting


class WrongIndirection(Module):
    name = "wrong_indirection"
    unlikely_in_projects = ("insert",)
    delete = deleting(
        "NAME|TYPE|> @* NEW_VARIABLE",
        "NAME|TYPE|> @* METHOD|FUNCTION",
        "(|,|=|return|;|{|COMPARISON @* A_POINTER|this",
        "=|return @& VARIABLE",
        "OWN_CALL ( @& VARIABLE",
        ", @& AN_OBJECT",
        "istream|ostream|stringstream @& NEW_VARIABLE|operator",
        "A_POINTER|NEW_VARIABLE = @new",
    )
    insert = rewriting(
        {
            "OWN_CALL ( @VARIABLE ,|)": "&$",
            ",|= @A_POINTER|AN_OBJECT|A_VECTOR )|;": ("&$", "*$"),
            "@A_POINTER ->": "*$",
            ">> @AN_INT|A_LONG": "&$",
            "int @NEW_VARIABLE ;": ("&$", "*$"),
            "=|(|COMPARISON @AN_INT|A_LONG ;|)": "*$",
        }
    )
    replace = rewriting(
        {
            "A_POINTER|this @->": ".",
            "AN_OBJECT|A_PAIR|A_VECTOR @.": "->",
            "@* @p:NEW_VARIABLE = new WHOLE_TYPE [": "{p}[]",
        }
    )
