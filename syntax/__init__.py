"""The lossless C and C++ lexer, and one reader of declarations over it."""

from .cursor import Cursor
from .lexer import Token, blank_comments, code_tokens, lex, spellings
from .source import Source

__all__ = ["Cursor", "Source", "Token", "blank_comments", "code_tokens", "lex", "spellings"]
