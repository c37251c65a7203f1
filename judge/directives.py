"""A program's directives as they are written."""

from collections.abc import Iterator

from ..syntax import Token, lex

CONDITIONALS = ("if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif")


def directives(code: str) -> Iterator[list[Token]]:
    """The tokens of each, less spaces and comments."""
    line: list[Token] = []
    for token in lex(code) if "#" in code or "%:" in code else ():
        if token.in_directive and token.kind not in ("space", "comment"):
            line.append(token)
        elif line and not token.in_directive:
            yield line
            line = []
    if line:
        yield line
