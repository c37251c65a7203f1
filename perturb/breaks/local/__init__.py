"""What the modules share whose mistake lies in one place of the scene's own source."""

from .bodies import Bodies
from .module import LocalModule, RowModule, Slip, interleaved
from .types import WrittenType

__all__ = ["Bodies", "LocalModule", "RowModule", "Slip", "WrittenType", "interleaved"]
