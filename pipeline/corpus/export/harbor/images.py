"""The Dockerfiles. The agent's and the verifier's begin alike, so they share the first layers."""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from .....project.codebase import Codebase
from .....project.same_compiler import compiler_release
from .....schemas import RepairforgeError
from .archives import JUDGE_LIBRARIES

PROJECT_FOLDER = "/project"
UNPACK_PROJECT = "tar -xzf project-*.tar.gz && rm project-*.tar.gz"
_IMAGE_NAME = re.compile(r"[a-z0-9][\w.:/@-]*", re.ASCII)
# For the first line of `--version`, an image that has such a compiler or whose apt does.
_BASES = (
    (r"\(Debian 12\.2\.|Debian clang version 14\.", "debian:bookworm-slim"),
    (r"\(Debian 14\.2\.|Debian clang version 19\.", "debian:trixie-slim"),
    (r"\(Ubuntu [^)]*~(2[2-9]\.\d\d)", r"ubuntu:\1"),
    (r"Ubuntu clang version 14\.", "ubuntu:22.04"),
    (r"Ubuntu clang version 18\.", "ubuntu:24.04"),
    (r"^(?!.*clang).*\) (\d+)\.\d", r"gcc:\1"),
)
_ANGLED_INCLUDE = re.compile(r"^[ \t]*#[ \t]*include[ \t]*<(\w[\w+./-]*)>", re.MULTILINE | re.ASCII)
_PACKAGE = re.compile(r"^([a-z0-9][a-z0-9+.-]+)(?::\w+)?: /", re.MULTILINE)
_COME_WITH_THE_COMPILER = {"libc6-dev", "linux-libc-dev", "libcrypt-dev"}

_TOOLCHAIN = """\
ARG BASE={base}
FROM ${{BASE}}
RUN apt-get update \\
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \\
        {packages} \\
    && rm -rf /var/lib/apt/lists/*
"""
_SAME_COMPILER = """\
RUN test "$({name} -dumpversion | cut -d . -f 1)" = {major} || {{ \\
    echo "The tasks were made with {release}, and this image has another {name}." >&2; \\
    echo "Export them with a --base-image that has it." >&2; exit 1; }}
"""
_PROJECT = f"""\
COPY project-*.tar.gz ./
RUN {UNPACK_PROJECT}
"""
# What changes least comes first, so that only the last layer is a task's own.
# Ubuntu 22.04's own python3 is too old.
_VERIFIER = """\
RUN apt-get update \\
    && python=python3$(apt-cache show python3.11-venv >/dev/null 2>&1 && echo .11 || true) \\
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \\
        ca-certificates "$python-venv" \\
    && rm -rf /var/lib/apt/lists/* \\
    && "/usr/bin/$python" -m venv /opt/verifier \\
    && /opt/verifier/bin/pip install --no-cache-dir {libraries}
COPY judge.tar.gz /opt/verifier/
RUN tar -xzf /opt/verifier/judge.tar.gz -C /opt/verifier
COPY context/ /tests/context/
# Stops if a project needs a header that this image lacks.
RUN /opt/verifier/bin/python -I /opt/verifier/judge /tests --container-is-boundary
COPY test.sh /tests/
COPY tasks/ /tests/tasks/
"""


def require_image_name(option: str, name: str | None) -> None:
    if name is not None and not _IMAGE_NAME.fullmatch(name):
        raise RepairforgeError(f"{option} is an image's name, such as debian:bookworm-slim.")


class Images:
    """Gathers what all the tasks need, then gives the Dockerfiles.

    `base` is the image that the user chose to start from.
    """

    def __init__(self, base: str | None) -> None:
        self._base = base
        self._compilers: set[str] = set()
        self._releases: dict[str, str] = {}
        self._headers: set[str] = set()

    def add_project(self, codebase: Codebase) -> None:
        self._compilers.update(codebase.compilers.values())
        self._headers.update(_system_headers(codebase))

    def add_compiler(self, name: str, said: str) -> None:
        """`said` is the first line of its `--version`."""
        if not re.fullmatch(r"(gcc|clang) [0-9]+", release := compiler_release(said)):
            raise RepairforgeError(f"A task's compiler is not gcc or clang: {said[:200]!r}.")
        if (known := self._releases.setdefault(name, release)) != release:
            raise RepairforgeError(
                f"One image cannot have both {known} and {release} as {name}. "
                "Export each set of tasks by itself."
            )
        self._base = self._base or _base_for(said)

    def agent(self, *, with_project: bool) -> str:
        return f"{self._toolchain}WORKDIR {PROJECT_FOLDER}\n{_PROJECT * with_project}"

    def verifier(self) -> str:
        libraries = " ".join(f"{name}=={version(name)}" for name in JUDGE_LIBRARIES)
        return self._toolchain + _VERIFIER.format(libraries=libraries)

    @functools.cached_property
    def _toolchain(self) -> str:
        compilers = (
            f"$(command -v {name} >/dev/null || echo {_package_of(name)})"
            for name in sorted(self._compilers)
        )
        plain = " ".join(["libc6-dev", "make", "patch", *_packages_with(self._headers)])
        packages = " \\\n        ".join([plain, *compilers])
        text = _TOOLCHAIN.format(base=self._base, packages=packages)
        for name, release in sorted(self._releases.items()):
            text += _SAME_COMPILER.format(name=name, release=release, major=release.split()[1])
        return text


def _base_for(said: str) -> str:
    for pattern, image in _BASES:
        if found := re.search(pattern, said, re.ASCII):
            return f"docker.io/library/{found.expand(image)}"
    raise RepairforgeError(
        f"No public image is known to have {said[:200]!r}, which made the tasks. "
        "Name one that is based on Debian or Ubuntu with --base-image."
    )


def _package_of(compiler: str) -> str:
    return {"cc": "gcc", "c++": "g++"}.get(compiler, compiler.replace("clang++", "clang"))


def _system_headers(codebase: Codebase) -> Iterator[str]:
    """Those that the project names in code that is compiled, and does not have itself."""
    own = {path.split("/", at)[-1] for path in codebase.files for at in range(path.count("/") + 1)}
    for path, text in codebase.files.items():
        for found in _ANGLED_INCLUDE.finditer(text):
            runs = codebase.inactive.get(path, ())
            if found[1] not in own and not any(
                start <= found.start(1) < end for start, end in runs
            ):
                yield found[1]


def _packages_with(headers: set[str]) -> list[str]:
    """The Debian packages that gave this machine these headers, if it is such a machine."""
    folders = [Path("/usr/include"), *Path("/usr/include").glob("*-linux-gnu")]
    paths = [path for name in headers for one in folders if os.path.isfile(path := one / name)]
    if not (paths and shutil.which("dpkg-query")):
        return []
    found = subprocess.run(["dpkg-query", "--search", *paths], capture_output=True, text=True)
    return sorted(set(_PACKAGE.findall(found.stdout)) - _COME_WITH_THE_COMPILER)
