"""Compiles one commit with some of its hunks undone, and makes tasks of those that fail."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Self, TypeVar, cast
from weakref import WeakKeyDictionary

from ....compiler import Compiler, Unit
from ....compiler.flags import makes_warnings_errors
from ....files.edits import Edit, edit_files
from ....perturb.breaks.module import Break
from ....project.bounds import EntryRefusedError
from ....project.building import Builder, Changed, Failure
from ....project.checkout import failure_line
from ....project.codebase import Codebase, Step
from ....project.support import fit_flags
from ....schemas import content_hash
from ....schemas.tasks import Task
from ..assembling import find_links, inactive_spans
from ..labeller import Checked, RejectedError, make_task
from ..survey import clean_step, unoptimised, with_headers
from .candidates import Candidate
from .hunks import Hunk, is_name

_T = TypeVar("_T")
_MOST_VERDICTS, _MOST_EVIDENCE, _LONGEST_DECLARATION = 1000, 4, 300
# No C since 1999 allows these. Older compilers only warn, and the link or the program then fails.
_NOT_C99 = ("implicit-function-declaration", "implicit-int", "int-conversion")
_C90 = re.compile(r"-ansi|-std=.*(89|90|1990|199409)")
_verdicts = WeakKeyDictionary[Compiler, OrderedDict[tuple[object, ...], Any]]()


class Found(NamedTuple):
    """The `sites` of a break, with the hunks that its task shows as the change."""

    kinds: tuple[str, ...]
    sites: Sequence[Hunk]
    change: Sequence[Hunk]
    failure: Failure


class _Built(NamedTuple):
    """A step with the flags that it passes and the headers that it does read, and its object."""

    step: Step
    code: bytes


class Trial:
    """If it `is_strict`, sources get the warnings of synthetic tasks; else just their own."""

    def __init__(self, candidate: Candidate, compiler: Compiler, *, is_strict: bool) -> None:
        self.candidate, self._compiler, self._is_strict = candidate, compiler, is_strict
        steps = [replace(one, flags=()) for one in candidate.steps]
        self._unbuilt = Codebase(
            name="", files=candidate.files, steps=steps, links=[], compilers={}, own=[]
        )
        self._builders: list[Builder] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._compiler.close()  # Its servers hold this commit's headers.
        for builder in self._builders:
            builder.close()

    def undone(self, edits: Iterable[Edit]) -> dict[str, str]:
        return edit_files(self.candidate.files, edits)

    def fails_at_a_glance(self, step: Step, changed: Changed) -> bool:
        """With its own flags, and as cheaply as those allow."""

        def fails() -> bool:
            unit = self._builder.unit(self._fitted(step), changed)
            if any(makes_warnings_errors(flag) for flag in step.flags):
                return not isinstance(self._compiler.assembly(unit, fast=False), bytes)
            return self._compiler.first_error(unit, fast=False) is not None

        return self._remembered("glance", step, changed, fails)

    def builds(self, step: Step) -> bool:
        return self._built(step) is not None

    def failure(self, step: Step, changed: Changed) -> Failure | None:
        """Of a step that `builds`."""
        built = cast(_Built, self._built(step)).step
        return self._remembered("log", step, changed, lambda: self._builder.compile(built, changed))

    def link_failure(self, changed: Changed) -> Failure | None:
        return self._linked.link(changed) if self._compiled.steps else None

    def codebase(self, found: Sequence[Found]) -> Codebase:
        codebase, inactive = self._with_links(found), {}
        for path in sorted({site.path for one in found for site in one.sites}):
            with suppress(EntryRefusedError, LookupError, ValueError):
                reader = min(codebase.reached_by([path]), key=lambda one: one.source != path)
                active = with_headers(reader, self._builder).active[path]
                inactive[path] = inactive_spans(codebase.files[path], sorted(active))
        return replace(codebase, inactive=inactive)

    def _with_links(self, found: Sequence[Found]) -> Codebase:
        """A part of a project is linked only if that is what fails."""
        is_needed = any(not isinstance(one.failure.failed, Step) for one in found)
        if not (is_needed or self.candidate.is_whole):
            return self._compiled
        # The Makefile names the symbols that it excuses, so they must not give a fix away.
        sites = [site for one in found for site in one.sites]
        brought = {name for one in sites for name in {*one.added} - {*one.lost} if is_name(name)}
        external = " ".join(one for link in self._linked.codebase.links for one in link.external)
        is_told = not is_needed and any(name in external for name in brought)
        return self._compiled if is_told else self._linked.codebase

    def task(self, found: Found, codebase: Codebase, origin: str, rng: Random) -> Task:
        """Raises `RejectedError`."""
        candidate, failure = self.candidate, found.failure
        if isinstance(step := failure.failed, Step):
            if failure.path not in codebase.files:
                raise RejectedError("error_outside_project")
            failure = replace(failure, log=failure.log + failure_line(codebase, step))
        else:
            step = codebase.reached_by([one.path for one in found.sites])[0]
        broken = Break(
            sites=[[one.undo] for one in found.sites],
            expects="",
            before=[one.undo for one in found.change],
            evidence=list(self._evidence(found, step))[:_MOST_EVIDENCE],
        )
        version = self._compiler.driver(step.language).version
        task = make_task(Checked(found.kinds, broken, failure), codebase, step, version, rng)
        return replace(
            task,
            id=content_hash(task.id, candidate.commit),
            origin=origin,
            problem=f"{codebase.name}@{candidate.commit}",
            commit=candidate.commit,
            date=candidate.date,
        )

    def _evidence(self, found: Found, step: Step) -> Iterator[tuple[str, int, int]]:
        """Where each name that the fix brings, or the error quotes, first stands in code."""
        brought = (name for site in found.sites for name in site.added if name not in site.lost)
        quoted = re.findall(r"(\w+)(?:\([^’']*)?[’']", found.failure.message)
        shown = {name for hunk in found.change for name in hunk.added}
        for name in dict.fromkeys(one for one in (*brought, *quoted) if is_name(one)):
            pattern = re.compile(rf"(?m)^(?![ \t]*(/[/*]|\*|# *include)).*?\b{name}\b")
            for path in (*step.reads, step.source) if name not in shown else ():
                if first := pattern.search(text := self.candidate.files[path]):
                    end = text.find(";", first.end(), first.end() + _LONGEST_DECLARATION)
                    yield path, first.start(), max(first.end(), end)
                    break

    @cached_property
    def _builder(self) -> Builder:
        self._builders.append(Builder(self._unbuilt, self._compiler))
        return self._builders[-1]

    @cached_property
    def _compiled(self) -> Codebase:
        candidate = self.candidate
        built = {step: one.step for step in candidate.steps if (one := self._built(step))}
        kept = {*candidate.notices, *(path for one in built for path in (one.source, *one.reads))}
        files = {path: text for path, text in candidate.files.items() if path in kept}
        read = {path for one in built.values() for path in (one.source, *one.reads)}
        name = self._compiler.toolchain.name
        return Codebase(
            name=candidate.project,
            files=files,
            steps=sorted(built.values(), key=lambda one: one.source),
            links=[],
            compilers={one: name(one) for one in sorted({step.language for step in built})},
            own=[path for path in candidate.own if path in read],
            license=candidate.license,
        )

    @cached_property
    def _linked(self) -> Builder:
        objects = dict(filter(None, map(self._built, self.candidate.steps)))
        builder = Builder(replace(self._compiled), self._compiler, objects.get)
        self._builders.append(builder)
        builder.codebase.links = find_links(builder, {})
        return builder

    def _fitted(self, step: Step) -> Step:
        flags = fit_flags(Unit("", step.language, step.flags), self._compiler)[0].flags
        if step.language == "c" and not self._is_strict and not any(map(_C90.fullmatch, flags)):
            flags += tuple(f"-Werror={name}" for name in _NOT_C99)
        return replace(step, flags=unoptimised(flags))

    def _built(self, step: Step) -> _Built | None:
        def build() -> _Built | None:
            fitted, builder = self._fitted(step), self._builder
            lenient = self._compiler.driver(step.language).installation.old_c_flags
            for flags in dict.fromkeys((fitted.flags, (*lenient, *fitted.flags))):
                with suppress(EntryRefusedError):
                    clean = clean_step(
                        replace(fitted, flags=flags), builder, is_strict=self._is_strict
                    )
                    reads = builder.headers_read(clean)
                    return _Built(replace(clean, reads=reads), builder.object_of(clean))
            return None

        return self._remembered("build", step, {}, build)

    def _remembered(self, question: str, step: Step, changed: Changed, ask: Callable[[], _T]) -> _T:
        """By the contents of all that the step may read, so other commits share the answer."""
        files = {**self.candidate.files, **changed}
        texts = (files.get(path) or "" for path in (step.source, *step.reads))
        absent = tuple(path for path in step.reads if files.get(path) is None)
        known = _verdicts.setdefault(self._compiler, OrderedDict())
        key = question, self._is_strict, step, absent, content_hash(*texts)
        if key not in known:
            known[key] = ask()
            if len(known) > _MOST_VERDICTS:
                known.popitem(last=False)
        known.move_to_end(key)
        return cast(_T, known[key])
