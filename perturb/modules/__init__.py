"""The built-in modules, one to a file."""

from ..module import Module
from .id_type import IdType
from .id_typo import IdTypo
from .keyword import Keyword
from .syntax import Syntax

BUILT_IN: tuple[type[Module], ...] = (Syntax, IdType, IdTypo, Keyword)
