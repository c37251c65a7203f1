"""Breaks of a whole project's build. Nothing here runs a compiler."""
