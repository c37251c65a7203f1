"""`repairforge checkout` as a function."""

import os
from pathlib import Path

from ...files import Place
from ...files.atomic import open_new
from ...project.checkout import checkout_files
from ...project.stored_tasks import StoredTasks, broken_files
from ...schemas import RepairforgeError
from ...schemas.tasks import Task

# Every file gets this time, so that none stands out as the broken one.
_TIME = 1_000_000_000


def checkout_task(place: Place, task_id: str, out: Place) -> Task:
    """Write the task's broken project into the folder `out`, which must be new or empty."""
    stored, folder = StoredTasks(place), Path(out)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RepairforgeError(f"{out} is not an empty folder. Name another --out.")
    task = stored.task(task_id)
    codebase = stored.codebase(task.project)
    files = checkout_files(codebase, broken_files(codebase, task.fix_patch), task.first_source)
    write_checkout(files, folder)
    return task


def write_checkout(files: dict[str, str], folder: Path) -> None:
    for name in sorted(files):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open_new(path) as stream:
            stream.write(files[name].encode())
        os.utime(path, (_TIME, _TIME))
