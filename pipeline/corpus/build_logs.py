"""Real errors from the logs of builds."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from ...compiler import error_class
from ...compiler.logs import first_errors_in_log
from ...files import Place
from ...files.budget import Budget
from ...files.compression import decompressed, format_suffix, naming_damage
from ...files.encoding import open_text, with_replacements
from ...files.folder import Folder
from ...schemas import Language, RepairforgeError, normalize_text
from ..sources import ReadOptions
from ..sources.files import is_hidden
from .likeness import RealError

_SUFFIXES = (".log", ".txt", ".err", ".stderr")
# In a folder, files with these endings are more often executables.
_SUFFIXES_IF_NAMED = (*_SUFFIXES, ".out", "")
_MOST_CHARACTERS = 256 << 20
# `gh run view --log` starts each line with the job and the step, and may spell ESC as `^[`.
_JOB_AND_STEP = re.compile(r"(?m)^[^\t\n]*\t[^\t\n]*\t\ufeff?(?=\d{4}-\d\d-\d\dT[\d:.]+Z)")
_SPELLED_COLOUR = re.compile(r"\^\[\[[\d;]*[mK]")
Log = tuple[Folder, str]


def separate_logs(sources: Sequence[Place]) -> tuple[list[Log], list[Place]]:
    """The logs that `sources` name or hold, and the sources that may hold programs."""
    logs: list[Log] = []
    others: list[Place] = []
    for source in sources:
        place = Folder.at(source)
        if not place.exists():
            others.append(source)
        elif place.filesystem.isdir(place.path()):
            names = [name for name, about in place.walk() if about["type"] == "file"]
            found = [one for one in names if format_suffix(one) in _SUFFIXES and not is_hidden(one)]
            logs += ((place, name) for name in found)
            if len(found) < len(names) or not names:
                others.append(source)
        elif format_suffix(place.url) in _SUFFIXES_IF_NAMED:
            logs.append(Folder.holding(source))
        else:
            others.append(source)
    return logs, others


def errors_of_logs(
    logs: Sequence[Log],
    reading: ReadOptions,
    class_of: Callable[[str, Language], str] = error_class,
) -> tuple[list[RealError], Counter[str]]:
    """A file's errors are one problem's. An error that is built again counts once."""
    found: dict[tuple[object, ...], RealError] = {}
    left_out: Counter[str] = Counter()
    for folder, name in logs:
        errors = list(first_errors_in_log(_read(folder, name, reading)))
        left_out["log_with_no_error"] += not errors
        for error in errors:
            key = (error.file, error.line, error.column, error.message)
            left_out["duplicate"] += key in found
            kind = class_of(error.message, error.language)
            found[key] = RealError(error.language, kind, error.file)
    return list(found.values())[: reading.limit], +left_out


def _read(folder: Folder, name: str, reading: ReadOptions) -> str:
    with naming_damage(name), folder.open(name) as stream:
        content = decompressed(stream, name, Budget.of(stream, name, reading.max_unpacked_bytes))
        with open_text(content, name, reading.encoding) as saved:
            text = saved.read(_MOST_CHARACTERS + 1)
    if len(text) > _MOST_CHARACTERS:
        raise RepairforgeError(f"{name} is over {_MOST_CHARACTERS >> 20} MiB. Split the log.")
    return _SPELLED_COLOUR.sub("", _JOB_AND_STEP.sub("", normalize_text(with_replacements(text))))
