"""`repairforge checkout` as a function."""

import os
import shutil
from pathlib import Path

from ...files import Place
from ...files.atomic import open_new
from ...project.checkout import checkout_files
from ...project.git import Repository
from ...project.stored_tasks import StoredTasks, broken_files
from ...schemas import RepairforgeError
from ...schemas.tasks import Task

# Every file gets this time, so that none stands out as the broken one.
FILE_TIME = 1_000_000_000


def checkout_task(place: Place, task_id: str, out: Place) -> Task:
    """Write the task's broken project into the folder `out`, which must be new or empty."""
    stored, folder = StoredTasks(place), Path(out)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RepairforgeError(f"{out} is not an empty folder. Name another --out.")
    task = stored.task(task_id)
    codebase = stored.codebase_of(task)
    files = checkout_files(codebase, broken_files(codebase, task.fix_patch), task.first_source)
    try:
        write_checkout(files, folder)
    except BaseException:  # Half a project would fail in another way than the task.
        for path in (folder / one for one in {name.partition("/")[0] for name in files}):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        raise
    # Below another repository's top, `git apply` would skip every file and still succeed.
    top = folder.resolve()
    if any((one / ".git").exists() for one in top.parents):
        Repository(top, top / ".git").run("init", "--quiet", "--template=")
    return task


def write_checkout(files: dict[str, str], folder: Path) -> None:
    for name in sorted(files):
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open_new(path) as stream:
            stream.write(files[name].encode())
        os.utime(path, (FILE_TIME, FILE_TIME))
