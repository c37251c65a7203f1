from ..files.cache import Cache

__all__ = ["Cache"]
