"""The network: an encoder, a head that picks the line, and a decoder that repairs it."""

from .beam import beam_search
from .network import Network

__all__ = ["Network", "beam_search"]
