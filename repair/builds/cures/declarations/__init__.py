"""Cures that the project's own declarations, or those of its libraries, dictate."""
