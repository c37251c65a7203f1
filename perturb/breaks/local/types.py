"""A type as a declaration spells it. Aliases are not followed."""

import re
from typing import NamedTuple

from ....syntax import Source
from ....syntax.symbols import Function, Parameter, Symbol, Variable
from ....syntax.words import TAGS

_UNSIGNED = re.compile(r"(std :: )?(size_t|uint(\d+|ptr)_t)|.*\bunsigned\b.*")
_SIGNED = re.compile(r"(std :: )?(ssize_t|ptrdiff_t|int\d+_t)|((signed|char|short|int|long) ?)+")


class WrittenType(NamedTuple):
    """`const struct node **` has the `base` `node` and a `depth` of 2. An array is a pointer."""

    base: str
    depth: int = 0
    is_const: bool = False
    is_reference: bool = False

    @property
    def is_unsigned(self) -> bool:
        return not self.depth and bool(_UNSIGNED.fullmatch(self.base))

    @property
    def is_integer(self) -> bool:
        return self.is_unsigned or (not self.depth and bool(_SIGNED.fullmatch(self.base)))

    @property
    def is_number(self) -> bool:
        return self.is_integer or (not self.depth and self.base in ("bool", "float", "double"))

    @property
    def is_void(self) -> bool:
        return self.base == "void" and not self.depth


def type_of(source: Source, symbol: Symbol | Parameter) -> WrittenType | None:
    """A variable's or a parameter's type, or a function's result."""
    texts = source.cursor.texts
    match symbol:
        case Variable(type=base, span=span, index=name):
            words = [*texts[symbol.specifiers.start : base.start], *texts[span.start : name]]
            words += ["const"] * symbol.is_const + ["*"] * (source.text(name + 1) == "[")
        case Function(result=base, index=name):
            words = [*texts[symbol.specifiers.start : base.start], *texts[base.stop : name]]
        case Parameter(type=base, span=span):
            stop = symbol.default.start if symbol.default else span.stop
            words = [*texts[span.start : base.start], *texts[base.stop : stop]]
            words += ["*"] * words.count("[")
        case _:
            return None
    spelled = " ".join(one for one in texts[base.start : base.stop] if one not in TAGS)
    if spelled in ("", "auto", "...") or "(" in words or "{" in spelled:
        return None
    before_mark = words[: words.index("*")] if "*" in words else words
    is_const = "const" in before_mark or (isinstance(symbol, Variable) and symbol.is_const)
    return WrittenType(spelled, words.count("*"), is_const, "&" in words or "&&" in words)
