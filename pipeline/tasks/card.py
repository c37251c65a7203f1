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
    split_note,
    table,
)
from .settings import TaskSettings


def render_task_card(manifest: Manifest, task: Task) -> str:
    columns = [(code(name), meaning) for name, (_, meaning) in TASK_COLUMNS.items()]
    command = shlex.join(remake_command(manifest, TaskSettings().describe()))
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

The breaks are synthetic. The compiler confirmed that each fails as its log says, and that the
project builds with the fix. Made with repairforge {manifest.repairforge} and
{", ".join(map(code, manifest.compilers))}. In a folder that holds the projects, this remakes it:

{block(command, "sh")}

{counts_table(manifest)}

## Projects and licences

`context/PROJECT.tar.gz` holds the files that each project's build reads, with its licence and
notices. They remain their authors' work. {split_note(manifest) or "No project is in two splits."}

{projects_table(manifest)}
"""
    return printable(card)
