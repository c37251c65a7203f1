"""A whole project that builds: its files, and the compiles and links that build it."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from ..compiler.flags import header_path, is_compiler_name, is_harmless
from ..files.context import pack_context, unpack_context
from ..schemas import Language, RepairforgeError

# The top folder's name in an archive, and the folder below it where a build writes.
TOP, BUILD = "project", "_objects"
# make can name no other path, and a compiler takes no other for a file.
PLAIN_PATH = re.compile(r"\w[\w+.-]*(/\w[\w+.-]*)*", re.ASCII)
_PLAN, _FORMAT_VERSION = "plan/repairforge-build.json", 1
_SYMBOL = re.compile(r"[\w$.@]+", re.ASCII)


@dataclass(frozen=True)
class Step:
    """One compile, run in the project's top folder. It `reads` these of the project's headers."""

    source: str
    language: Language
    flags: tuple[str, ...]
    reads: tuple[str, ...] = ()

    @property
    def object(self) -> str:
        return f"{BUILD}/{self.source}.o"

    @property
    def arguments(self) -> tuple[str, ...]:
        """What follows its flags."""
        language = "c" if self.language == "c" else "c++"
        return "-x", language, "-c", self.source, "-o", self.object


@dataclass(frozen=True)
class Link:
    """Links the objects of `sources` as a shared library, so that none needs a `main`.

    `external` are the symbols that other libraries would give. Any other must be defined, once.
    """

    name: str
    language: Language
    sources: tuple[str, ...]
    external: tuple[str, ...] = ()

    @property
    def output(self) -> str:
        return f"{BUILD}/{self.name}.so"

    @property
    def arguments(self) -> tuple[str, ...]:
        objects = (f"{BUILD}/{source}.o" for source in self.sources)
        external = (f"-Wl,--ignore-unresolved-symbol={symbol}" for symbol in self.external)
        return "-shared", "-o", self.output, *objects, "-Wl,-z,defs", *external, "-lm", "-pthread"


@dataclass(kw_only=True)
class Codebase:
    """`files` are by their paths below the top folder, and have `\\n` line ends.

    `compilers` has the name of each language's. `own` are the files that the project's authors
    wrote: not vendored, generated or private. `inactive` has the start and end of each run of
    a file's text that the preprocessor leaves out, with the directives of its conditionals.
    """

    name: str
    files: dict[str, str]
    steps: list[Step]
    links: list[Link]
    compilers: dict[str, str]
    own: list[str]
    inactive: dict[str, list[list[int]]] = field(default_factory=dict)
    license: str | None = None

    @cached_property
    def included(self) -> frozenset[str]:
        return frozenset(path for step in self.steps for path in step.reads)

    def step(self, source: str) -> Step:
        return next(step for step in self.steps if step.source == source)

    def reached_by(self, paths: Collection[str]) -> list[Step]:
        """The compiles that a change to these files can alter. A new file may hide any header."""
        if any(path not in self.files for path in paths):
            return list(self.steps)
        changed = set(paths)
        return [one for one in self.steps if not changed.isdisjoint((one.source, *one.reads))]

    def plan(self) -> dict[str, Any]:
        """All but its files, for JSON."""
        return asdict(self) | {"format_version": _FORMAT_VERSION, "files": None}

    def members(self) -> dict[str, str]:
        """The files of its archive."""
        texts = {f"{TOP}/{path}": text for path, text in self.files.items()}
        return texts | {_PLAN: json.dumps(self.plan())}

    def pack(self) -> bytes:
        return pack_context({path: text.encode() for path, text in self.members().items()})

    @classmethod
    def unpack(cls, archive: bytes, name: str) -> "Codebase":
        """The inverse of `pack`. The archive may be a stranger's; `name` is for messages."""
        with reading_archive(name):
            top = Path(unpack_context(archive, name)[0]).parent
            paths = (path for path in sorted((top / TOP).rglob("*")) if path.is_file())
            files = {str(one.relative_to(top / TOP)): one.read_bytes().decode() for one in paths}
            return cls.from_plan(json.loads((top / _PLAN).read_bytes()), files)

    @classmethod
    def from_plan(cls, plan: Mapping[str, Any], files: dict[str, str]) -> "Codebase":
        """Call it within `reading_archive`."""
        stored = dict(plan)
        if (version := stored.pop("format_version")) != _FORMAT_VERSION:
            raise RepairforgeError(f"A project has format version {version}. Upgrade repairforge.")
        steps = [Step(**with_tuples(one)) for one in stored["steps"]]
        links = [Link(**with_tuples(one)) for one in stored["links"]]
        found = cls(**{**stored, "files": files, "steps": steps, "links": links})
        if not found._is_safe():
            raise ValueError
        return found

    def _is_safe(self) -> bool:
        """Whether its Makefile and its commands run only a compiler, on its own files."""
        flags = {flag for step in self.steps for flag in step.flags}
        names = [step.source for step in self.steps] + [link.name for link in self.links]
        sources = {step.source for step in self.steps}
        languages = {one.language for one in self.steps} | {one.language for one in self.links}
        return (
            all(is_harmless(flag) or header_path(flag) for flag in flags)
            and all(map(PLAIN_PATH.fullmatch, names))
            and all(map(is_compiler_name, self.compilers.values()))
            and languages <= self.compilers.keys()
            and self.compilers.keys() <= {"c", "cpp"}
            and sources <= self.files.keys()
            and all(sources.issuperset(link.sources) for link in self.links)
            and all(_SYMBOL.fullmatch(one) for link in self.links for one in link.external)
            and not any(map(is_reserved, self.files))
        )


def is_reserved(path: str) -> bool:
    """Whether a checkout or its build has a file there of its own, or make would read it."""
    parts = PurePosixPath(path).parts
    is_hidden = any(part.startswith(".") for part in parts)
    return is_hidden or parts[0].lower() in (
        BUILD,
        "makefile",
        "gnumakefile",
        "compile_commands.json",
    )


@contextmanager
def reading_archive(name: str) -> Iterator[None]:
    """Gives one message for whatever is wrong in a project's archive."""
    try:
        yield
    except (AttributeError, FileNotFoundError, LookupError, TypeError, ValueError):
        raise RepairforgeError(
            f"{name} is damaged, or does not hold a project that is safe to build."
        ) from None


def with_tuples(fields: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of a `Step` or a `Link`, from JSON."""
    return {key: tuple(one) if isinstance(one, list) else one for key, one in fields.items()}
