"""Writes `SPLIT/TASK_ID/` for each task, in one of the two layouts that Harbor can run.

By default a task has Dockerfiles, and Harbor builds them. With prebuilt images it has none: if
`environment/` holds no Dockerfile, Harbor copies it into the container.
"""

import hashlib
import json
import re
from typing import Any

import tomlkit

from .....judge.patches import BrokenProject, TrueProject
from .....judge.patches.projects import TASK_FIELDS
from .....project.checkout import checkout_files
from .....project.codebase import BUILD
from .....project.stored_tasks import StoredTasks
from .....schemas import RepairforgeError, content_hash
from .....schemas.tasks import Task
from ..examples import Recipe
from ..folder import ExportWriter
from ..task_formats import TaskFormat
from ..task_prompts import agent_prompts
from .archives import checkout_archive, judge_archive
from .images import PROJECT_FOLDER, UNPACK_PROJECT, Images, require_image_name

_AGENT_IMAGE, _VERIFIER_IMAGE = "images/agent", "images/verifier"
_METADATA = ("id", "project", "language", "origin", "kinds", "difficulty", "license", "compiler")
_AGENT_SECONDS, _VERIFIER_SECONDS, _SECONDS_FOR_A_SOURCE = 1800, 600, 10
_WHERE = f"The project is in `{PROJECT_FOLDER}`, and `make` builds it there.\n"
_SOLVE = f"""\
#!/bin/sh
set -e
fix=$(cd "$(dirname "$0")" && pwd)/fix.patch
[ -f Makefile ] || cd {PROJECT_FOLDER}
patch --strip=1 --forward --batch --no-backup-if-mismatch --input="$fix"
"""
# Only the verifier's image has /opt/verifier, so nowhere else does this run a compiler unconfined.
_TEST = f"""\
#!/bin/sh
tests=$(cd "$(dirname "$0")" && pwd)
root=${{tests%/*}}
rm -f "$root/logs/verifier/reward.txt" "$root/logs/verifier/reward.json"
if [ ! -d "$root/opt/verifier/judge" ]; then
    echo "This runs only in the verifier's own container: see [verifier] in task.toml." >&2
    exit 2
fi
mkdir -p "$root/logs/verifier"
exec "$root/opt/verifier/bin/python" -I "$root/opt/verifier/judge" "$tests" \\
    --project "$root{PROJECT_FOLDER}" --reward "$root/logs/verifier/reward.txt" \\
    --container-is-boundary
"""


class HarborFormat(TaskFormat):
    def __init__(self, recipe: Recipe, writer: ExportWriter) -> None:
        super().__init__(recipe, writer)
        require_image_name("--image", recipe.image)
        require_image_name("--base-image", recipe.base_image)
        if "@" in (recipe.image or ""):
            raise RepairforgeError("--image names images that are yet to be built: give no digest.")
        self._images = Images(recipe.base_image)
        self._folders: list[str] = []
        self._contexts: dict[TrueProject, tuple[str, bytes]] = {}

    def claim(self, split: str) -> None:
        """A task's files are claimed as they are made, and none appears before all are."""

    def add(self, task: Task, stored: StoredTasks, split: str) -> str | None:
        prompts = (
            f"{one.rstrip()}\n\n{_WHERE}" for one in agent_prompts(task, self.recipe.template)
        )
        if (instruction := self.first_that_fits(prompts)) is None:
            return "too_long"
        if not re.fullmatch(r"[0-9a-f]{1,64}", task.id):
            raise RepairforgeError(f"A task's id cannot name a folder: {task.id[:80]!r}.")
        broken = BrokenProject.of_stored(stored, task)
        codebase = broken.project.codebase
        self._images.add_compiler(codebase.compilers.get(task.language, "cc"), task.compiler)
        self._folders.append(folder := f"{split}/{task.id}")
        name = self._put_for_verifier(task, broken.project, self._verifier_folder(folder))
        texts = {
            "instruction.md": instruction,
            "task.toml": tomlkit.dumps(self._settings(task, broken, name)),
            "solution/solve.sh": _SOLVE,
            "solution/fix.patch": task.fix_patch,
            "tests/test.sh": _TEST,
        }
        for path, text in texts.items():
            self.writer.put(f"{folder}/{path}", text.encode())
        archive = checkout_archive(checkout_files(codebase, broken.files, task.first_source))
        # BuildKit takes two contexts' files for the same if their name, size and time are.
        own = hashlib.sha256(archive).hexdigest()[:16]
        self.writer.put(f"{folder}/environment/project-{own}.tar.gz", archive)
        return None

    def finish(self) -> None:
        """Every task gets the same Dockerfiles, which only now are known."""
        if not self._folders:
            return
        agent = self._images.agent(with_project=not self.recipe.image).encode()
        verifier, judge = self._images.verifier().encode(), judge_archive()
        if self.recipe.image:
            self.writer.put(f"{_VERIFIER_IMAGE}/test.sh", _TEST.encode())
            builds = [(_AGENT_IMAGE, _VERIFIER_IMAGE)]
        else:
            builds = [(f"{one}/environment", f"{one}/tests") for one in self._folders]
        for for_agent, for_verifier in builds:
            self.writer.put(f"{for_agent}/Dockerfile", agent)
            self.writer.put(f"{for_verifier}/Dockerfile", verifier)
            self.writer.put(f"{for_verifier}/judge.tar.gz", judge)

    def _verifier_folder(self, task_folder: str) -> str:
        """The one that the verifier's image is built from."""
        return _VERIFIER_IMAGE if self.recipe.image else f"{task_folder}/tests"

    def _put_for_verifier(self, task: Task, project: TrueProject, folder: str) -> str:
        """The task as an `rl` export has it, and the true project. Returns the task's name."""
        if project not in self._contexts:
            archive = project.codebase.pack()
            self._contexts[project] = (
                f"context/{hashlib.sha256(archive).hexdigest()}.tar.gz",
                archive,
            )
            self._images.add_project(project.codebase)
        context, archive = self._contexts[project]
        fields = {name: getattr(task, name) for name in ("language", "compiler", *TASK_FIELDS)}
        row = json.dumps(fields | {"context": context})
        self.writer.put(f"{folder}/{context}", archive)
        self.writer.put(f"{folder}/tasks/{(name := content_hash(row))}.json", row.encode())
        return name

    def _settings(self, task: Task, broken: BrokenProject, name: str) -> dict[str, Any]:
        """A project's repository holds the fix, so the agent works with no network."""
        parts = {part for path in broken.files for part in path.split("/")}
        metadata = {key: value for key in _METADATA if (value := getattr(task, key))}
        seconds = _VERIFIER_SECONDS + _SECONDS_FOR_A_SOURCE * len(broken.project.codebase.steps)
        environment: dict[str, Any] = {"workdir": PROJECT_FOLDER, "memory_mb": 2048}
        verifier: dict[str, Any] = {"environment_mode": "separate", "timeout_sec": float(seconds)}
        verifier["environment"] = {"memory_mb": 2048, "network_mode": "no-network"}
        if image := self.recipe.image:
            # The one command that Harbor and verifiers both run before the agent starts.
            unpack = f"test -f Makefile || {{ {UNPACK_PROJECT}; }}"
            environment |= {"docker_image": image, "healthcheck": {"command": unpack}}
            verifier["environment"]["docker_image"] = f"{image}-verifier"
            verifier["env"] = {"REPAIRFORGE_TASK": name}
        left_behind = [one for one in (BUILD, ".git") if one not in parts]
        return {
            "schema_version": "1.4",
            "artifacts": [{"source": PROJECT_FOLDER, "exclude": left_behind}],
            "task": {"name": f"repairforge/{task.id}"},
            "metadata": metadata | {"category": "build-repair"},
            "agent": {"timeout_sec": float(_AGENT_SECONDS), "network_mode": "no-network"},
            "environment": environment,
            "verifier": verifier,
        }
