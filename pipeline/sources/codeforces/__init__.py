"""Accepted C and C++ submissions, from the Codeforces site."""

from .client import Site
from .journal import scrape_codeforces
from .submissions import Query

__all__ = ["Query", "Site", "scrape_codeforces"]
