"""Puts a project's surveys together as a codebase, and finds out what links with what."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ...project.building import Builder
from ...project.codebase import BUILD, Codebase, Link, Step
from ...project.headers import HAS_INCLUDE, included_names
from ...project.snapshot import Snapshot
from ...syntax.directives import CONDITIONAL, Directive, find_conditionals, tokens_and_directives
from .layout import Layout
from .survey import Survey

_OBJECT = re.compile(rf"{BUILD}/([\w+./-]+?)\.o\b(?![\w.+/-])")
_UNDEFINED = re.compile(r"undefined (?:references? to [`‘']|symbol: )([\w$.@]+)")
_MOST_LINKS = 16


def assemble(
    snapshot: Snapshot, layout: Layout, surveys: Sequence[Survey], compilers: dict[str, str]
) -> Codebase:
    """It has only the files that the build reads, and the licences. It has no links yet."""
    steps = list({one.step.source: one.step for one in surveys if one.step}.values())
    active = defaultdict[str, set[int]](set)
    for survey in surveys:
        for path, lines in survey.active.items():
            active[path].update(lines)
    texts = layout.files
    tested = {
        name for path in active for _, name in included_names(texts[path].encode(), HAS_INCLUDE)
    }
    names = {name for path in active for _, name in included_names(texts[path].encode())}
    # A header may be looked for and not read, or be read by another of its paths.
    copies = {texts[path] for path in active}
    also = [
        path
        for path in texts.keys() - active.keys()
        if any(
            f"/{path}".endswith(f"/{name}")
            for name in (tested | names if texts[path] in copies else tested)
        )
    ]
    paths = sorted({*active, *also, *map(layout.path, snapshot.notices)} & texts.keys())
    own = sorted({layout.path(file.path) for file in snapshot.files} & active.keys())
    return Codebase(
        name=snapshot.name,
        files={path: texts[path] for path in paths},
        steps=steps,
        links=[],
        compilers={
            language: compilers[language] for language in sorted({one.language for one in steps})
        },
        own=own,
        inactive={path: inactive_spans(texts[path], sorted(active[path])) for path in own},
        license=snapshot.provenance.get("license"),
    )


def inactive_spans(text: str, active: Sequence[int]) -> list[list[int]]:
    """A branch with no line that gives output is taken as inactive."""
    directives = (one for one in tokens_and_directives(text) if isinstance(one, Directive))
    branches = [one for one in directives if one.name in CONDITIONAL]
    taken, open_branches = set[int](), list[Directive]()
    for directive in branches:
        if not directive.name.startswith("if") and open_branches:
            start = open_branches.pop()
            lines = start.tokens[-1].line + 1, directive.tokens[0].line
            if bisect_left(active, lines[0]) < bisect_left(active, lines[1]):
                taken.add(start.start)
        if directive.name != "endif":
            open_branches.append(directive)
    return [
        [span.start, span.stop] for one in find_conditionals(branches, taken) for span in one.unread
    ]


def find_links(builder: Builder, targets: Mapping[str, str]) -> list[Link]:
    """One link of all, or else one for each program: those that clash, each with all the rest.

    `targets` has the library or program that some sources are built into.
    """
    steps = builder.codebase.steps
    clashing = _clashing(builder, steps)
    shared = [step for step in steps if step.source not in clashing]
    programs = defaultdict[str, list[Step]](list)
    for step in (step for step in steps if step.source in clashing):
        programs[targets.get(step.source, step.source)].append(step)
    links: list[Link] = []
    for own in _groups(builder, shared, list(programs.values())):
        if len(links) < _MOST_LINKS and (
            link := _working_link(builder, f"link{len(links) + 1}", own)
        ):
            links.append(link)
    return links


def _groups(
    builder: Builder, shared: list[Step], programs: list[list[Step]]
) -> Iterator[list[Step]]:
    for own in programs[:_MOST_LINKS] or [[]]:
        parts = [[step] for step in own] if len(own) > 1 and _clashing(builder, own) else [own]
        yield from ([*part, *shared] for part in parts if part or shared)


def _link(name: str, steps: Sequence[Step]) -> Link:
    return Link(name, max(step.language for step in steps), tuple(step.source for step in steps))


def _clashing(builder: Builder, steps: Sequence[Step]) -> set[str]:
    """The sources that define a symbol which another defines too."""
    output = builder.link_output(_link("trial", steps), "-Wl,-z,undefs")
    lines = output.splitlines()
    said = [
        f"{before} {line}" if "in function" in before else line
        for before, line in pairwise(["", *lines])
        if "multiple definition" in line
    ]
    return set(_OBJECT.findall(" ".join(said)))


def _working_link(builder: Builder, name: str, steps: Sequence[Step]) -> Link | None:
    link = _link(name, steps)
    undefined = _UNDEFINED.findall(builder.link_output(link, "-Wl,--no-demangle"))
    link = replace(link, external=tuple(sorted(set(undefined))))
    return None if builder.link({}, [link]) else link
