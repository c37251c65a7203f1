"""Accepted C and C++ submissions, from the Codeforces site."""

from .client import BlockedError, Site
from .journal import scrape_codeforces
from .submissions import Query

__all__ = ["BlockedError", "Query", "Site", "scrape_codeforces"]
