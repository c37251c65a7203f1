"""Cures for a symbol that is defined twice, or not at all."""
