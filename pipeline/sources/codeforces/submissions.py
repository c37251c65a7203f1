"""Lists submissions through the API, and takes their source from their pages."""

import html
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import urlencode

from ....schemas import Drop, Language, Program, RepairforgeError, normalize_text
from ....syntax.languages import language_named
from .client import (
    BlockedError,
    BrokenPageError,
    Client,
    DisallowedError,
    Reply,
    Site,
    TransientError,
)

SOURCE, HIDDEN, DISALLOWED, BROKEN = "codeforces", "source_hidden", "disallowed", "page_failed"
_PAGE_SIZE, _FIRST_GYM, _MOST_MISSES_IN_A_ROW = 1000, 100_000, 20
_PASSING_TROUBLE = re.compile(r"limit exceeded|unavailable|internal|try again", re.IGNORECASE)
_SOURCE_BLOCK = re.compile(r"""<pre\b[^<>]*\bid=["']program-source-text["'][^<>]*>""")


@dataclass(frozen=True, kw_only=True)
class Query:
    """Submissions to `contests`, then by `handles`, newest first, up to `limit` programs."""

    contests: Sequence[int] = ()
    handles: Sequence[str] = ()
    limit: int | None = None

    def __post_init__(self) -> None:
        if not self.contests and not self.handles:
            raise RepairforgeError("Say what to scrape with --contest ID or --handle NAME.")
        if isinstance(self.handles, str):
            raise RepairforgeError("`handles` is a list of names, not one name.")
        if self.limit is not None and self.limit < 1:
            raise RepairforgeError("--limit must be at least 1.")


class _Wanted(NamedTuple):
    id: str
    problem: str
    language: Language
    page: str


def scrape(
    query: Query,
    site: Site,
    known: Mapping[str, Program | Drop],
    remember: Callable[[Program | Drop], None],
    notify: Callable[[str], None],
) -> Iterator[Program | Drop]:
    """A record for each submission. The `known` are not fetched; the rest go to `remember`."""
    programs = misses = 0
    with closing(Client(site, notify)) as client:
        for listed in _submissions(client, query):
            if isinstance(listed, Drop):
                record: Program | Drop = listed
            elif listed.id in known:
                record = known[listed.id]
            else:
                record = _fetch(client, listed)
                if isinstance(record, Program) or record.reason == HIDDEN:
                    remember(record)
                misses = (
                    0 if isinstance(record, Program) else misses + (record.reason != DISALLOWED)
                )
            yield record
            if (programs := programs + isinstance(record, Program)) == query.limit:
                return
            if misses == _MOST_MISSES_IN_A_ROW:
                raise BlockedError(
                    f"{misses} pages in a row gave no source: the site may want a login"
                )


def _submissions(client: Client, query: Query) -> Iterator[_Wanted | Drop]:
    lists = [f"contest.status?{urlencode({'contestId': one})}" for one in query.contests]
    lists += [f"user.status?{urlencode({'handle': one})}" for one in query.handles]
    seen: set[int] = set()
    for call in dict.fromkeys(lists):
        for submission in _all_pages(client, call):
            if submission["id"] not in seen:
                seen.add(submission["id"])
                yield _judge(submission)


def _all_pages(client: Client, call: str) -> Iterator[dict[str, Any]]:
    """Every submission at least once, though the list moves between one page and the next.

    New submissions push it down, which only repeats some. Removed ones pull it up, which would
    skip some, so each page has to start at or before the end of the last.
    """
    start, oldest = 1, None
    while True:
        page = client.get(f"/api/{call}&from={start}&count={_PAGE_SIZE}", _read_list)
        if start > 1 and oldest is not None and (not page or page[0]["id"] < oldest):
            start = max(1, start - _PAGE_SIZE // 2)
            continue
        yield from page
        if len(page) < _PAGE_SIZE:
            return
        start, oldest = start + len(page) - 1, page[-1]["id"]


def _read_list(reply: Reply) -> list[dict[str, Any]]:
    try:
        answer = json.loads(reply.text)
    except (ValueError, RecursionError):
        answer = None
    match answer:
        case {"status": "OK", "result": list(page)} if all(map(_has_id, page)):
            return page
        case {"status": "FAILED", "comment": str(comment)}:
            # A fault in the request is reported as "parameter: what is wrong", under any status.
            if not re.match(r"\w+: ", comment) and (
                _PASSING_TROUBLE.search(comment) or reply.status == 429 or reply.status >= 500
            ):
                raise TransientError(comment[:200])
            raise RepairforgeError(f"Codeforces refused the request: {comment[:200]}")
    reply.require_served()
    if reply.status == 200:
        raise TransientError("a reply that is not the API's")
    raise BlockedError(f"The site has no API at the usual address (HTTP {reply.status})")


def _has_id(submission: Any) -> bool:
    return isinstance(submission, dict) and isinstance(submission.get("id"), int)


def _judge(submission: Mapping[str, Any]) -> _Wanted | Drop:
    contest, number = submission.get("contestId"), submission["id"]
    match submission.get("problem"):
        case {"index": str(index)} if isinstance(contest, int):
            problem = f"{SOURCE}/{contest}{index}"
        case _:
            return Drop(f"{SOURCE}/{number}", "no_contest", "it has no contest's page", SOURCE)
    name, named = f"{problem}/{number}", str(submission.get("programmingLanguage"))
    if not (language := language_named(named)):
        return Drop(name, "other_language", named, SOURCE)
    if submission.get("verdict") != "OK":
        return Drop(name, "not_accepted", f"verdict {submission.get('verdict')}", SOURCE)
    if submission.get("testset") == "PRETESTS":
        return Drop(name, "not_accepted", "passed only the pretests", SOURCE)
    section = "gym" if contest >= _FIRST_GYM else "contest"
    return _Wanted(name, problem, language, f"/{section}/{contest}/submission/{number}")


def _fetch(client: Client, wanted: _Wanted) -> Program | Drop:
    try:
        code = client.get(wanted.page, _read_source)
    except DisallowedError:
        return Drop(wanted.id, DISALLOWED, f"robots.txt forbids {wanted.page}", SOURCE)
    except BrokenPageError as error:
        return Drop(wanted.id, BROKEN, str(error).partition("\n")[0], SOURCE)
    if code is None:
        return Drop(wanted.id, HIDDEN, f"{wanted.page} shows no source", SOURCE)
    return Program(
        id=wanted.id, code=code, language=wanted.language, problem=wanted.problem, source=SOURCE
    )


def _read_source(reply: Reply) -> str | None:
    reply.require_served()
    if reply.status != 200:
        return None
    if block := _SOURCE_BLOCK.search(reply.text):
        escaped, is_whole, _ = reply.text[block.end() :].partition("</pre>")
        if is_whole:
            return normalize_text(html.unescape(escaped))
    elif reply.framed or "</html>" in reply.text:
        return None
    raise TransientError("the page was cut short")
