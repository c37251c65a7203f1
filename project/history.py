"""The commits, trees and files of an untrusted git repository.

Only its refs are read through its own configuration. Its objects are read from an empty
repository that borrows them, and so has none of its settings, attributes, grafts or remotes.
"""

import os
import re
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, NamedTuple, Self, cast

from ..schemas import RepairforgeError
from .bounds import real_path
from .git import Repository, repository_around

# Where GitHub, GitLab, Gerrit and Bitbucket keep proposed changes, and where users fetch them to.
_PROPOSALS = (
    "refs/pull",
    "refs/merge-requests",
    "refs/changes",
    "refs/pull-requests",
    *(f"refs/remotes/*/{name}/**" for name in ("pr", "pull", "merge-requests")),
)
_MOST_COMMITS, _MOST_FILE_BYTES, _MOST_LISTED_BYTES = 100_000, 2 << 20, 64 << 20
_PLAIN_FILE, _SUBMODULE = ("100644", "100755"), "160000"
_CLONE_AGAIN = "Make a plain `git clone` of it, and name that."
_LAST_SECOND = 253_402_300_799  # Of the year 9999.


class Change(NamedTuple):
    """`old` and `new` are the ids of its contents; None where it is absent or no plain file."""

    path: str
    old: str | None
    new: str | None


class Commit(NamedTuple):
    """`subject` may name a person, so it is never stored. `is_proposed` if it is only in a PR."""

    id: str
    parent: str
    time: int
    subject: str
    is_proposed: bool
    changes: tuple[Change, ...] = ()

    @property
    def date(self) -> str:
        return datetime.fromtimestamp(min(self.time, _LAST_SECOND), UTC).date().isoformat()


class History:
    """That of the project in `folder`, whose paths are relative to it. Close it.

    `revisions` are as for `git log`. With none, it is HEAD's, and that of any pull requests.
    """

    def __init__(self, folder: Path, revisions: str | None = None) -> None:
        self._name, self._own = folder.name, repository_around(folder)
        objects = _objects_of(self._own, folder.name)
        self._prefix = "".join(f"{part}/" for part in folder.relative_to(self._own.top).parts)
        self.head = self._own.text("rev-parse", "--quiet", "--verify", "HEAD^{commit}")
        if not self.head:
            raise RepairforgeError(f"{self._name} has no commits.")
        self._git = _borrowing(objects, self._own.top, is_sha256=len(self.head) == 64)
        self.tips = self._resolved(revisions) if revisions else [self.head]
        self.proposals = [] if revisions else self._proposals()
        self._stack = ExitStack()
        if any(objects.glob("pack/*.promisor")) and self._lacks_much():
            raise RepairforgeError(
                f"{self._name} is a partial clone, which lacks its old files. {_CLONE_AGAIN}"
            )
        if not self.tree(self.head):
            raise RepairforgeError(f"{self._name} has no history: git tracks none of its files.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def commits(self) -> list[Commit]:
        """Those with one parent that change the project, newest first."""
        excluded = [f"^{self.head}"]
        proposed = self._listed([*self.proposals, *excluded]) if self.proposals else []
        listed = "".join(f"{one}\n" for one in (*self._listed(self.tips), *proposed))
        options = ("--stdin", "-r", "-z", "--raw", "--no-abbrev", "--no-renames")
        output = self._git.run(
            "diff-tree", *options, "--format=%H %P %ct %s", stdin=listed.encode()
        )
        found, only_proposed = list[tuple[Commit, list[Change]]](), set(proposed)
        fields = iter(output.decode(errors="replace").split("\0")[:-1])
        for field in fields:
            if field.lstrip("\n").startswith(":"):
                old_mode, new_mode, old, new, _ = field.lstrip("\n:").split(" ")
                if (path := next(fields)).startswith(self._prefix):
                    ids = (_if_plain(old_mode, old), _if_plain(new_mode, new))
                    found[-1][1].append(Change(path.removeprefix(self._prefix), *ids))
            else:
                name, parent, time, subject = field.split(" ", 3)
                seconds = int(time) if time.isdecimal() else 0
                found.append((Commit(name, parent, seconds, subject, name in only_proposed), []))
        commits = (one._replace(changes=tuple(changes)) for one, changes in found if changes)
        return sorted(commits, key=lambda one: (-one.time, one.id))

    def tree(self, commit: str) -> dict[str, str | None]:
        """The id of each file's contents; None for a link."""
        return {
            path: _if_plain(mode, blob)
            for mode, blob, path in self._entries(commit)
            if mode != _SUBMODULE
        }

    def submodules(self) -> list[str]:
        return [path for mode, _, path in self._entries(self.head) if mode == _SUBMODULE]

    def read(self, blob: str) -> bytes | None:
        """None if it is too large, or is not in the repository."""
        if (size := self._ask(self._sizes, blob)) is None or size > _MOST_FILE_BYTES:
            return None
        content = (
            self._contents[1].read(size + 1) if self._ask(self._contents, blob) == size else b""
        )
        if len(content) <= size:
            raise RepairforgeError(f"{self._name}'s repository is damaged, at the file {blob}.")
        return content[:-1]

    def _lacks_much(self) -> bool:
        """A clone that only left out large files is as good as a whole one."""
        listed = self._git.run("rev-list", "--objects", "--missing=print", "-200", self.head)
        return listed.count(b"\n?") > listed.count(b"\n") / 10

    def _entries(self, commit: str) -> Iterator[tuple[str, str, str]]:
        listed = self._git.run("ls-tree", "-r", "-z", "--full-tree", commit)
        if len(listed) > _MOST_LISTED_BYTES:
            raise RepairforgeError(f"{self._name} has too many files in the commit {commit}.")
        pattern = rf"(\d+) \w+ (\w+)\t{re.escape(self._prefix)}([^\0]*)"
        found = (re.fullmatch(pattern, one) for one in listed.decode(errors="replace").split("\0"))
        return ((one[1], one[2], one[3]) for one in found if one)

    def _listed(self, revisions: Sequence[str]) -> list[str]:
        options = ("--min-parents=1", "--max-parents=1", f"--max-count={_MOST_COMMITS}", "--stdin")
        listed = "".join(f"{one}\n" for one in revisions).encode()
        return self._git.run("rev-list", *options, stdin=listed).decode().split()

    def _resolved(self, revisions: str) -> list[str]:
        found = []
        for word in revisions.split():
            names = [] if word[0] == "-" else self._own.text("rev-parse", word, "--").split()
            if names[-1:] != ["--"] or len(names) == 1:
                raise RepairforgeError(f"--revisions: {self._name} has no revision {word!r}.")
            found += names[:-1]
        return found

    def _proposals(self) -> list[str]:
        listed = self._own.text("for-each-ref", "--format=%(objectname)", *_PROPOSALS)
        return sorted(set(listed.split()))

    @cached_property
    def _sizes(self) -> tuple[IO[bytes], IO[bytes]]:
        return self._reader("--batch-check")

    @cached_property
    def _contents(self) -> tuple[IO[bytes], IO[bytes]]:
        return self._reader("--batch")

    def _reader(self, mode: str) -> tuple[IO[bytes], IO[bytes]]:
        process = self._git.start("cat-file", mode, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self._stack.enter_context(suppress(BrokenPipeError))
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)

    def _ask(self, reader: tuple[IO[bytes], IO[bytes]], blob: str) -> int | None:
        """Its size, if it is there."""
        with suppress(BrokenPipeError):
            reader[0].write(f"{blob}\n".encode())
            reader[0].flush()
        if not (answer := reader[1].readline().split()):
            raise RepairforgeError(f"git stopped while reading {self._name}, at the file {blob}.")
        return int(answer[2]) if answer[1] == b"blob" else None


def _if_plain(mode: str, blob: str) -> str | None:
    return blob if mode in _PLAIN_FILE else None


def _objects_of(repository: Repository, name: str) -> Path:
    """The folder of its objects, if they are all there, and are its own."""
    marker = repository.top / ".git"
    if repository.git_folder != marker:
        raise RepairforgeError(f"{name} has no history: it is not in a git repository.")
    own, common = (
        real_path(repository.top / repository.text("rev-parse", option))
        for option in ("--git-dir", "--git-common-dir")
    )
    if own != marker and "modules" in own.parts and not _is_work_tree(own, common, marker):
        raise RepairforgeError(
            f"{name} is a submodule, whose history another holds. {_CLONE_AGAIN}"
        )
    if os.path.exists(common / "shallow"):
        raise RepairforgeError(
            f"{name} is a shallow clone, which lacks its history. Run `git fetch --unshallow`."
        )
    # Else a download could have the history of any repository on this machine published.
    if not (own == common == marker or _is_work_tree(own, common, marker)) or _borrows(common):
        raise RepairforgeError(f"{name}'s .git leads to another repository's files. {_CLONE_AGAIN}")
    return common / "objects"


def _is_work_tree(own: Path, common: Path, marker: Path) -> bool:
    """Whether the repository itself lists it, as after `git worktree add`."""
    if own.parent != common / "worktrees" or not (own / "gitdir").is_file():
        return False
    return real_path(own / os.fsdecode((own / "gitdir").read_bytes().strip())) == marker


def _borrows(common: Path) -> bool:
    paths = [common / name for name in ("objects", "refs", "packed-refs")]
    for top in paths[:2]:
        paths += (Path(at, one) for at, *names in os.walk(top) for kind in names for one in kind)
    modes = (path.lstat().st_mode for path in paths if os.path.lexists(path))
    alternates = common / "objects" / "info" / "alternates"
    return not all(stat.S_ISREG(one) or stat.S_ISDIR(one) for one in modes) or (
        alternates.exists() and alternates.stat().st_size > 0
    )


def _borrowing(objects: Path, top: Path, *, is_sha256: bool) -> Repository:
    folder = Repository.without_history(top).git_folder
    (folder / "objects").rmdir()
    (folder / "objects").symlink_to(objects)
    # A commit graph is a cache, which could give a commit other parents than it has.
    settings = "[core]\nrepositoryFormatVersion = 1\ncommitGraph = false\n"
    hashes = "[extensions]\nobjectFormat = sha256\n" if is_sha256 else ""
    (folder / "config").write_text(settings + hashes)
    return Repository(top, folder)
