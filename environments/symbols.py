"""What a linker asks of an object file."""

import struct
from typing import NamedTuple

_ELF_64_LITTLE_ENDIAN = b"\x7fELF\x02\x01"
_HEADER = struct.Struct("<40xQ12xH")  # The offset of the sections' headers, and their number.
_SECTION = struct.Struct("<4xI16xQQII16x")  # Type, offset, size, string table, first global.
_SYMBOL = struct.Struct("<IBBH16x")  # Name, binding and type, visibility, section.
_SYMBOL_TABLE = 2
_Symbol = tuple[bytes, int, int]


class Symbols(NamedTuple):
    """Each is a name, a binding with a type, and a visibility. Local ones are left out."""

    defined: frozenset[_Symbol]
    needed: frozenset[_Symbol]


def links_as(ours: bytes, theirs: bytes) -> bool:
    """Whether an object surely links wherever another does."""
    own, other = _symbols(ours), _symbols(theirs)
    return bool(own and other and own.defined == other.defined and own.needed <= other.needed)


def _symbols(content: bytes) -> Symbols | None:
    """None for another format, or for more sections than a header can count."""
    if not content.startswith(_ELF_64_LITTLE_ENDIAN):
        return None
    start, count = _HEADER.unpack_from(content)
    sections = list(_SECTION.iter_unpack(content[start : start + count * _SECTION.size]))
    for kind, offset, size, strings, first_global in sections:
        if kind == _SYMBOL_TABLE:
            names, defined, needed = sections[strings][1], set[_Symbol](), set[_Symbol]()
            table = content[offset + first_global * _SYMBOL.size : offset + size]
            for at, binding, visibility, section in _SYMBOL.iter_unpack(table):
                name = content[names + at : content.index(0, names + at)]
                (defined if section else needed).add((name, binding, visibility))
            return Symbols(frozenset(defined), frozenset(needed))
    return None
