"""Reads a repository: each file's flags, the headers that it needs, and its functions."""

from .finding import find_projects
from .project import Project, SourceFile
from .single_file import unit_of_file

__all__ = ["Project", "SourceFile", "find_projects", "unit_of_file"]
