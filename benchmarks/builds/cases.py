"""Runs `fix --write` on small broken projects, and then builds and runs each with a plain compiler.

    python -m benchmarks.builds.cases [FILE] [--gcc15 DIR] [--only NAME...] [--files]

FILE is `cases.txt` or `more_cases.txt`, beside this file, or JSON Lines with `files`, `sources`,
`flags`, `compiler` and `output`. A case for gcc 15 is skipped unless DIR, its `bin`, is given.
"""

import argparse
import io
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from repairforge.cli.main import main as repairforge

CASES = Path(__file__).with_name("cases.txt")
_CASE = re.compile(r"^=== (.*)\n((?:has: .*\n)*)((?s:.*?))(?=^=== |\Z)", re.MULTILINE)
_FILE = re.compile(r"^--- (old )?(\S+)\n((?s:.*?))(?=^--- |\Z)", re.MULTILINE)


class Case(NamedTuple):
    """`committed` are files as git last saw them. The patch must add each text of `added`."""

    name: str
    compiler: str
    flags: list[str]
    outcome: str
    files: dict[str, str]
    committed: dict[str, str]
    added: list[str]

    @property
    def sources(self) -> list[str]:
        return [path for path in self.files if path.endswith((".c", ".cpp"))]


def read_cases(path: Path = CASES) -> Iterator[Case]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".jsonl":
        for row in map(json.loads, text.splitlines()):
            compiler = row["compiler"].replace("gcc12", "gcc")
            yield Case(
                row["id"], compiler, row["flags"], row["output"].strip(), row["files"], {}, []
            )
    for head, added, body in _CASE.findall(text):
        name, compiler, flags, outcome = map(str.strip, head.split("|"))
        listed = _FILE.findall(body)
        files, old = (
            {path: one for mark, path, one in listed if mark == wanted} for wanted in ("", "old ")
        )
        yield Case(
            name, compiler, flags.split(), outcome, files, old, re.findall("has: (.*)", added)
        )


def write_case(
    case: Case, folder: Path, compilers: tuple[str, str], *, database: bool = True
) -> None:
    def save(files: dict[str, str]) -> None:
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")

    if case.committed:
        save(case.files | case.committed)
        for command in (
            "init -q",
            "add .",
            "-c user.name=test -c user.email=test@localhost commit -qm old",
        ):
            subprocess.run(["git", *command.split()], cwd=folder, check=True)
    save(case.files)
    entries = [
        {
            "directory": ".",
            "file": one,
            "arguments": [compilers[one[-1] != "c"], *case.flags, "-c", one],
        }
        for one in case.sources
    ]
    save({"compile_commands.json": json.dumps(entries)} if database else {})


def verdict(
    case: Case, folder: Path, compilers: tuple[str, str], *, database: bool = True
) -> tuple[str, str]:
    """`right`, `declined`, `called sound` or `wrong`; and all that `fix` printed."""
    write_case(case, folder, compilers, database=database)
    named = ["."] if database else [*case.sources, f"--cflags={' '.join(case.flags)}"]
    printed = io.StringIO()
    with chdir(folder), redirect_stdout(printed), redirect_stderr(printed):
        options = (
            "--write",
            "--no-model",
            "--workers=1",
            "--cc",
            compilers[0],
            "--cxx",
            compilers[1],
        )
        status = repairforge(["fix", *named, *options])
    now = {path: (folder / path).read_text(encoding="utf-8") for path in case.files}
    changed = [path for path in now if now[path] != case.files[path]]
    if not changed:
        found = (
            "right"
            if case.outcome == ("DECLINED" if status else "SOUND")
            else "declined"
            if status
            else "called sound"
        )
    else:
        is_fair = not any(path.startswith("vendor/") for path in changed)
        is_fair &= all(text in "".join(now[path] for path in changed) for text in case.added)
        found = (
            "right"
            if is_fair and not status and _output(case, folder, compilers) == case.outcome
            else "wrong"
        )
    return found, printed.getvalue()


def compilers_for(case: Case, gcc15: Path | None) -> tuple[str, str] | None:
    if case.compiler == "gcc15":
        return (str(gcc15 / "gcc"), str(gcc15 / "g++")) if gcc15 else None
    return ("clang", "clang++") if case.compiler == "clang" else ("gcc", "g++")


def _output(case: Case, folder: Path, compilers: tuple[str, str]) -> str | None:
    commands = [
        [compilers[one[-1] != "c"], *case.flags, "-c", one, "-o", f"{one}.o"]
        for one in case.sources
    ]
    linker = compilers[any(one.endswith(".cpp") for one in case.sources)]
    commands += [
        [linker, *(f"{one}.o" for one in case.sources), "-o", "program", "-lm"],
        ["./program"],
    ]
    for command in commands:
        if (
            done := subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        ).returncode:
            return None
    return done.stdout.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, default=CASES)
    parser.add_argument("--gcc15", type=Path, help="the folder that holds its gcc and g++")
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME")
    parser.add_argument(
        "--files", action="store_true", help="name files and flags, with no database"
    )
    parser.add_argument("--verbose", action="store_true", help="show each patch")
    arguments = parser.parse_args()
    counts = Counter[str]()
    for case in read_cases(arguments.cases):
        compilers = compilers_for(case, arguments.gcc15)
        if compilers and case.name in (arguments.only or [case.name]):
            with tempfile.TemporaryDirectory() as folder:
                found, printed = verdict(
                    case, Path(folder), compilers, database=not arguments.files
                )
            counts[found] += 1
            if found != "right" or arguments.verbose:
                print(f"{case.name}: {found}\n{printed}", flush=True)
    print(dict(counts))


if __name__ == "__main__":
    main()
