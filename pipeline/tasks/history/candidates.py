"""Chooses the commits to try, likeliest first, and copies what a worker needs of each."""

import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from itertools import chain, zip_longest

from ....project.bounds import is_code
from ....project.codebase import Step, with_tuples
from ....project.history import Commit
from ....project.provenance import license_named_by
from ....schemas import content_hash
from ....syntax.languages import language_of_file
from .following import Following
from .hunks import Hunk, hunks_between, is_name
from .mending import why_unworkable
from .old_files import OldProject, OldTrees, WithheldError, has_clash, nearness

_HINT = re.compile(
    r"""\b(build|compil\w*|link(er|ing)|undefined|undeclared|gcc|g\+\+|clang|werror|syntax|ftbfs
      | includes?|missing|forgot\w*|typos?|oops|broken?|breakage|merge|rebase|fixup|ci)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_STRONG_HINT = re.compile(
    r"(?i)\b(fix\w*|broken?|fail\w*|error)\b.*\b(build|compil)"
    r"|\b(build|compil\w*) (fix|err|fail|iss|br)"
    r"|\b(missing|forgot\w*) .*(include|header|semicolon|paren|brace)|undeclared|syntax err"
)
_OTHER_PLATFORM = re.compile(
    r"(?i)\b(win(dows|32|64)?|msvc|visual|vs ?20\d\d|mingw\w*|cygwin|mac ?(os)?x?|os ?x|darwin|ios"
    r"|\w*bsd|solaris|sunos|aix|z/?os|os390|ibm ?i|android|haiku|emscripten|wasm|plan ?9|arm\w*)\b"
)
_ABOUT_LINKING = re.compile(
    r"(?i)\b(link(er|ing|age|.time| err| fail)|(undefined|multiple|duplicate) (ref|sym|def))"
)
_BUILD_SCRIPT = re.compile(
    r"(?i)(.*/)?(cmakelists|\w*makefile|configure|meson)[^/]*|.*\.(cmake|in)"
)
# Every commit of so short a history is tried, and with more compiles.
SHORT_HISTORY = 200
_MOST_CHANGED_FILES, _MOST_HUNKS, _MOST_SEARCHED, _MOST_NAMES = 100, 2000, 100, 20
_SOON_SECONDS, _MOST_CACHED, _MOST_SAMPLED = 3600, 256, 50
# A larger source is slow to compile, so it is built only if the commit changes it.
_LARGEST_BYSTANDER = 200_000
# How many sources a C++ one counts as.
_CPP_COST = 3


@dataclass(kw_only=True)
class Candidate:
    """`files` are the commit's. `before` has those that differ in its parent; None if absent there.

    `steps` have the sources that the commit bears on most first, and `reads` that may be too many.
    It `is_whole` if those are all of its sources. `own` are the files that a fix may edit.
    If it `is_worth_more`, more of its parent is compiled in the search for a break.
    """

    project: str
    commit: str
    date: str
    time: int
    license: str | None
    files: dict[str, str]
    before: dict[str, str | None]
    steps: list[Step]
    own: list[str]
    notices: list[str]
    is_whole: bool
    may_mend: bool
    is_worth_more: bool
    is_about_linking: bool

    @cached_property
    def hunks(self) -> list[Hunk]:
        """Those that a fix may hold."""
        own = {path: text for path, text in self.before.items() if path in self.own}
        return hunks_between(own, self.files)


def pack_candidates(candidates: Sequence[Candidate | str]) -> bytes:
    """A text in a candidate's place says why its commit cannot be tried."""
    numbers: dict[str | None, int] = {}

    def numbered(texts: Mapping[str, str | None]) -> dict[str, int]:
        return {path: numbers.setdefault(text, len(numbers)) for path, text in texts.items()}

    rows = [
        vars(one)
        | {"files": numbered(one.files), "before": numbered(one.before)}
        | {"steps": list(map(asdict, one.steps))}
        for one in candidates
        if isinstance(one, Candidate)
    ]
    reasons = [one for one in candidates if isinstance(one, str)]
    return gzip.compress(json.dumps([list(numbers), rows, reasons]).encode(), 1, mtime=0)


def unpack_candidates(packed: bytes) -> Iterator[Candidate | str]:
    texts, rows, reasons = json.loads(gzip.decompress(packed))
    yield from reasons
    for row in rows:
        for kind in ("files", "before"):
            row[kind] = {path: texts[number] for path, number in row[kind].items()}
        yield Candidate(**row | {"steps": [Step(**with_tuples(one)) for one in row["steps"]]})


class Chooser:
    """`counts` has why commits, and hunks of them, were passed over without a compile."""

    def __init__(self, project: OldProject, commits: Sequence[Commit], most_sources: int) -> None:
        self._project, self._most_sources = project, most_sources
        self._times = {one.id: one.time for one in commits}
        self._commits = [one for one in commits if 0 < len(self._code(one)) <= _MOST_CHANGED_FILES]
        self._hunks = lru_cache(_MOST_CACHED)(self._find_hunks)
        self._seen, self._changes = set[str](), set[str]()
        self.counts = {"commits": Counter[str](), "breaks": Counter[str]()}

    def commits(self) -> Iterator[Commit]:
        """In turn, one that may be replayed and one that may mend a break."""
        with_users = [one for one in self._commits if self._has_header_and_source(one)]
        with_users.sort(key=lambda one: one.is_proposed)
        replayed = (one for one in with_users if self._is_new(one) and self._has_followers(one))
        mending = filter(self._is_new, self._likely_mends())
        streams = (filter(self._take, one) for one in (replayed, mending))
        return filter(None, chain.from_iterable(zip_longest(*streams)))

    def candidate(self, commit: Commit) -> Candidate | str:
        project, hunks = self._project, self._hunks(commit)
        after, before = map(project.history.tree, (commit.id, commit.parent))
        trees, steps, room = OldTrees(project, after, before), [], self._most_sources
        sources = self._sources(commit, hunks, after)
        is_withheld = False
        for step in sources:
            if room <= 0:
                break
            size = len(project.text(step.source, after[step.source] or "") or "")
            if size > _LARGEST_BYSTANDER and all(one.path != step.source for one in hunks):
                continue
            try:
                steps.append(trees.with_reads(step))
                room -= _CPP_COST if step.language == "cpp" else 1
            except WithheldError:
                is_withheld = True
        secret = trees.with_secrets({path for one in steps for path in (one.source, *one.reads)})
        steps = [one for one in steps if secret.isdisjoint((one.source, *one.reads))]
        files, earlier = trees.texts({path for one in steps for path in (one.source, *one.reads)})
        notices = trees.notices()
        if not earlier:
            return "withheld" if is_withheld or secret else "not_in_the_build"
        if has_clash({*files, *earlier, *notices}):
            return "withheld"
        return Candidate(
            project=project.name,
            commit=commit.id,
            date=commit.date,
            time=commit.time,
            license=license_named_by(notices),
            files=files | notices,
            before=earlier,
            steps=steps,
            own=sorted(one for one, text in files.items() if project.may_edit(one, text)),
            notices=sorted(notices),
            is_whole=len(steps) == len(sources),
            may_mend=not _changes_the_build(commit),
            is_worth_more=self._is_worth_more(commit),
            is_about_linking=bool(_ABOUT_LINKING.search(commit.subject)),
        )

    def _code(self, commit: Commit) -> list[str]:
        paths = (one.path for one in commit.changes if one.old and one.new and is_code(one.path))
        own = filter(self._project.is_own, paths)
        return [one for one in own if not language_of_file(one) or self._project.step(one)]

    def _has_header_and_source(self, commit: Commit) -> bool:
        return len({not language_of_file(path) for path in self._code(commit)}) == 2

    def _promise(self, commit: Commit) -> float:
        """Most breaks are mended soon, in a pull request, by a small commit that says so."""
        is_soon = commit.time - self._times.get(commit.parent, 0) < _SOON_SECONDS
        hints = (_HINT, 2), (_STRONG_HINT, 3), (_OTHER_PLATFORM, -4)
        said = sum(weight for hint, weight in hints if hint.search(commit.subject))
        return said + 2 * commit.is_proposed + is_soon + 1 / len(commit.changes)

    def _likely_mends(self) -> Iterator[Commit]:
        """A few at a time are read, and those whose hunks look like mends go first."""
        commits = [one for one in self._commits if not _changes_the_build(one)]
        commits.sort(key=self._promise, reverse=True)
        for start in range(0, len(commits), _MOST_CACHED):
            shares = {
                one: self._share_of_mends(one) for one in commits[start : start + _MOST_CACHED]
            }
            kept = (one for one, share in shares.items() if share or self._is_worth_more(one))
            yield from sorted(kept, key=lambda one: -self._promise(one) - 3 * shares[one])

    def _is_worth_more(self, commit: Commit) -> bool:
        return len(self._commits) <= SHORT_HISTORY or bool(_STRONG_HINT.search(commit.subject))

    def _share_of_mends(self, commit: Commit) -> float:
        hunks = [one for one in self._hunks(commit)[:_MOST_SAMPLED] if one.lost != one.added]
        return sum(not why_unworkable([one], lambda _: True) for one in hunks) / (len(hunks) or 1)

    def _find_hunks(self, commit: Commit) -> list[Hunk]:
        text, paths = self._project.text, self._code(commit)
        changes = [one for one in commit.changes if one.path in paths]
        before = {one.path: text(one.path, one.old or "") for one in changes}
        after = {one.path: text(one.path, one.new or "") for one in changes}
        own = {path: one for path, one in after.items() if self._project.may_edit(path, one or "")}
        found = hunks_between(before, own)
        return found if len(found) <= _MOST_HUNKS else []

    def _is_new(self, commit: Commit) -> bool:
        return commit.id not in self._seen

    def _take(self, commit: Commit) -> bool:
        """A change that was rebased or picked has several commits."""
        self._seen.add(commit.id)
        change = content_hash(*(one.path + one.undo.text + one.new for one in self._hunks(commit)))
        is_repeated = change in self._changes
        self._changes.add(change)
        self.counts["commits"]["repeated"] += is_repeated
        return not is_repeated

    def _has_followers(self, commit: Commit) -> bool:
        following = Following(self._hunks(commit))
        self.counts["breaks"].update(following.left_out)
        return bool(following.followers)

    def _sources(
        self, commit: Commit, hunks: Sequence[Hunk], tree: Mapping[str, str | None]
    ) -> list[Step]:
        """Those that it changes, those that use what it changes in headers, then the nearest."""
        project, changed = self._project, self._code(commit)
        steps = [
            step
            for path, blob in tree.items()
            if blob and (path in changed or not project.is_left_out_today(path))
            if (project.is_listed(path) or language_of_file(path)) and (step := project.step(path))
        ]
        steps.sort(key=lambda one: nearness(one.source, changed[0]), reverse=True)
        in_headers = [one for one in hunks if not language_of_file(one.path)]
        swapped = (name for one in in_headers for name in {*one.lost} ^ {*one.added})
        names = sorted(set(filter(is_name, swapped)))[:_MOST_NAMES]
        names += {one.path.rpartition("/")[2] for one in in_headers}
        uses = Counter[str]()
        for step in steps[:_MOST_SEARCHED] if names else ():
            text = project.text(step.source, tree[step.source] or "") or ""
            uses[step.source] = sum(name in text for name in names)
        followers = Following(hunks).followers
        needed = {hunk.path for one in followers for hunk in (one.hunk, *one.examples)}
        steps.sort(
            key=lambda one: (one.source in needed, one.source in changed, uses[one.source]),
            reverse=True,
        )
        return steps


def _changes_the_build(commit: Commit) -> bool:
    """Its parent may then fail only because today's flags are not its own."""
    return any(_BUILD_SCRIPT.fullmatch(one.path) for one in commit.changes)
