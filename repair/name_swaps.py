"""Whether there is a reason to put one name in place of another.

Any name of the right type makes `a + rate` compile, so compiling proves nothing. The old name must
be a slip of the new one, or the rest of the program must point to the new one.
"""

import re
from collections import Counter
from functools import cached_property

from rapidfuzz.distance import OSA

from ..judge.careful.needed import changes_between
from ..schemas import Language
from ..syntax import Source, code_tokens
from ..syntax.symbols import Function, Variable
from ..syntax.words import BASIC_TYPES, CPP_KEYWORDS
from .slips import is_slip

_KEYWORDS = CPP_KEYWORDS | BASIC_TYPES
_VALUE_KEYWORDS = ("true", "false", "nullptr", "this")
_STATEMENT_ENDS = (";", "{", "}", "")
_SHORTEST_NEAR_MISS = 3


def unfounded_swap(old: str, new: str, language: Language) -> tuple[str, str] | None:
    """A name that the change from `old` to `new` replaces for no reason, and what replaces it."""
    if re.sub(r"\W|_", "", old) == re.sub(r"\W|_", "", new):
        return None  # Only marks and spaces moved.
    before, after = _operands(old), _operands(new)
    lost = sorted(name for name in before - after if name.isidentifier() and name not in _KEYWORDS)
    gained = list(after - before)
    if not (lost and gained):
        return None
    source = Source(old, language)
    changed = [token for change in changes_between(old, new) for token in change.lost]
    for name in lost:
        places = [source.index_at(token.start) for token in changed if token.text == name]
        swaps = (_Swap(source, name, other, at) for other in gained for at in places)
        if not any(swap.has_reason for swap in swaps):
            return name, gained[0]
    return None


def _operands(code: str) -> Counter[str]:
    return Counter(token.text for token in code_tokens(code) if token.kind in ("word", "number"))


class _Swap:
    """`other` replaces `name`, which is the token at `at`."""

    def __init__(self, source: Source, name: str, other: str, at: int) -> None:
        self._source, self._name, self._other, self._at = source, name, other, at

    @property
    def has_reason(self) -> bool:
        name, other = self._name, self._other
        if other in _KEYWORDS and other not in _VALUE_KEYWORDS:
            return OSA.distance(name.lower(), other) <= max(1, len(other) // 3)
        if is_slip(name, other):
            return True
        if self._source.text(self._at) != name or self._is_member(self._at):
            return False  # The uses of a member, or of a name in a macro, are out of sight.
        if self._is_used_alike() or self._completes_loop() or self._sets_what_is_unset():
            return True
        if self._has_parallel() or (self._are_variants() and self._is_only_declared()):
            return True
        if other in map(self._source.text, self._statement(self._at)):
            return False
        return (
            self._reads_what_is_unread() or self._is_same_argument() or self._indexes_by_counter()
        )

    def _are_variants(self) -> bool:
        """One word, whole and cut short or numbered: `rev` and `reverse`, `term` and `term1`."""
        short, long = sorted((self._name, self._other), key=len)
        return long.startswith(short) and bool(re.fullmatch(r"[a-z]*\d*", long[len(short) :]))

    def _is_used_alike(self) -> bool:
        """`a[i]` for `arr[i]`, `check(` for `check1(`, or `sty[i]` for `str[i]`."""
        name, other, source = self._name, self._other, self._source
        is_near = len(name) == len(other) >= _SHORTEST_NEAR_MISS and OSA.distance(name, other) == 1
        if self._are_variants() and len(name) < len(other):
            openers = ["[", "("]
        else:
            openers = ["["] if is_near and name.isalpha() else []
        own = {one.name for one in (*source.outline.variables, *source.outline.functions)}
        following = {source.text(at + 1) for at in source.where(other) if not self._is_member(at)}
        return other in own and source.text(self._at + 1) in following.intersection(openers)

    def _has_parallel(self) -> bool:
        """`str[i]` where the function's other statements have `text[i]`.

        The old name must be one letter, or be another function's: `weights[i]` may be new work.
        """
        source, function = self._source, self._function
        is_borrowed = any(one.name == self._name for one in source.outline.variables)
        if not (function and source.text(self._at + 1) == "["):
            return False

        def subscript(at: int) -> list[str]:
            return [source.text(one) for one in source.cursor.bracketed(at + 1)]

        alike = [
            at
            for at in source.where(self._other)
            if at in function.body and subscript(at) == subscript(self._at)
        ]
        is_elsewhere = bool(alike) and not any(at in self._statement(self._at) for at in alike)
        return is_elsewhere and (is_borrowed or len(self._name) == 1)

    def _is_only_declared(self) -> bool:
        """The slip is in a declaration, and every use has the other spelling."""
        is_declaration = any(one.index == self._at for one in self._source.outline.variables)
        function = self._function
        others = [at for at in self._source.where(self._name) if at != self._at]
        return is_declaration and not any(not function or at in function.body for at in others)

    def _completes_loop(self) -> bool:
        """`for (i = 0; i < n; c++)`, whose other two clauses have the counter."""
        source = self._source
        for header in (source.cursor.bracketed(at + 1) for at in source.where("for")):
            if self._at in header:
                clauses = " ".join(map(source.text, header)).split(";")
                having = [self._other in one.split() for one in clauses]
                own = sum(source.text(at) == ";" for at in range(header.start, self._at))
                return len(having) == 3 and having == [index != own for index in range(3)]
        return False

    def _indexes_by_counter(self) -> bool:
        """`for (p = 0; p < n; p++) s[i] = 0;`, where the loop makes no other use of `p`."""
        source, cursor = self._source, self._source.cursor
        if source.text(self._at - 1) != "[":
            return False
        for keyword in source.where("for", "while"):
            header = cursor.bracketed(keyword + 1)
            body = range(header.stop, cursor.statement_end(header.stop))
            if self._at in body and self._other in map(source.text, header):
                uses = [at for at in source.where(self._other) if at in header or at in body]
                steps = [at for at in uses if source.text(at + 1) in ("++", "--")]
                if steps and all(at in header or at in steps for at in uses):
                    return True
        return False

    def _sets_what_is_unset(self) -> bool:
        """`int m; scanf("%d", &n); use(m);`, where `m` would be read before it has a value."""
        local = self._local
        if local is None or local.value or not self._is_written(self._at):
            return False
        uses = self._uses(local)
        if not uses:
            return self._are_variants()
        return uses[0] > self._at and not self._is_written(uses[0])

    def _reads_what_is_unread(self) -> bool:
        """A local variable's value is read from the input or worked out, and then thrown away."""
        local, source = self._local, self._source
        if local is None or self._is_written(self._at):
            return False
        writes = [self._statement(at) for at in self._uses(local) if self._is_written(at)]
        is_computed = bool(writes) or any(map(source.cursor.is_name, local.value))
        is_read = any(not any(at in one for one in writes) for at in self._uses(local))
        return not is_read and (is_computed or (bool(local.value) and self._are_variants()))

    def _is_same_argument(self) -> bool:
        """One of the names is a parameter, and some call passes the other for it."""
        source, cursor, pair = self._source, self._source.cursor, {self._name, self._other}
        for function in source.outline.functions:
            names = [source.text(one.index or -1) for one in function.parameter_list]
            for call in source.where(function.name) if pair.intersection(names) else ():
                given = (source.written(one) for one in cursor.items(call + 1))
                if any({*two} == pair for two in zip(names, given, strict=False)):
                    return True
        return False

    @cached_property
    def _function(self) -> Function | None:
        functions = (one for one in self._source.outline.functions if one.body)
        return next(
            (one for one in functions if self._at in one.body or self._at in one.head), None
        )

    @cached_property
    def _local(self) -> Variable | None:
        """The local variable that `other` would mean here."""
        found = [
            one
            for one in self._source.outline.variables
            if one.name == self._other and one.place == "local"
            if one.index < self._at <= one.scope_end
        ]
        return found[-1] if found else None

    def _uses(self, variable: Variable) -> list[int]:
        places = self._source.where(variable.name)
        return [at for at in places if variable.index < at <= variable.scope_end]

    def _is_member(self, at: int) -> bool:
        return self._source.text(at - 1) in (".", "->", "::")

    def _is_written(self, at: int) -> bool:
        text = self._source.text
        is_input = text(at - 1) == ">>" or (text(at - 1) == "&" and text(at - 2) == ",")
        return is_input or text(at + 1) in ("=", "+=", "-=", "*=")

    def _statement(self, at: int) -> range:
        """The tokens between the nearest semicolons or braces, less the head of a loop."""
        source, start, stop = self._source, at, at
        while source.text(start - 1) not in _STATEMENT_ENDS and not self._ends_head(start - 1):
            start -= 1
        while source.text(stop) not in _STATEMENT_ENDS:
            stop += 1
        return range(start, stop)

    def _ends_head(self, at: int) -> bool:
        opener = self._source.cursor.partners.get(at, at)
        return opener < at and self._source.text(opener - 1) in ("for", "while")
