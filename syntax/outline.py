"""What a program declares, and where: its functions, classes, variables and aliases."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from .declarations import Declaration, Tag
from .declarators import Declarator, Place, last_name
from .macros import Macro
from .reader import Node, Reader
from .sorts import sort_of
from .symbols import Alias, Enumerator, Function, Lambda, Parameter, Record, Role, Symbol, Variable
from .words import (
    ACCESS_LABELS,
    BASIC_TYPES,
    C_LIBRARY_TYPES,
    CPP_LIBRARY_TYPES,
    CPP_TEMPLATES,
    TAGS,
)

_BEFORE_LAMBDA = ("=", "(", ",", "return", "{", ";", "}")
_LONGEST_LAMBDA_HEAD = 40
_S = TypeVar("_S", bound=Symbol)


class _Context(NamedTuple):
    """Where a declaration stands."""

    place: Place
    scope_end: int
    owner: str = ""
    access: str = ""
    namespace: str = ""


class Outline:
    """Each list is in the program's order. Fields and methods have an `owner` and an `access`."""

    def __init__(self, reader: Reader, macros: Iterable[Macro] = ()) -> None:
        self._reader, self._cursor, self._text = reader, reader.cursor, reader.cursor.text
        self._meanings: dict[str, Sequence[str]] = {
            one.name: [token.text for token in one.body] for one in macros if not one.parameters
        }
        self._found: dict[int, Symbol] = {}
        self._read_blocks: set[int] = set()
        self.tree = reader.read()
        file = _Context("global", self.tree.end - 1)
        self._visit(self.tree, file)
        self.lambdas = list(self._lambdas()) if self._cursor.language == "cpp" else []
        for one in self.lambdas:
            self._add_parameters(one.parameters, file._replace(scope_end=one.body[-1]))
            if one.body.start not in self._read_blocks:  # The tree has none in a condition.
                self._visit(reader.block(one.body.start), file)
        self.symbols = sorted(self._found.values(), key=attrgetter("index"))
        self.functions, self.variables = self._all(Function), self._all(Variable)
        self.enumerators, self.aliases = self._all(Enumerator), self._all(Alias)
        tagged = self._all(Record)
        self.enums = [one for one in tagged if self._text(one.keyword) == "enum"]
        self.records = [one for one in tagged if self._text(one.keyword) != "enum"]

    def members_of(self, record: Record) -> list[Symbol]:
        """The fields, methods and types that stand directly in a class."""
        inside = (one for one in self.symbols if one.index in record.body)
        return [one for one in inside if one.is_in_class and one.owner == record.name]

    @cached_property
    def types(self) -> list[range]:
        """Every written type, in declarations and in expressions such as casts."""
        cursor, text = self._cursor, self._text
        declared = {one.type.start: one.type for one in self.variables}
        declared |= {one.result.start: one.result for one in self.functions}
        known = BASIC_TYPES | TAGS | C_LIBRARY_TYPES | CPP_LIBRARY_TYPES
        known |= {one.name for one in self.symbols if one.role == "type"}
        known |= {name for name, words in self._meanings.items() if words and words[0] in known}
        found, at = [], 0
        while at < len(cursor.texts):
            word = at + 2 if text(at) == "std" and text(at + 1) == "::" else at
            is_known = text(word) in known or (
                text(word) in CPP_TEMPLATES and text(word + 1) == "<"
            )
            is_type = is_known and at not in self._found and text(at - 1) not in (".", "->")
            span = declared.get(at) or range(at, cursor.type_end(at) if is_type else at)
            if span and span[-1] not in self._found and text(span[-1]) != "}":
                found.append(span)
                at = span.stop
            else:
                at += 1
        return found

    def _all(self, kind: type[_S]) -> list[_S]:
        return [one for one in self.symbols if isinstance(one, kind)]

    def _visit(self, node: Node, context: _Context) -> None:
        if node.form == "scope":
            at = node.start
            for child in node.children:
                if child.start > at and self._text(child.start - 2) in ACCESS_LABELS:
                    context = context._replace(access=self._text(child.start - 2))
                self._visit(child, context)
                at = child.end
            return
        if node.form == "block":
            self._read_blocks.add(node.start)
            context = _Context("local", node.end - 1, namespace=context.namespace)
        elif node.form == "control":
            self._add_conditions(node, context)
            context = context._replace(scope_end=node.end - 1)
        elif node.is_namespace:
            head = self._cursor.outermost(range(node.start, node.children[0].start))
            names = [context.namespace, *map(self._text, filter(self._cursor.is_name, head))]
            context = context._replace(namespace="::".join(filter(None, names)))
        elif node.declaration:
            context = self._add_declaration(node, node.declaration, context)
        elif self._text(node.start) in ("using", "template"):
            self._add_using(node, context)
        for child in node.children:
            self._visit(child, context)

    def _add(self, kind: type[_S], role: Role, index: int, context: _Context, /, **more: Any) -> _S:
        fields: dict[str, Any] = {"name": self._text(index), **context._asdict(), **more}
        if kind is not Variable:
            del fields["place"]
        self._found[index] = symbol = kind(role=role, index=index, **fields)
        return symbol

    def _add_declaration(self, node: Node, found: Declaration, context: _Context) -> _Context:
        """Gives the context of the members, if it defines a class."""
        is_typedef = "typedef" in map(self._text, found.specifiers)
        for one in found.declarators:
            if one.name is None:
                continue
            if is_typedef:
                is_first = one is found.declarators[0]
                stop = self._cursor.marks_end(found.type.stop) if is_first else found.type.stop
                self._add_alias(one.name, range(found.type.start, stop), node, context)
            elif one.parameters:
                if not self._is_macro_call(node, found.type, one.name, context):
                    self._add_function(node, found, one, context)
            else:
                self._add_variable(found, one, context)
        if found.tag and found.tag.body:
            typedef_name = found.declarators[0].name if is_typedef and found.declarators else None
            return self._add_record(found, found.tag, typedef_name, context)
        return context

    def _add_record(
        self, found: Declaration, tag: Tag, typedef_name: int | None, context: _Context
    ) -> _Context:
        named_at = typedef_name if tag.name is None else tag.name
        record = self._add(
            Record,
            "type",
            tag.keyword if tag.name is None else tag.name,
            context,
            name="" if named_at is None else self._text(named_at),
            keyword=tag.keyword,
            template=found.template,
            bases=tag.bases,
            body=tag.body,
        )
        for span in self._cursor.items(tag.body.start) if self._text(tag.keyword) == "enum" else ():
            if self._cursor.is_name(span.start):
                self._add(Enumerator, "enumerator", span.start, context, enum=record, span=span)
        access = "private" if self._text(tag.keyword) == "class" else "public"
        # The fields of an anonymous union belong to the class that holds it.
        owner = record.name or ("" if found.declarators else context.owner)
        return context._replace(place="member", owner=owner, access=access)

    def _is_macro_call(self, node: Node, result: range, name: int, context: _Context) -> bool:
        """`DECLARE_FIELDS(x);` has the shape of a prototype with no type."""
        is_macro = self._cursor.looks_like_macro
        could_be = node.form != "function" and self._text(name) != context.owner
        return could_be and is_macro(name) and (not result or is_macro(result.start))

    def _add_alias(self, name: int, meaning: range, node: Node, context: _Context) -> None:
        statement = range(node.start, node.end)
        self._add(Alias, "type", name, context, meaning=meaning, statement=statement)
        if self._text(meaning.stop - 1) != "}":
            self._meanings[self._text(name)] = self._cursor.texts[meaning.start : meaning.stop]

    def _add_using(self, node: Node, context: _Context) -> None:
        at = node.start
        if self._text(at) == "template":
            at = self._cursor.angles_end(at + 1, surely=True)
        if self._text(at) == "using" and self._text(at + 2) == "=" and self._cursor.is_name(at + 1):
            self._add_alias(at + 1, range(at + 3, max(at + 3, node.end - 1)), node, context)

    def _qualified(self, declarator: Declarator, context: _Context) -> _Context:
        if len(declarator.qualifier) < 2:
            return context
        return context._replace(owner=self._text(last_name(self._cursor, declarator.qualifier)))

    def _add_variable(self, found: Declaration, one: Declarator, context: _Context) -> None:
        if one.name is None:
            return
        before = self._cursor.texts[found.specifiers.start : found.declarators[0].span.start]
        self._add(
            Variable,
            "variable",
            one.name,
            self._qualified(one, context),
            specifiers=found.specifiers,
            type=found.type,
            span=one.span,
            value=one.value,
            sort=sort_of(self._cursor, found.type, one, self._meanings),
            is_const="const" in before or "constexpr" in before,
            is_alone=len(found.declarators) == 1,
        )

    def _add_function(
        self, node: Node, found: Declaration, one: Declarator, context: _Context
    ) -> None:
        assert one.name is not None
        first = node.children[0] if node.form == "function" else None
        body = range(first.start, first.end) if first else range(one.span.stop, one.span.stop)
        inner = _Context("parameter", (body or one.parameters)[-1], namespace=context.namespace)
        context = self._qualified(one, context)
        # What seems to be a constructor's type is a macro.
        has_result = self._text(one.name) != context.owner or self._cursor.language == "c"
        result = found.type if has_result else range(one.span.start, one.span.start)
        self._add(
            Function,
            "function",
            one.name,
            context,
            head=range(node.start, body.start),
            template=found.template,
            specifiers=range(found.specifiers.start, result.start),
            result=result,
            parameters=one.parameters,
            parameter_list=self._add_parameters(one.parameters, inner),
            suffix=range(one.parameters.stop, one.span.stop),
            body=body,
        )
        is_old_style = body and self._text(body.start - 1) == ";"
        for at in range(one.parameters.stop, body.start) if is_old_style else ():
            if at == one.parameters.stop or self._text(at - 1) == ";":
                self._add_variables(self._reader.declaration(at, "local"), inner)

    def _add_variables(self, found: Declaration | None, context: _Context) -> None:
        for one in found.declarators if found else ():
            if found and not one.parameters:
                self._add_variable(found, one, context)

    def _add_parameters(self, brackets: range, context: _Context) -> tuple[Parameter, ...]:
        listed = []
        for span in self._cursor.items(brackets.start) if brackets else ():
            found = self._reader.declaration(span.start, "parameter")
            self._add_variables(found, context._replace(place="parameter"))
            nothing = range(span.stop, span.stop)
            if found and found.declarators:
                one = found.declarators[0]
                listed.append(Parameter(span, found.type, one.name, one.value or nothing))
            else:
                listed.append(Parameter(span, span, None, nothing))
        is_void = len(listed) == 1 and self._cursor.texts[
            brackets.start + 1 : brackets.stop - 1
        ] == ["void"]
        return () if is_void else tuple(listed)

    def _add_conditions(self, node: Node, context: _Context) -> None:
        """The variables of `for (int i = 0;`, `if (auto p = f())` and `catch (E &e)`."""
        text, start = self._text, node.start
        opening = start + 1 + (text(start + 1) == "constexpr")
        if text(start) in ("for", "if", "while", "switch") and text(opening) == "(":
            found = self._reader.declaration(opening + 1, "local")
            if found and found.declarators:
                has_value = (
                    found.declarators[0].value and text(found.declarators[0].value.start) != "("
                )
                if text(start) == "for" or has_value or text(found.stop) == ";":
                    self._add_variables(found, context._replace(scope_end=node.end - 1))
        for handler in node.children[1:] if text(start) == "try" else ():
            if (opening := self._cursor.partners.get(handler.start - 1, -1)) > start:
                inner = context._replace(scope_end=handler.end - 1)
                self._add_parameters(range(opening, handler.start), inner)

    def _lambdas(self) -> Iterator[Lambda]:
        cursor, text = self._cursor, self._text
        for at, word in enumerate(cursor.texts):
            if word != "[" or text(at - 1) not in _BEFORE_LAMBDA or text(at + 1) == "[":
                continue
            opening = cursor.angles_end(captures_end := cursor.skip(at), surely=True)
            parameters = range(opening, cursor.bracket_end(opening, "("))
            rest = range(parameters.stop, parameters.stop + _LONGEST_LAMBDA_HEAD)
            brace = next((one for one in rest if text(one) in ("{", ";")), -1)
            if text(opening) in ("(", "{") and text(brace) == "{":
                yield Lambda(range(at, captures_end), parameters, cursor.bracketed(brace))
