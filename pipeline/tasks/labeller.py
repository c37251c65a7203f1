"""Asks the compiler whether a break fails as it should, and makes the task."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from random import Random

from ...compiler.diagnostics import error_class
from ...files.edits import Edit, edit_files
from ...files.patch import make_patch
from ...perturb.breaks.module import Break
from ...perturb.breaks.scene import Scene
from ...project.building import Builder, Changed, Failure
from ...project.codebase import Codebase, Link, Step
from ...schemas import content_hash
from ...schemas.tasks import Task
from .excerpts import excerpts_for
from .stopping import Stops

# A task has to fit a prompt, and stay small beside its project.
_LONGEST_LOG, _LONGEST_PATCH = 8000, 6000
_NEAR_LINES = 3


class RejectedError(Exception):
    """Its one argument is the outcome that is counted."""


@dataclass(frozen=True)
class Checked:
    """A break, or two, with what the build then prints."""

    kinds: tuple[str, ...]
    broken: Break
    failure: Failure

    @property
    def edits(self) -> list[Edit]:
        return list(chain(*self.broken.sites))

    @property
    def spans_files(self) -> bool:
        """Whether its fix is in another file than its error, or in several."""
        return {edit.path for edit in self.edits} != {self.failure.path}


@dataclass(frozen=True)
class Labeller:
    """`nearby` are the other sources whose compilers are kept up, so a check there is cheap."""

    scene: Scene
    builder: Builder
    nearby: Sequence[str]

    def check(self, kind: str, found: Break) -> Checked:
        """Raises `RejectedError` unless the break fails as its module expects."""
        if not all(self.scene.may_edit(edit.path) for edit in chain(*found.sites)):
            raise RejectedError("out_of_bounds")
        if len(found.sites) > 1 and not found.is_certain:
            fails = [self._fails_alone(site, found) for site in found.sites]
            sites = [site for site, is_kept in zip(found.sites, fails, strict=True) if is_kept]
            # A user that needs no mending, or that cannot be checked, came along with the change.
            rest = (site for site in found.sites if site not in sites and found.before)
            found = replace(found, sites=sites, before=[*found.before, *chain(*rest)])
        failure = self._failure(found)
        if not re.search(found.expects, failure.message):
            raise RejectedError("unexpected_error")
        return Checked((kind,), found, failure)

    def id_of(self, found: Break) -> str:
        """Of its task, if every site fails. It costs no compile."""
        codebase = self.builder.codebase
        return content_hash(
            codebase.name, _fix(codebase, _edited(codebase, [*chain(*found.sites)]))
        )

    def joined(self, first: Checked, second: Checked) -> Checked:
        """Both at once. The second is from another scene."""
        one, other = first.broken, second.broken
        both = replace(
            one,
            sites=[*one.sites, *other.sites],
            before=[*one.before, *other.before],
            brought=[*one.brought, *other.brought],
            evidence=[*one.evidence, *other.evidence],
        )
        step, kinds = self.scene.step, first.kinds + second.kinds
        is_apart = {edit.path for edit in second.edits}.isdisjoint((step.source, *step.reads))
        if one.stage == "link" or not is_apart:
            raise RejectedError("overlaps")  # The second would change the log.
        return Checked(kinds, both, first.failure)

    def task(self, checked: Checked, problem: str, rng: Random) -> Task:
        step = self.scene.step
        compiler = self.builder.compiler.driver(step.language).version
        task = make_task(checked, self.builder.codebase, step, compiler, rng)
        return replace(task, problem=problem)

    def _failure(self, found: Break) -> Failure:
        step, edits = self.scene.step, list(chain(*found.sites))
        changed = _edited(self.builder.codebase, edits)
        if found.stage == "link":
            failure = self.builder.build(changed, step.source)
        else:
            failure = self._first_failure(found, edits, changed) if edits else None
        if failure is None:
            raise RejectedError("builds")
        if isinstance(failure.failed, Link) != (found.stage == "link"):
            raise RejectedError("unexpected_error")
        if found.stage != "link" and failure.path not in self.builder.codebase.files:
            raise RejectedError("error_outside_project")
        return failure

    def _first_failure(
        self, found: Break, edits: Sequence[Edit], changed: Changed
    ) -> Failure | None:
        """The rest of a file is slow to compile, and after a plain error it adds nothing."""
        step = self.scene.step
        until = self._last_offset(edits, changed) if found.stage == "parse" else None
        failure = self.builder.compile(step, changed, until=until) if until else None
        return failure or self.builder.compile(step, changed)

    def _fails_alone(self, site: Sequence[Edit], found: Break) -> bool:
        builder, scene = self.builder, self.scene
        changed = _edited(self.builder.codebase, site)
        if found.stage == "link":
            return builder.build(changed) is not None
        steps = [
            one
            for one in builder.codebase.reached_by(changed)
            if one.source in (scene.path, *self.nearby)
        ]
        for step in sorted(steps, key=lambda one: one != scene.step)[:1]:
            may_stop = step == scene.step and found.stage == "parse"
            until = self._last_offset(site, changed) if may_stop else None
            return bool(builder.compile(step, changed, until=until))
        return False

    def _last_offset(self, edits: Sequence[Edit], changed: Changed) -> int | None:
        step, files = self.scene.step, self.builder.codebase.files
        old, new = files[step.source], changed.get(step.source) or files[step.source]
        if old.count("{") - old.count("}") != new.count("{") - new.count("}"):
            return None  # The compiler misreads the rest of the file.
        if any(edit.path in step.reads for edit in edits):
            return len(new) if step.language == "c" else None
        return self._stops.after([edit for edit in edits if edit.path == step.source])

    @cached_property
    def _stops(self) -> Stops:
        return Stops(self.scene.source)


def make_task(checked: Checked, codebase: Codebase, step: Step, compiler: str, rng: Random) -> Task:
    """`step` shows the break. Raises `RejectedError`."""
    files, edits, failure = codebase.files, checked.edits, checked.failure
    broken = _edited(codebase, edits)
    fix = _fix(codebase, broken)
    earlier = _edited(
        codebase,
        [*(one for one in edits if one not in checked.broken.brought), *checked.broken.before],
    )
    change = make_patch(earlier, {path: broken.get(path, files[path]) for path in earlier})
    if max(len(fix), len(change)) > _LONGEST_PATCH or len(failure.log) > _LONGEST_LOG:
        raise RejectedError("too_long")
    return Task(
        id=content_hash(codebase.name, fix),
        project=codebase.name,
        language=step.language,
        license=codebase.license,
        kinds=checked.kinds,
        difficulty=_difficulty(checked, codebase),
        build_log=failure.log,
        error_path=failure.path,
        error_line=failure.line,
        error_message=failure.message,
        error_class=error_class(failure.message, step.language),
        fix_patch=fix,
        change=change or None,
        # A link error names no source, so the Makefile's order must not point at one.
        first_source=(codebase.steps[0] if isinstance(failure.failed, Link) else step).source,
        excerpts=excerpts_for(files, edits, checked.broken.evidence, failure.places[:1], rng),
        problem=codebase.name,
        compiler=compiler,
    )


def _fix(codebase: Codebase, broken: Mapping[str, str]) -> str:
    return make_patch(broken, {path: codebase.files[path] for path in broken})


def _edited(codebase: Codebase, edits: Sequence[Edit]) -> dict[str, str]:
    try:
        return edit_files(codebase.files, edits)
    except ValueError:
        raise RejectedError("overlaps") from None


def _difficulty(checked: Checked, codebase: Codebase) -> str:
    failure, edits = checked.failure, checked.edits
    if len(checked.kinds) > 1 or checked.spans_files:
        return "hard"
    text = codebase.files[edits[0].path]
    lines = (text.count("\n", 0, edit.start) + 1 for edit in edits)
    is_near = all(abs(line - (failure.line or 0)) <= _NEAR_LINES for line in lines)
    return "easy" if is_near and not checked.broken.before else "medium"
