"""Mends a project's build: its compiles, its warnings and its link."""
