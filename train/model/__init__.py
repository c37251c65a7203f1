"""The network: an encoder, a head that picks the line, and a decoder that repairs it."""

from .network import Network

__all__ = ["Network"]
