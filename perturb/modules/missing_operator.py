"""A class lacks the operator or constructor that is used: `sort` with no order, `a *= b`."""

from ..module import Module
from ..rules import deleting, rewriting


class MissingOperator(Module):
    name = "missing_operator"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting("sort ( EXPRESSION , EXPRESSION @, @NAME )", ";|{|}|: @NAME @( @) @{ @}")
    replace = rewriting(
        {
            "operator @< (": ">",
            "operator @*|+|- (": "$=",
            "operator @*=|+= (": "/=",
            "x:AN_OBJECT @= @x:AN_OBJECT @o:ARITHMETIC": "{o}=",
            "push_back|push|insert ( @{ @a:EXPRESSION @, @b:EXPRESSION @} )": "{a}, {b}",
            "push_back|push|insert ( @make_pair|mp ( a:EXPRESSION , b:EXPRESSION @) )": "{a}, {b}",
            "sort ( EXPRESSION , EXPRESSION , @NAME )": "$()",
            "@emplace_back ( EXPRESSION ,": "push_back",
        }
    )
