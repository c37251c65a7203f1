"""Cures for a value whose type does not fit its place."""
