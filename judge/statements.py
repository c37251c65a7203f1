"""The tree of a program's preprocessed tokens."""

from collections.abc import Sequence

from ..syntax import Cursor
from ..syntax.reader import Node, Reader

__all__ = ["Node", "parse_program"]


def parse_program(tokens: Sequence[str]) -> Node:
    return Reader(Cursor(tokens)).read()
