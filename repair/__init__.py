"""Repair programs, and measure repairs."""
