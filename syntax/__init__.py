"""The lossless C and C++ lexer; declarations and scopes."""

from .lexer import Token, blank_comments, code_tokens, lex, spellings
from .outline import Declaration
from .source import Source

__all__ = ["Declaration", "Source", "Token", "blank_comments", "code_tokens", "lex", "spellings"]
