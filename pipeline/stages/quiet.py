"""Keeps Beam's warnings about services that a run does not use off the terminal."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath


@contextmanager
def without_beams_warnings() -> Iterator[None]:
    """Other loggers are left as they are, and so are Beam's errors."""
    beams = logging.getLogger("apache_beam")
    level = beams.level
    beams.setLevel(logging.ERROR)
    logging.root.addFilter(_is_wanted)  # Some of Beam's modules write to the root logger.
    try:
        yield
    finally:
        logging.root.removeFilter(_is_wanted)
        beams.setLevel(level)


def _is_wanted(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.ERROR or "apache_beam" not in PurePath(record.pathname).parts
