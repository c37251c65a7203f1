"""What can be checked without building the image, which takes minutes."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DOCKERFILE = (ROOT / "Dockerfile").read_text()


def test_boot_is_of_the_beam_and_python_that_are_installed():
    beam = re.search(r"^apache-beam==(.*)", (ROOT / "constraints.txt").read_text(), re.MULTILINE)[1]
    python = re.search(r"ARG BASE=.*python:([\d.]+)", DOCKERFILE)[1]
    assert f"/beam_python{python}_sdk:{beam}\n" in DOCKERFILE


def test_the_build_context_holds_every_folder_of_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = project["tool"]["setuptools"]["package-dir"].values()
    assert {f"!{folder}" for folder in folders} <= set((ROOT / ".dockerignore").read_text().split())


@pytest.mark.parametrize(
    ("given", "platform"), [([], "linux/amd64"), (["PLATFORM=linux/arm64"], "linux/arm64")]
)
def test_the_image_is_for_the_workers_architecture(given, platform):
    command = ["make", "-s", "image", "IMAGE=name", "ENGINE=echo", "ARGS=", *given]
    said = subprocess.check_output(command, cwd=ROOT, text=True)
    assert f"build --platform {platform} --tag name ." in said


@pytest.mark.parametrize(
    ("arguments", "started"),
    [
        (
            "--id=1 --provision_endpoint=p",
            "boot --id=1 --provision_endpoint=p --semi_persist_dir=/tmp",
        ),
        ("--worker_pool", "boot --worker_pool --semi_persist_dir=/tmp"),
        ("corpus my-worker_pool --out c", "repairforge corpus my-worker_pool --out c"),
        ("--help", "repairforge --help"),
    ],
)
def test_the_entry_point_tells_a_runner_from_a_person(arguments, started):
    writer = re.search(r"RUN (printf .*?) > /usr/local/bin/start", DOCKERFILE, re.DOTALL)[1]
    script = subprocess.check_output(["sh", "-c", writer], text=True).replace("exec ", "echo ")
    said = subprocess.check_output(["sh", "-c", script, "start", *arguments.split()], text=True)
    assert said.strip().removeprefix("/opt/apache/beam/") == started
