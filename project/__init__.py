"""A project: its files, commands and headers, and what in it is private."""
