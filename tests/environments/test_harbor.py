"""A `harbor` export. Folders stand in for its two containers, and its own scripts run in them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
from dataclasses import replace
from importlib.metadata import packages_distributions
from pathlib import Path

import fsspec
import pytest
from repairforge.environments import harbor_verifier
from repairforge.judge.patches import workshop
from repairforge.pipeline.corpus.export.harbor.archives import JUDGE_LIBRARIES
from repairforge.pipeline.corpus.export.harbor.images import Images
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.project.codebase import Codebase, Step
from repairforge.project.stored_tasks import StoredTasks
from repairforge.sandbox import CannotConfineError, process
from repairforge.schemas import RepairforgeError

COUNT = 5
NO_SANDBOX = (sys.executable, Path(__file__).parents[2] / "benchmarks/without_landlock.py")
NO_SANDBOX += ("--also=ptrace",)
SOURCE, HEADER = "src/status.c", "include/spool/status.h"
GCC_12 = "gcc (Debian 12.2.0-14) 12.2.0"


@pytest.fixture(scope="module")
def made(tmp_path_factory, cli):
    out = tmp_path_factory.mktemp("harbor") / "tasks"
    options = ("--count", COUNT, "--split", "1/0/0", "--workers", 1)
    assert cli("tasks", SAMPLE_PROJECTS / "spool", "--out", out, *options).status == 0
    return out


@pytest.fixture(scope="module")
def export(made, cli):
    def run(out, *options):
        return cli("export", made, "--format", "harbor", "--out", out, *options)

    return run


@pytest.fixture(scope="module")
def folders(made, export):
    """Of an export that has been moved."""
    assert export(made.with_name("first"), "--base-image", "debian:12").status == 0
    return sorted((made.with_name("first").rename(made.with_name("moved")) / "train").iterdir())


class Containers:
    """`root` is the root of both: the agent's `/project` is the verifier's artifact."""

    def __init__(self, task, root):
        self.task, self.root, self.project = task, root, root / "project"
        self.reward_file = root / "logs/verifier/reward.txt"
        self.reward_file.parent.mkdir(parents=True)
        shutil.copytree(task / "environment", self.project, ignore=lambda *_: ["Dockerfile"])
        subprocess.run("tar -xzf *.tar.gz && rm *.tar.gz", shell=True, cwd=self.project, check=True)
        shutil.copytree(task / "tests", root / "tests")

    def solve(self):
        subprocess.run([self.task / "solution/solve.sh"], cwd=self.project, check=True)
        return self

    def make(self):
        return subprocess.run(["make"], cwd=self.project, capture_output=True, text=True)

    def add(self, path, text):
        (self.project / path).write_text((self.project / path).read_text() + text)

    def install_judge(self):
        (python := self.root / "opt/verifier/bin/python").parent.mkdir(parents=True)
        python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -X importtime "$@"\n')
        python.chmod(0o755)
        subprocess.run(["tar", "-xzf", self.root / "tests/judge.tar.gz"], cwd=python.parents[1])

    def run_script(self, *wrapper):
        command = [*wrapper, self.root / "tests/test.sh"]
        return subprocess.run(command, cwd=self.project, capture_output=True, text=True)

    def verify(self, *options):
        """The same verifier, without the time that starting Python takes."""
        places = ("--project", str(self.project), "--reward", str(self.reward_file))
        status = harbor_verifier.main([str(self.root / "tests"), *places, *options])
        assert status == (2 if self.reward is None else 0)
        return self.reward

    @property
    def reward(self):
        return int(self.reward_file.read_text()) if self.reward_file.exists() else None


@pytest.fixture
def broken(folders, tmp_path):
    return Containers(folders[0], tmp_path / "root")


@pytest.fixture
def solved(broken):
    return broken.solve()


@pytest.fixture
def no_sandbox(monkeypatch):
    def refuse(compiler):
        raise CannotConfineError("Programs cannot be confined on this machine.")

    monkeypatch.setattr(process, "_choose", refuse)


def settings(folder):
    return tomllib.loads((folder / "task.toml").read_text())


def test_each_task_fails_as_its_instruction_says_and_its_solution_earns_1(made, folders, tmp_path):
    tasks = {task.id: task for task in StoredTasks(made).tasks()}
    assert [one.name for one in folders] == sorted(tasks)
    for folder in folders:
        containers, task = Containers(folder, tmp_path / folder.name), tasks[folder.name]
        assert task.error_message in (folder / "instruction.md").read_text()
        assert task.error_message in containers.make().stderr
        assert containers.verify() == 0
        assert containers.solve().verify() == 1


def test_the_script_gives_0_and_1_with_no_landlock_and_no_ptrace(broken):
    broken.install_judge()
    assert "the container is the only boundary" in broken.run_script(*NO_SANDBOX).stdout
    assert broken.reward == 0
    broken.solve().add(SOURCE, "#include <limits.h>\n")
    assert broken.make().returncode == 0
    ran = broken.run_script(*NO_SANDBOX)
    assert (ran.returncode, broken.reward) == (0, 1), ran.stdout

    # The image has only the export's judge, and the libraries that its Dockerfile names.
    judge = broken.root / "opt/verifier/judge"
    own = set(re.findall(r"\| +(repairforge[\w.]*)$", ran.stderr, re.MULTILINE))
    paths = [judge / name.replace(".", "/") for name in own]
    assert len(paths) > 50
    assert all(path.is_dir() or path.with_suffix(".py").is_file() for path in paths)
    texts = "".join(path.with_suffix(".py").read_text() for path in paths if not path.is_dir())
    imported = set(re.findall(r"^(?:from|import) (\w+)", texts, re.MULTILINE))
    given = packages_distributions()
    needed = {given[name][0].lower() for name in imported - sys.stdlib_module_names}
    assert needed == set(JUDGE_LIBRARIES)


def test_the_script_runs_nowhere_but_in_the_verifiers_image(solved):
    solved.reward_file.write_text("1")
    ran = solved.run_script()
    assert (ran.returncode, solved.reward) == (2, None)
    assert "only in the verifier's own container" in ran.stderr


def test_the_verifier_is_unconfined_only_if_it_must_be_and_may(solved, capsys, request):
    assert solved.verify("--container-is-boundary") == 1
    assert "only boundary" not in capsys.readouterr().out
    solved.reward_file.unlink()
    request.getfixturevalue("no_sandbox")
    assert solved.verify() is None
    assert "cannot be confined" in capsys.readouterr().err


def test_the_agents_image_has_only_the_checkout(made, folders, cli, tmp_path):
    assert cli("checkout", made, folders[0].name, "--out", tmp_path).status == 0
    dockerfile, archive = sorted((folders[0] / "environment").iterdir())
    assert not re.search("python|repairforge|git", dockerfile.read_text())
    with tarfile.open(archive) as members:
        assert len({one.mtime for one in members}) == 1
        held = {one.name: members.extractfile(one).read() for one in members}
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert held == {str(path.relative_to(tmp_path)): path.read_bytes() for path in files}


def test_tasks_share_their_images_and_the_large_files(folders):
    for name in ("environment/Dockerfile", "tests/Dockerfile"):
        assert len({(one / name).read_text() for one in folders}) == 1
    shared = [path for one in folders for path in (one / "tests").rglob("*.tar.gz")]
    assert len({path.stat().st_ino for path in shared}) == 2
    chosen = settings(folders[0])
    assert chosen["verifier"]["environment_mode"] == "separate"
    assert chosen["agent"]["network_mode"] == "no-network"
    assert chosen["artifacts"] == [{"source": "/project", "exclude": ["_objects", ".git"]}]


def test_all_but_the_sources_is_ignored(broken):
    (broken.project / "Makefile").write_text("all:\n\t@true\n")
    (broken.project / "compile_commands.json").unlink()
    (broken.project / "stdio.h").symlink_to("/dev/zero")
    os.mkfifo(broken.project / "include/stdlib.h")
    with open(broken.project / "core", "wb") as huge:
        huge.truncate(1 << 36)
    assert broken.verify() == 0
    broken.solve().add(SOURCE, "#include <limits.h>\n")
    assert broken.verify() == 1


def test_other_line_ends_do_not_matter(solved):
    for path in solved.project.rglob("*.[ch]"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert solved.verify() == 1


def _link(path):
    path.symlink_to(path.rename(path.with_name("elsewhere")))


def _grow(path):
    os.truncate(path, 1 << 36)


@pytest.mark.parametrize(
    ("path", "spoil", "said"),
    [
        (SOURCE, _link, "makes a link"),
        ("src", _link, "makes a link"),
        (".", _link, "makes a link"),
        (SOURCE, Path.unlink, "deletes"),
        (".", shutil.rmtree, "deletes"),
        (SOURCE, lambda path: (path.unlink(), os.mkfifo(path)), "no longer a plain file"),
        (SOURCE, lambda path: (path.unlink(), path.mkdir()), "no longer a plain file"),
        (SOURCE, _grow, "over the limit"),
        (SOURCE, lambda path: path.write_bytes(b"\xff\0\x1b[2J"), "leaves no program"),
        (SOURCE, lambda path: path.write_text("int n = " + "({[" * 5000), "Reward 0"),
    ],
)
def test_a_source_that_is_no_source_earns_0(solved, capsys, path, spoil, said):
    spoil(solved.project / path)
    assert solved.verify() == 0
    assert said in capsys.readouterr().out


@pytest.mark.parametrize(
    "line",
    [
        '#include "{}"',
        '%:include "{}"',
        '#define FIX "{}"\n#include FIX',
        'asm(".incbin \\"{}\\"");',
    ],
)
@pytest.mark.usefixtures("no_sandbox")
def test_to_read_the_true_fix_earns_0_even_unconfined(folders, broken, tmp_path, line):
    true = Containers(folders[0], tmp_path / "true").solve().project
    fix = (folders[0] / "solution/fix.patch").read_text()
    for path in re.findall(r"^\+\+\+ b/(.*)", fix, re.MULTILINE):
        (broken.project / path).write_text(line.format(true / path) + "\n")
    assert broken.verify("--container-is-boundary") == 0


@pytest.mark.usefixtures("no_sandbox")
def test_no_file_outside_the_project_is_read_even_unconfined(solved, tmp_path, capsys):
    (tmp_path / "outside.h").touch()
    # It stays inside from the header's folder, and leads out from /usr/include.
    solved.add(HEADER, f"#include <../..{tmp_path}/outside.h>\n")
    assert solved.verify("--container-is-boundary") == 0
    assert "it reads" in capsys.readouterr().out


def test_another_compiler_gives_no_verdict(solved, capsys):
    (task,) = (solved.root / "tests/tasks").iterdir()
    task.write_text(json.dumps(json.loads(task.read_text()) | {"compiler": "gcc (GCC) 4.8.5"}))
    assert solved.verify() is None
    assert "another compiler" in capsys.readouterr().err


def test_a_true_project_that_does_not_build_gives_no_verdict(solved, monkeypatch, capsys):
    monkeypatch.setattr(workshop.Workshop, "_compile_true", lambda *_: "absent.h: No such file")
    solved.add(SOURCE, "#include <limits.h>\n")
    assert solved.verify() is None
    assert "cannot be judged here" in capsys.readouterr().err


def test_building_the_verifiers_image_stops_at_a_missing_library(broken, monkeypatch, capsys):
    assert harbor_verifier.main([str(broken.root / "tests")]) == 0
    codebase = one_file_project("#include <absent/library.h>\n")
    monkeypatch.setattr(harbor_verifier, "exported_codebase", lambda *_: codebase)
    assert harbor_verifier.main([str(broken.root / "tests")]) == 2
    assert "absent/library.h" in capsys.readouterr().err


def test_prebuilt_images_serve_every_task(export, tmp_path, monkeypatch, capsys):
    out, options = tmp_path / "out", ("--base-image", "debian:12")
    assert export(out, *options).status == 0
    assert export(out, *options, "--image", "host:5000/tasks:1").status == 0
    assert sorted(path.parent.name for path in out.rglob("Dockerfile")) == ["agent", "verifier"]
    assert "COPY" not in (out / "images/agent/Dockerfile").read_text()
    assert not list(out.glob("train/*/tests/tasks"))

    task = max((out / "train").iterdir())
    chosen, containers = settings(task), Containers(task, tmp_path / "root")
    assert chosen["environment"]["docker_image"] == "host:5000/tasks:1"
    assert chosen["verifier"]["environment"]["docker_image"] == "host:5000/tasks:1-verifier"
    shutil.rmtree(containers.project)
    shutil.copytree(task / "environment", containers.project)
    unpack = chosen["environment"]["healthcheck"]["command"]
    for _ in range(2):
        subprocess.run(unpack, shell=True, cwd=containers.project, check=True)
    shutil.copytree(out / "images/verifier", containers.root / "tests", dirs_exist_ok=True)
    containers.solve()
    for name, said in (("", "holds many tasks"), ("0" * 32, "does not hold the task")):
        monkeypatch.setenv("REPAIRFORGE_TASK", name)
        assert containers.verify() is None
        assert said in capsys.readouterr().err
    monkeypatch.setenv("REPAIRFORGE_TASK", chosen["verifier"]["env"]["REPAIRFORGE_TASK"])
    assert containers.verify() == 1


def test_a_bucket_gets_the_same_files(export, folders):
    store = fsspec.filesystem("memory")
    assert export("memory://harbor", "--base-image", "debian:12").status == 0
    held = store.cat(store.find("/harbor/train"))
    store.rm("/harbor", recursive=True)
    files = (path for one in folders for path in one.rglob("*") if path.is_file())
    top = folders[0].parent
    assert held == {f"/harbor/train/{path.relative_to(top)}": path.read_bytes() for path in files}


def test_an_edited_file_is_never_replaced(export, tmp_path):
    assert export(tmp_path, "--base-image", "debian:12").status == 0
    (edited := max(tmp_path.glob("train/*/instruction.md"))).write_text("Mine.")
    before = sorted(tmp_path.rglob("*"))
    assert "is not as this command wrote it" in export(tmp_path, "--base-image", "debian:13").err
    assert (edited.read_text(), sorted(tmp_path.rglob("*"))) == ("Mine.", before)


@pytest.mark.parametrize(
    "options",
    [("--image", "a b"), ("--image", "a@sha256:00"), ("--base-image", "debian\nRUN touch x")],
)
def test_an_images_name_stays_a_name(export, tmp_path, options):
    assert options[0] in export(tmp_path, *options).err
    assert not list(tmp_path.iterdir())


def test_a_strangers_text_stays_text(made, export, tmp_path, monkeypatch):
    odd, task = '"""\n[verifier]\n$(touch x) `\\\x7f', next(StoredTasks(made).tasks())
    for changes, said in [
        ({"id": "../x"}, "cannot name a folder"),
        ({"compiler": odd}, "not gcc or clang"),
        ({"license": odd, "compiler": f"gcc {odd} 12.2"}, ""),
    ]:
        monkeypatch.setattr(StoredTasks, "tasks", lambda *_, c=changes: [replace(task, **c)])
        assert said in export(tmp_path, "--base-image", "debian:12").err
    assert settings(tmp_path / "train" / task.id)["metadata"]["license"] == odd
    scripts = [*tmp_path.rglob("Dockerfile"), *tmp_path.rglob("*.sh")]
    assert not any("touch" in path.read_text() for path in scripts)


def one_file_project(text, **more):
    steps, compilers = [Step("a.c", "c", ())], {"c": "gcc"}
    fields = {"files": {"a.c": text}, "steps": steps, "links": [], "compilers": compilers}
    return Codebase(name="one", own=[], **fields, **more)


def dockerfile_for(*compilers, codebase=None):
    images = Images(None)
    images.add_project(codebase or one_file_project(""))
    for said in compilers:
        images.add_compiler("gcc", said)
    return images.agent(with_project=False)


@pytest.mark.parametrize(
    ("said", "base"),
    [
        (GCC_12, "debian:bookworm-slim"),
        ("g++ (Ubuntu 13.3.0-6ubuntu2~24.04) 13.3.0", "ubuntu:24.04"),
        ("Ubuntu clang version 14.0.0-1ubuntu1.1", "ubuntu:22.04"),
        ("gcc (conda-forge gcc 15.2.0-7) 15.2.0", "gcc:15"),
    ],
)
def test_the_image_starts_from_one_with_the_tasks_compiler(said, base):
    assert dockerfile_for(said).startswith(f"ARG BASE=docker.io/library/{base}\n")


def test_compilers_that_no_image_has_are_refused():
    with pytest.raises(RepairforgeError, match="--base-image"):
        dockerfile_for("clang version 23.1.0")
    with pytest.raises(RepairforgeError, match="both gcc 12 and gcc 15"):
        dockerfile_for(GCC_12, "gcc (GCC) 15.1.0")


def test_building_an_image_stops_at_another_compiler(compiler):
    def check(said):
        command = dockerfile_for(said).split("RUN ")[2].partition("WORKDIR")[0]
        return subprocess.run(command, shell=True, capture_output=True, text=True)

    assert check(compiler.driver("c").version).returncode == 0
    assert "made with gcc 4" in (other := check("gcc (GCC) 4.8.5")).stderr
    assert other.returncode == 1


def test_the_image_gets_the_packages_of_the_headers_that_are_compiled(tmp_path, monkeypatch):
    (query := tmp_path / "dpkg-query").write_text(
        '#!/bin/sh\nshift\nfor at; do name=${at##*/}; echo "lib${name%.h}-dev:amd64: $at"; done'
    )
    query.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    text = "#include <math.h>\n#include <absent.h>\n#if 0\n#include <time.h>\n#endif\n"
    codebase = one_file_project(text, inactive={"a.c": [[text.index("#if"), len(text)]]})
    assert " make patch libmath-dev \\\n" in dockerfile_for(GCC_12, codebase=codebase)
