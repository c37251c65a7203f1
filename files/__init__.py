"""Disks and buckets, JSON Lines, atomic writes, locks, caches, diffs and line ends."""

import os
from collections.abc import Callable

# A path or a URL, as a user gives it.
Place = str | os.PathLike[str]
# Called with how much of the work is done, and how much there is.
Progress = Callable[[int, int], None]
# Called with a remark for the user, such as why a row was passed over.
Warn = Callable[[str], None]
