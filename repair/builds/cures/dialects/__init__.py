"""Cures for what a newer compiler, library or standard no longer takes."""
