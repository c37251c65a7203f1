"""A project's archive: its codebase today, and its codebase at each commit that a task is from.

Versions of a file share nearly all their lines. So the archive has one pool of lines for each
path, and a version is a list of runs in that pool.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from ..files.context import MOST_BYTES, pack_context, unpack_context
from ..schemas import RepairforgeError
from .codebase import Codebase, reading_archive

_LINES, _COMMITS, _VERSIONS = "lines", "commits", "plan/versions.json"
# Runs are pairs of numbers: the first line, from 0, and the line after the last.
_Runs = list[list[int]]


def pack_project(today: Codebase, commits: Iterable[tuple[str, Codebase]] = ()) -> bytes:
    """It is smallest when neighbouring commits follow each other."""
    members, pools = today.members(), defaultdict[str, _Pool](_Pool)
    numbers, versions = dict[tuple[str, str], int](), list[tuple[str, _Runs]]()
    for commit, codebase in commits:
        for path, text in codebase.files.items():
            if (path, text) not in numbers:
                numbers[path, text] = len(versions)
                versions.append((path, pools[path].add(text)))
        plan = codebase.plan() | {"files": [numbers[one] for one in codebase.files.items()]}
        members[f"{_COMMITS}/{commit}"] = json.dumps(plan)
    if versions:
        members[_VERSIONS] = json.dumps(versions, separators=(",", ":"))
    # Each has a folder of its own, since one commit's file may be another's folder.
    for number, (path, pool) in enumerate(pools.items()):
        members[f"{_LINES}/{number}/{path}"] = "\n".join(pool.lines)
    return pack_context({name: text.encode() for name, text in members.items()})


class _Pool:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._starts: dict[tuple[str, ...], int] = {}

    def add(self, text: str) -> _Runs:
        pool, lines, runs = self.lines, text.split("\n"), _Runs()
        for at, line in enumerate(lines):
            if runs and pool[runs[-1][1] : runs[-1][1] + 1] == [line]:
                runs[-1][1] += 1
                continue
            # One line alone, such as `}`, would start a run that ends at once.
            start = self._starts.setdefault(tuple(lines[at : at + 3]), len(pool))
            if start == len(pool):
                pool.append(line)
            if runs and runs[-1][1] == start:
                runs[-1][1] += 1
            else:
                runs.append([start, start + 1])
        return runs


class StoredProject:
    """The inverse of `pack_project`. The archive may be a stranger's; `name` is for messages."""

    def __init__(self, archive: bytes, name: str) -> None:
        self.archive, self._name = archive, name
        self._codebases: dict[str | None, Codebase] = {}
        self._texts: dict[int, tuple[str, str]] = {}

    def codebase(self, commit: str | None = None) -> Codebase:
        """Today's if there is no `commit`. Each call with one commit gives the same object."""
        if commit not in self._codebases:
            found = self._at(commit) if commit else Codebase.unpack(self.archive, self._name)
            self._codebases.setdefault(commit, found)
        return self._codebases[commit]

    def codebases(self) -> Iterator[Codebase]:
        return map(self.codebase, (None, *self.commits))

    @cached_property
    def commits(self) -> list[str]:
        return sorted(path.name for path in self._top.glob(f"{_COMMITS}/*"))

    def _at(self, commit: str) -> Codebase:
        if commit not in self.commits:
            raise RepairforgeError(f"{self._name} lacks the commit {commit[:64]!r}.")
        with reading_archive(self._name):
            plan = json.loads((self._top / _COMMITS / commit).read_bytes())
            files, size = {}, 0
            for path, text in map(self._version, plan["files"]):
                if (size := size + len(text)) > MOST_BYTES:
                    raise ValueError
                files[path] = text
            return Codebase.from_plan(plan, files)

    def _version(self, number: int) -> tuple[str, str]:
        if number not in self._texts:
            path, runs = self._versions[number]
            pool, parts, size = self._pools[path], [], 0
            for start, stop in runs:
                parts.append("\n".join(pool[start:stop]))
                if (size := size + len(parts[-1]) + 1) > MOST_BYTES:
                    raise ValueError
            self._texts[number] = path, "\n".join(parts)
        return self._texts[number]

    @cached_property
    def _top(self) -> Path:
        with reading_archive(self._name):
            return Path(unpack_context(self.archive, self._name)[0]).parent

    @cached_property
    def _versions(self) -> list[tuple[str, _Runs]]:
        return list(json.loads((self._top / _VERSIONS).read_bytes()))

    @cached_property
    def _pools(self) -> dict[str, list[str]]:
        return {
            str(path.relative_to(folder)): path.read_bytes().decode().split("\n")
            for folder in (self._top / _LINES).iterdir()
            for path in folder.rglob("*")
            if path.is_file()
        }
