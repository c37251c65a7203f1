"""A program with its tokens and its outline."""

from functools import cached_property

from ..schemas import Language
from .c_outline import parse_outline
from .lexer import Token, code_tokens
from .outline import Declaration, Outline
from .token_outline import guess_outline
from .words import C_KEYWORDS, CPP_KEYWORDS
from .written_types import type_macros


class Source:
    """`tokens` is the code proper; `directives` holds the preprocessor's lines."""

    def __init__(self, code: str, language: Language) -> None:
        self.code, self.language = code, language
        self.keywords = C_KEYWORDS if language == "c" else CPP_KEYWORDS
        everything = code_tokens(code)
        self.tokens: list[Token] = [token for token in everything if not token.in_directive]
        self.directives: list[Token] = [token for token in everything if token.in_directive]

    @cached_property
    def outline(self) -> Outline:
        macros = type_macros(self.directives)
        parsed = parse_outline(self.tokens, macros) if self.language == "c" else None
        return parsed or guess_outline(self.tokens, macros)

    @cached_property
    def uses(self) -> dict[int, Declaration]:
        """Each token that uses a name that the program declares, with the declaration it means."""
        by_name: dict[str, list[Declaration]] = {}
        for declaration in self.outline.declarations:
            by_name.setdefault(declaration.name, []).append(declaration)
        declared_at = {declaration.index for declaration in self.outline.declarations}
        uses = {}
        for index, token in enumerate(self.tokens):
            if token.text in by_name and index not in declared_at:
                is_member = self.text(index - 1) in (".", "->")
                for one in by_name[token.text]:
                    if is_member == (one.role == "member") and one.index < index <= one.scope_end:
                        uses[index] = one
        return uses

    def text(self, index: int) -> str:
        """The token at `index`, or "" beyond either end."""
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def written(self, span: range) -> str:
        """The tokens in `span` as the author spaced them."""
        return self.code[self.tokens[span.start].start : self.tokens[span.stop - 1].end]

    def where(self, *texts: str) -> list[int]:
        """The indexes of the tokens that are one of `texts`."""
        return [index for index, token in enumerate(self.tokens) if token.text in texts]
