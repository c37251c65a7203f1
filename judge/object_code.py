"""Assembly as a graph of functions and data, so that their order and numbering do not count."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

_LABEL = re.compile(r'([^\s:"#]+):(?:\s*(?:#|//).*)?')
_SYMBOL = re.compile(r"(?<![\w.%@])[A-Za-z_.\x80-\xff][\w.$\x80-\xff]*")
_REMARK = re.compile(r"\s+(?:# |//).*")
_INLINE_ASSEMBLY = re.compile(r"^\s*(?:#|//)APP$(.*?)^\s*(?:#|//)NO_APP$", re.MULTILINE | re.DOTALL)
# From gcc 13 on, this is all that an unused <iostream> leaves.
_IOSTREAM_MARK = re.compile(r"(?:(?:#|//)APP\n)?\t\.globl _ZSt21ios_base_library_initv\n")
# What the compiler numbers, or names after whatever comes first in the file.
_MADE_UP = re.compile(r"^(?:\.L|_GLOBAL__|GCC_except|DW\.).*|[._]\d+$")
_LINE_NOTE = re.compile(r"^#.*\n", re.MULTILINE)
_TEXTS = (".string", ".ascii", ".asciz", ".base64")
_WITHOUT_EFFECT = re.compile(
    r"#|//|\.(file|ident|arch|loc|size|type|local|hidden|(p2|b)?align|addrsig\w*"
    r"|cfi_(?!lsda|personality)\w+)$"
)
_ARM64 = re.compile(r"^\t(?:\.arch arm|(?:adrp|bl?)\t|[a-z]+\t[xwds]\d+, [xwds#\[])", re.MULTILINE)
_ARM64_TAKES_ADDRESS = re.compile(r"bl?|b\.?[a-z]{2}(?<!bic|bfi|blr|bsl|bit|bif)|[ct]bn?z|adrp?")
_ARM64_WORD = re.compile(r"(?<![\w.$\x80-\xff])(?:(:\w+:[^\s,\]]+)|[A-Za-z_][\w.]*)")
_ENTRY_SECTIONS = (".init_array", ".ctors", ".fini_array", ".dtors", ".preinit_array")


@dataclass(eq=False)
class _Part:
    """A function or an object. A label's line is ("", its name)."""

    name: str
    section: str
    lines: list[tuple[str, str]] = field(default_factory=list)
    symbols: set[str] = field(default_factory=set)

    @property
    def kind(self) -> str:
        """Its section, less the part of that name which comes from its own."""
        return "".join(re.findall(r"^\.\w+(?:\.\d+)?", self.section)) or self.section


class ObjectCode:
    """What `-S` wrote, in the GNU assembler's syntax."""

    def __init__(self, assembly: bytes) -> None:
        self.assembly, self._text = assembly, _IOSTREAM_MARK.sub("", assembly.decode("latin-1"))
        self._parts: list[_Part] = []
        self._homes: dict[str, _Part] = {}
        self.exported: set[str] = set()
        self._weak: set[str] = set()
        self._read()

    @cached_property
    def digest(self) -> bytes:
        """Equal for two programs only if they differ in no more than order and made-up names."""
        numbers: dict[_Part, int] = {}
        queue: list[_Part] = []
        used = {symbol for part in self._parts for symbol in part.symbols}
        places = {
            label: place
            for part in self._parts
            for place, label in enumerate(
                text for word, text in part.lines if not word and text in used and text != part.name
            )
        }

        def spell(symbol: str) -> str:
            if (home := self._homes.get(symbol)) is None:
                return symbol
            if home not in numbers:
                numbers[home] = len(queue)
                queue.append(home)
            is_public = symbol in self.exported or symbol in self._weak
            name = symbol if is_public else f"private {_MADE_UP.sub('', symbol)}"
            return f"<{numbers[home]} {places.get(symbol)} {name}>"

        written = [_LINE_NOTE.sub("", one) for one in _INLINE_ASSEMBLY.findall(self._text)]
        written = sorted(filter(str.strip, written))
        done = 0
        for root in self._roots(used):
            written.append(spell(root.name))
            while done < len(queue):
                part, done = queue[done], done + 1
                written.append(part.kind)
                for word, text in part.lines:
                    if word in _TEXTS:
                        written.append(f"{word} {text}")
                    elif word or text in places:
                        written.append(f"{word} {_SYMBOL.sub(lambda m: spell(m[0]), text)}")
        return hashlib.sha256("\n".join(written).encode()).digest()

    @property
    def defined(self) -> Iterable[str]:
        return self._homes.keys()

    @property
    def optional(self) -> set[str]:
        """The symbols that it names but can link without."""
        return self._weak - self._homes.keys()

    @property
    def has_inline_assembly(self) -> bool:
        return bool(_INLINE_ASSEMBLY.search(self._text))

    def undefined(self, *, from_main: bool = False) -> set[str]:
        """The symbols that it needs. With `from_main`, only those that a run can come to."""
        parts = set(self._parts)
        if from_main and "main" in self._homes:
            waiting = [part for part in parts if part.section.startswith(_ENTRY_SECTIONS)]
            waiting.append(self._homes["main"])
            parts = set(waiting)
            while waiting:
                reached = {self._homes[one] for one in waiting.pop().symbols & self._homes.keys()}
                waiting += reached - parts
                parts |= reached
        return {symbol for part in parts for symbol in part.symbols} - self._homes.keys()

    def _roots(self, used: set[str]) -> Iterator[_Part]:
        """What other files can name, then what nothing names, such as a list of constructors."""
        parts = sorted((part for part in self._parts if part.lines), key=lambda part: part.name)
        yield from (part for part in parts if part.name in self.exported or part.name in self._weak)
        yield from (part for part in parts if part.name not in used and part.name[:2] != ".L")
        yield from (part for part in parts if part.kind == ".text" and part.name[:2] != ".L")

    def _read(self) -> None:
        section, current = ".text", dict[str, _Part]()
        is_arm64 = bool(_ARM64.search(self._text))
        for line in self._text.split("\n"):
            if label := _LABEL.fullmatch(line):
                name, part = label[1], current.get(section)
                is_inner = part and (
                    name.startswith(".L") if section.startswith(".text") else name in part.symbols
                )
                if part is None or not is_inner or (name == part.name):
                    part = current[section] = self._new_part(name, section)
                self._homes[name] = part
                part.lines.append(("", name))
                continue
            word, text = (*line.split(None, 1), "", "")[:2]
            if not word or _WITHOUT_EFFECT.match(word):
                continue
            if word not in _TEXTS:
                text = _REMARK.sub("", text)
            if is_arm64 and not word.startswith("."):
                text = _with_marked_registers(word, text)
            if word in (".text", ".data", ".bss"):
                section = word
            elif word == ".section":
                section = text.partition(",")[0].strip('"') + " comdat" * ("comdat" in text)
                section = next((one for one in current if one.split()[0] == section), section)
            elif word in (".globl", ".global", ".weak"):
                (self._weak if word == ".weak" else self.exported).add(text)
            elif word in (".comm", ".set"):
                name, _, text = text.partition(",")
                alias = word == ".set" and name in self._weak
                _add(self._new_part(name, word + " comdat" * alias), word, text)
            else:
                if section not in current:
                    current[section] = self._new_part(section, section)
                _add(current[section], word, text)

    def _new_part(self, name: str, section: str) -> _Part:
        self._parts.append(part := _Part(name, section))
        self._homes[name] = part
        return part


def _with_marked_registers(instruction: str, operands: str) -> str:
    """arm64 writes a register as it writes a symbol, so give each the `%` that it has on x86.

    A symbol is the last operand of a branch or an `adrp`, or follows a relocation such as `:lo12:`.
    """
    address = ""
    if _ARM64_TAKES_ADDRESS.fullmatch(instruction):
        operands, _, address = operands.rpartition(" ")
    marked = _ARM64_WORD.sub(lambda word: word[1] or f"%{word[0]}", operands)
    return re.sub(r":(\w+):", r"%\1 ", f"{marked} {address}")


def _add(part: _Part, word: str, text: str) -> None:
    part.lines.append((word, text))
    if word not in _TEXTS:
        part.symbols.update(_SYMBOL.findall(text))
