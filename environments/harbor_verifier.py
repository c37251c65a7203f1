"""What `tests/test.sh` of a Harbor task runs, in the verifier's own container.

An export carries a copy of this file and of the judge, so it may import nothing below `judge/`.
"""

import argparse
import json
import os
import re
import stat
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..compiler import Compiler, Toolchain, Unit
from ..files.program_text import MOST_BYTES
from ..judge.patches import BrokenProject, PatchJudge
from ..judge.verdicts import CANNOT_JUDGE, DOES_NOT_BUILD, NOT_THE_SAME
from ..project.building import Builder
from ..project.codebase import Codebase, Step
from ..project.same_compiler import require_same_compiler
from ..project.stored_tasks import exported_codebase
from ..sandbox import CannotConfineError, Sandbox
from ..schemas import RepairforgeError, normalize_text, printable

# Names the task, in an image that holds many.
_TASK_VARIABLE = "REPAIRFORGE_TASK"
# For one compile. gVisor and small containers are slower than the machine that made the tasks.
_SECONDS = 60
_UNESCAPED_SPACE = re.compile(r"(?<!\\)\s+")


class _WrongError(Exception):
    """The agent's files earn nothing. Its message is the reason."""


def main(arguments: Sequence[str] | None = None) -> int:
    """A fault that is not the agent's leaves no reward file, and gives the status 2."""
    parser = argparse.ArgumentParser(description="Judge an agent's repair of a Harbor task.")
    parser.add_argument("tests", type=Path, help="the folder with tasks/ and context/")
    parser.add_argument("--project", type=Path, help="without it, only check this machine")
    parser.add_argument("--reward", type=Path, help="the file that gets 1 or 0")
    parser.add_argument("--container-is-boundary", action="store_true")
    given = parser.parse_args(arguments)
    try:
        toolchain = _toolchain(given.container_is_boundary)
        if given.project is None:
            _require_system_headers(given.tests, toolchain)
            return 0
        reason = _fault_of_agent(given.tests, given.project, toolchain)
        given.reward.write_text("0\n" if reason else "1\n")
    except (RepairforgeError, OSError) as error:
        print(f"The verifier gives no verdict: {error}", file=sys.stderr)
        return 2
    print(f"Reward 0: {printable(reason)}" if reason else "Reward 1: the repair is right.")
    return 0


def _toolchain(container_is_boundary: bool) -> Toolchain:
    """The sandbox is used wherever it works."""
    try:
        Sandbox().probe()
    except CannotConfineError:
        if not container_is_boundary:
            raise
        print("This kernel cannot confine the compiler, so the container is the only boundary.")
        return Toolchain(sandbox=False, fast=False, timeout=_SECONDS)
    return Toolchain(fast=False, timeout=_SECONDS)


def _fault_of_agent(tests: Path, project: Path, toolchain: Toolchain) -> str | None:
    """None if the repair is right."""
    row = json.loads(_task_file(tests).read_bytes())
    task = BrokenProject.of_exported(row, str(tests))
    codebase = task.project.codebase
    with PatchJudge(toolchain) as judge:
        compiler = judge.prepare(task.project).compiler
        require_same_compiler(row["compiler"], compiler.driver(row["language"]))
        try:
            edited = _edited_sources(task, project)
            verdict = judge.judge_files(task, edited, ("equivalent",))
            if verdict.reason and verdict.reason.startswith(CANNOT_JUDGE):
                raise RepairforgeError(verdict.reason)
            if verdict.is_right:
                _require_only_own_reads(codebase, {**task.files, **edited}, compiler)
        except _WrongError as wrong:
            return str(wrong)
    return verdict.reason


def _task_file(tests: Path) -> Path:
    """Its name is a hash of its content, so an image of an older export cannot stand in."""
    name = os.getenv(_TASK_VARIABLE)
    found = [path for path in (tests / "tasks").iterdir() if not name or path.stem == name]
    if len(found) != 1:
        raise RepairforgeError(
            f"This image does not hold the task {name}. Build it again from this export."
            if name
            else f"This image holds many tasks. Set {_TASK_VARIABLE} as task.toml does."
        )
    return found[0]


def _edited_sources(task: BrokenProject, project: Path) -> dict[str, str]:
    """Only files that the true build reads are opened. All else in the folder is ignored."""
    codebase, edited = task.project.codebase, {}
    compiled = codebase.included | {step.source for step in codebase.steps}
    for path, broken in task.files.items():
        if path in compiled or broken != codebase.files[path]:
            most = max(MOST_BYTES, len(broken.encode()))
            text = _plain_file(project, path, most).decode(errors="surrogateescape")
            if broken not in (text, text := normalize_text(text)):
                edited[path] = text
    return edited


def _plain_file(project: Path, name: str, most_bytes: int) -> bytes:
    """A link could lead to the fix, and a device or a pipe could block."""
    path = project.parent.resolve() / project.name / name
    if os.path.realpath(path) != str(path):
        raise _WrongError(f"{NOT_THE_SAME}: it makes a link of {name}")
    try:
        about = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        raise _WrongError(f"{NOT_THE_SAME}: it deletes {name}") from None
    if not stat.S_ISREG(about.st_mode):
        raise _WrongError(f"{NOT_THE_SAME}: {name} is no longer a plain file")
    if about.st_size > most_bytes:
        raise _WrongError(f"{NOT_THE_SAME}: {name} is over the limit of {most_bytes:,} bytes")
    return path.read_bytes()


def _require_only_own_reads(
    codebase: Codebase, files: Mapping[str, str], compiler: Compiler
) -> None:
    """An unconfined compiler can open the true fix, and no filter on text can rule that out.

    So the compiler itself lists what it opens for the agent's files.
    """
    changed = {path: text for path, text in files.items() if text != codebase.files[path]}
    builder = Builder(codebase, compiler)
    for step in codebase.reached_by(changed):
        root, read = _files_read(builder, step, changed)
        if isinstance(read, str):
            raise _WrongError(f"{DOES_NOT_BUILD}: {step.source}: {read}")
        allowed = (str(root), *compiler.driver(step.language).installation.header_folders)
        for path in read:
            if not any(_is_inside(root / path, folder) for folder in allowed):
                raise _WrongError(f"{NOT_THE_SAME}: it reads {path}, which is outside the project")


def _is_inside(path: Path, folder: str) -> bool:
    """Some of the system's headers are links that lead out of its header folders."""
    return (path.resolve() if ".." in path.parts else path).is_relative_to(folder)


def _require_system_headers(tests: Path, toolchain: Toolchain) -> None:
    """Without one the agent's build would fail in a way that no right answer mends."""
    for archive in sorted((tests / "context").iterdir()):
        codebase = exported_codebase(f"context/{archive.name}", str(tests))
        with Compiler(toolchain.defaulting_to(codebase.compilers)) as compiler:
            builder = Builder(codebase, compiler)
            for step in codebase.steps:
                if isinstance(error := _files_read(builder, step, {})[1], str):
                    raise RepairforgeError(
                        f"{step.source} of {codebase.name} does not build in this image: {error}\n"
                        "Export with a --base-image that has the libraries which it needs."
                    )
            builder.close()


def _files_read(
    builder: Builder, step: Step, changed: Mapping[str, str]
) -> tuple[Path, list[str] | str]:
    """The project's folder, and each file that the preprocessor opens there or else its error."""
    root = Path(builder.unit(step, changed).headers[0]).resolve()
    language = "c" if step.language == "c" else "c++"
    arguments = (*step.flags, "-w", "-M", "-MT", "all", "-x", language, step.source)
    driver = builder.compiler.driver(step.language)
    outcome = driver.run(Unit("", step.language, ()), inputs=arguments, folder=root)
    if outcome.status or outcome.exceeded:
        return root, builder.failure(step, driver.readable(outcome.stderr)).message
    rule = os.fsdecode(outcome.stdout).replace("\\\n", " ").removeprefix("all:").strip()
    return root, [one.replace("\\ ", " ") for one in _UNESCAPED_SPACE.split(rule)]
