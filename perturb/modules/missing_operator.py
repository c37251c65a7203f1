"""A class lacks the operator or constructor that is used: `sort` with no order, `a *= b`.

delete
  - struct P { P() {} P(int); } p;
  + struct P { P(int); } p;
replace
  - struct P { bool operator<(P q) const; }; bool less_ = P() < P();
  + struct P { bool operator>(P q) const; }; bool less_ = P() < P();
"""

from ..module import Module
from ..rules import deleting, rewriting


class MissingOperator(Module):
    name = "missing_operator"
    languages = ("cpp",)
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        "sort ( EXPRESSION , EXPRESSION @, @NAME )",  # sort(a, b, cmp)
        ";|{|}|: @NAME @( @) @{ @}",  # P() {}
    )
    replace = rewriting(
        {
            "operator @< (": ">",  # operator<(P q)
            "operator @*|+|- (": "$=",  # operator*(const Complex& o)
            "operator @*=|+= (": "/=",  # operator+=(S o)
            "x:AN_OBJECT @= @x:AN_OBJECT @o:ARITHMETIC": "{o}=",  # p = p * q
            # push({0, 0})
            "push_back|push|insert ( @{ @a:EXPRESSION @, @b:EXPRESSION @} )": "{a}, {b}",
            # push(make_pair(0,0))
            "push_back|push|insert ( @make_pair|mp ( a:EXPRESSION , b:EXPRESSION @) )": "{a}, {b}",
            "sort ( EXPRESSION , EXPRESSION , @NAME )": "$()",  # sort(a, b, cmp)
            "@emplace_back ( EXPRESSION ,": "push_back",  # emplace_back(c, b - 1)
        }
    )
