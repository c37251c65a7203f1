"""Tasks from git history, as a source of real errors."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ...compiler import error_class
from ...files import Place
from ...files.corpus import Corpus
from ...files.folder import Folder
from ...schemas import Language, RepairforgeError
from ...schemas.manifest import MANIFEST, WORK
from .likeness import RealError

TaskRow = Mapping[str, Any]
INVENTED = "synthetic"
_COLUMNS = ("origin", "project", "commit", "language", "error_path", "error_message", "fix_patch")


def separate_tasks(sources: Sequence[Place]) -> tuple[list[TaskRow], list[Place]]:
    """The tasks from history in those `sources` that are sets of tasks, and the other sources."""
    tasks: list[TaskRow] = []
    others: list[Place] = []
    for source in sources:
        if not _holds_tasks(Folder.at(source)):
            others.append(source)
        elif found := [
            row for row in task_rows(Corpus(source, "tasks")) if row["origin"] != INVENTED
        ]:
            tasks += found
        else:
            raise RepairforgeError(
                f"{source} holds only invented tasks. Make real ones with `tasks --from history`."
            )
    return tasks, others


def task_rows(corpus: Corpus) -> Iterable[TaskRow]:
    """With the columns that a comparison needs."""
    return corpus.rows(columns=_COLUMNS)


def errors_of_tasks(
    tasks: Sequence[TaskRow], class_of: Callable[[str, Language], str] = error_class
) -> tuple[list[RealError], Counter[str]]:
    """A commit's errors are one problem's. Link errors are left out, as they are of logs."""
    errors = [
        RealError(
            one["language"],
            class_of(one["error_message"], one["language"]),
            f"{one['project']}@{one['commit']}",
        )
        for one in tasks
        if one["error_path"]
    ]
    return errors, +Counter(link_error=len(tasks) - len(errors))


def _holds_tasks(folder: Folder) -> bool:
    if not (folder.exists() and folder.filesystem.isdir(folder.path())):
        return False
    if not folder.exists(MANIFEST):
        return folder.exists(f"{WORK}/run.json")  # To open it says that it is unfinished.
    stored = folder.read_json(MANIFEST)
    return isinstance(stored, dict) and stored.get("records") == "tasks"
