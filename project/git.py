"""Reads a git repository. It is untrusted: none of its hooks or configured programs runs."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE
from typing import Any

from ..files.scratch import scratch_root
from ..schemas import RepairforgeError

_SETTINGS = ("core.fsmonitor=false", f"core.hooksPath={os.devnull}", "safe.directory=*")
# No lock is taken, a partial clone fetches nothing, and no object stands in for another.
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_NO_REPLACE_OBJECTS": "1",
}
_MOST_SECONDS, _MOST_MEMORY, _MOST_OUTPUT = 600, 2 << 30, 256 << 20


@dataclass(frozen=True)
class Repository:
    """The work tree at `top`, with its history in `git_folder`."""

    top: Path
    git_folder: Path

    @classmethod
    def at(cls, top: Path) -> "Repository":
        """A folder with no usable history gets an empty one, so that its .gitignore still holds."""
        own = cls(top, top / ".git")
        if os.path.exists(own.git_folder) and own.run("rev-parse", "--git-dir", check=False):
            return own
        return cls.without_history(top)

    @classmethod
    def without_history(cls, top: Path) -> "Repository":
        empty = Path(tempfile.mkdtemp(dir=scratch_root()))
        for name in ("objects", "refs"):
            (empty / name).mkdir()
        (empty / "HEAD").write_text("ref: refs/heads/main\n")
        return cls(top, empty)

    def start(self, *arguments: str, **streams: Any) -> "subprocess.Popen[bytes]":
        """`streams` are `stdin`, `stdout` and `stderr`."""
        command = ["git", f"--git-dir={self.git_folder}", f"--work-tree={self.top}"]
        command += [word for setting in _SETTINGS for word in ("-c", setting)]
        inherited = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
        try:
            process = subprocess.Popen(
                [*command, *arguments], cwd=self.top, env=inherited | _ENVIRONMENT, **streams
            )
        except FileNotFoundError:
            raise RepairforgeError(
                "Reading a project needs git, to tell which files are private. Install git."
            ) from None
        # A tree of a few kilobytes can name billions of files.
        if sys.platform == "linux":
            with suppress(OSError):
                resource.prlimit(process.pid, resource.RLIMIT_DATA, (_MOST_MEMORY,) * 2)
                resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (_MOST_OUTPUT,) * 2)
        return process

    def run(self, *arguments: str, stdin: bytes = b"", check: bool = True) -> bytes:
        """What git prints. Status 1 is its way to say that it found nothing."""
        with (
            tempfile.TemporaryFile(dir=scratch_root()) as output,
            self.start(*arguments, stdin=PIPE, stdout=output, stderr=PIPE) as process,
        ):
            try:
                errors = process.communicate(stdin, _MOST_SECONDS)[1]
            except subprocess.TimeoutExpired:
                raise RepairforgeError(f"git took too long to read {self.top.name}.") from None
            finally:
                process.kill()
            if check and process.returncode not in (0, 1):
                cause = errors.decode(errors="replace").strip().rpartition("\n")[2]
                raise RepairforgeError(
                    f"git cannot read {self.top.name}: {cause or 'it is too large.'}"
                )
            output.seek(0)
            return output.read()

    def text(self, *arguments: str) -> str:
        """One value, or "" if there is none."""
        return self.run(*arguments, check=False).decode(errors="replace").strip()

    def tracked(self) -> set[Path]:
        return {self.top / name for name in _names(self.run("ls-files", "-z"))}

    def ignored(self, paths: Iterable[Path]) -> set[Path]:
        """Those that match a rule, whether or not they are tracked."""
        listed = self.run("check-ignore", "--no-index", "--stdin", "-z", stdin=self._listed(paths))
        return {self.top / name for name in _names(listed)}

    def having_attribute(self, attribute: str, paths: Iterable[Path]) -> set[Path]:
        listed = self.run("check-attr", "--stdin", "-z", attribute, stdin=self._listed(paths))
        fields = _names(listed)
        pairs = zip(fields[::3], fields[2::3], strict=True)
        return {self.top / name for name, value in pairs if value in ("set", "true")}

    def _listed(self, paths: Iterable[Path]) -> bytes:
        # Without `./`, a name that starts with a colon would be taken for a pattern.
        return b"".join(b"./%s\0" % os.fsencode(path.relative_to(self.top)) for path in paths)


def repository_around(folder: Path) -> Repository:
    """The repository that `folder` is part of; else one for the folder alone."""
    top = next((one for one in (folder, *folder.parents) if os.path.exists(one / ".git")), folder)
    repository = Repository.at(top)
    # A download in an ignored folder of another repository has nothing to do with that one.
    is_apart = top != folder and folder in repository.ignored([folder])
    return Repository.at(folder) if is_apart else repository


def _names(listed: bytes) -> list[str]:
    return [os.fsdecode(name) for name in listed.split(b"\0")[:-1]]
