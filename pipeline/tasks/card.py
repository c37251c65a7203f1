"""The dataset card of a set of tasks."""

import shlex

from ...schemas import printable
from ...schemas.manifest import Manifest
from ...schemas.tasks import TASK_COLUMNS, Task
from ..build.card import (
    block,
    code,
    counts_table,
    front_matter,
    projects_table,
    remake_command,
    table,
)
from .settings import TaskSettings

_FROM_HISTORY = (
    "A `real` break was committed, and its fix is the least part of the commit that mended it. "
    "A `replayed` one leaves some users behind in a commit that changes a header. "
    "A commit may be from a pull request that was never merged."
)
_MADE_BY = {
    "mutations": "The breaks are synthetic.",
    "history": f"The breaks are from git history. {_FROM_HISTORY}",
    "both": f"Some breaks are `synthetic`, and the others are from git history. {_FROM_HISTORY}",
}


def task_split_note(manifest: Manifest) -> str | None:
    """What to say if a project's tasks may be in more than one split."""
    ways = {one.get("split_by") for one in manifest.inputs.get("projects", ())} - {"project"}
    note = "There are too few projects to keep them apart, so the splits are by {}."
    return note.format(ways.pop()) if ways else None


def render_task_card(manifest: Manifest, task: Task) -> str:
    columns = [(code(name), meaning) for name, (_, meaning) in TASK_COLUMNS.items()]
    command = shlex.join(remake_command(manifest, TaskSettings().describe()))
    splits = task_split_note(manifest) or "No project is in two splits."
    card = f"""{front_matter(manifest, "Broken builds with their fixes")}
# Broken builds with their fixes

{manifest.rows:,} tasks. Each is a whole C or C++ project whose build fails, the build's log, and
the patch that mends it. `repairforge checkout DIR TASK_ID --out FOLDER` writes one out, and `make`
then shows the error.

## A task

In {code(task.project)}, the build prints:

{block(task.build_log, "text")}

The fix is:

{block(task.fix_patch, "diff")}

{table(("Column", "Meaning"), columns)}

## How it was made

{_MADE_BY[manifest.settings["from"]]}
The compiler confirmed that each fails as its log says, and that the
project builds with the fix. Made with repairforge {manifest.repairforge} and
{", ".join(map(code, manifest.compilers))}. In a folder that holds the projects, this remakes it:

{block(command, "sh")}

{counts_table(manifest)}

## Projects and licences

`context/PROJECT.tar.gz` holds the files that each project's build reads, with its licence and
notices. They remain their authors' work. {splits}

{projects_table(manifest)}
"""
    return printable(card)
