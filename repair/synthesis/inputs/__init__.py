"""Readers of SPoC's tables, a translator's candidates, and tests."""
