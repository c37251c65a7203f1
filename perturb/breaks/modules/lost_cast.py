"""A pointer is passed or stored as another type of pointer, without its cast.

hash((const unsigned char *)key);       ->      hash(key);
char *bytes = static_cast<char *>(p);   ->      char *bytes = p;
"""

import re
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....syntax.words import TAGS
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_CPP_CAST = "=|(|,|return @reinterpret_cast|static_cast ANGLES @PARENTHESES ,|)|;"


class LostCast(LocalModule):
    name = "lost_cast"
    family = "conversion"
    expects = "conver|incompatible|signedness|no matching|cannot initialize|discards"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        if code.is_c and not (
            code.warns("incompatible-pointer-types") and code.warns("pointer-sign")
        ):
            return
        casts = [*code.find("=|(|,|return @PARENTHESES @OPERAND ,|)|;"), *code.find(_CPP_CAST)]
        for site in shuffled(casts, rng):
            if not code.layout.is_on_one_line(range(site.start - 1, site.stop)):
                continue  # A line that was broken for the cast would show where it stood.
            if code.text(site.start) == "(":
                end = code.cursor.skip(site.start)
                target, operand = code.texts(range(site.start + 1, end - 1)), range(end, site.stop)
            else:
                end = code.cursor.partners[site[-1]]
                target = code.texts(range(site.start + 2, end - 1))
                operand = range(end + 1, site[-1])
            if target[-1:] != ["*"] or "void" in target or not (given := code.type_of(operand)):
                continue
            pointee = " ".join(one for one in target if one not in ("const", "*", *TAGS))
            is_implicit = given.base == pointee or (code.is_c and given.base == "void")
            # In C++, a cast between classes may be an upcast, or one of several that would do.
            is_bytes = any("char" in one or "int8_t" in one for one in (*target, given.base))
            is_plain = code.is_c or is_bytes or given.base == "void"
            if given.depth and is_plain and not is_implicit and self._is_converted(code, site):
                above = code.source.code[: code.source.tokens[site[-1]].end].rsplit("\n", 4)[1:]
                if re.search(r"(?i)\bcast", "\n".join(above)):
                    continue  # A comment would still speak of it.
                edit = Edit(*code.source.extent(site), code.source.written(operand))
                yield Slip(edit, evidence=code.meanings(operand[-1]))

    def _is_converted(self, code: Bodies, site: range) -> bool:
        """Whether its place asks for the cast's type. `memcpy` and `printf` would take any."""
        if code.text(site.start - 1) in ("=", "return"):
            return "auto" not in code.texts(range(site.start - 4, site.start))
        for name, position, span in code.arguments():
            if span == site and (call := code.parameter(name, position)) and call.wanted:
                return call.wanted.base != "void"
        return False
