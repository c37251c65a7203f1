"""Work that is kept between runs."""

import json
import os
from pathlib import Path
from typing import Any

from .folder import Folder

FORMAT = 1


def cache_home() -> Path:
    return Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache", "repairforge")


def recall(file: Path) -> Any:
    """None for an entry that is missing, damaged or in another format: it can be made again."""
    try:
        stored = json.loads(file.read_bytes())
        return stored["value"] if stored["format"] == FORMAT else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def remember(file: Path, value: object) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # Replies hold the user's code.
    Folder.at(file.parent).write(file.name, json.dumps({"format": FORMAT, "value": value}).encode())
