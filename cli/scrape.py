"""Fetch accepted C and C++ submissions from Codeforces, as JSON Lines that `corpus` reads."""

import argparse
from collections import Counter

from tqdm import tqdm

from .options import limit, number, positive
from .output import say

NAME = "scrape"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("site", choices=("codeforces",))
    add("--contest", action="extend", nargs="+", default=[], type=positive, metavar="ID",
        help="the number in a contest's address")  # fmt: skip
    add("--handle", action="extend", nargs="+", default=[], metavar="NAME", help="a user's handle")
    add("--out", required=True, metavar="FILE", help="the .jsonl file to make or add to")
    add("--limit", type=limit, metavar="N", help="stop at the N newest programs")
    add("--contact", help="your e-mail address or URL, for the User-Agent")
    add(
        "--interval",
        type=number(0),
        metavar="SECONDS",
        help="between requests (default and least: 2)",
    )
    add("--base-url", metavar="URL", help="a mirror of the site")


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.sources.codeforces import Query, Site, scrape_codeforces

    query = Query(contests=arguments.contest, handles=arguments.handle, limit=arguments.limit)
    given = {
        "url": arguments.base_url,
        "interval": arguments.interval,
        "contact": arguments.contact,
    }
    site = Site(**{name: value for name, value in given.items() if value is not None})
    with tqdm(total=arguments.limit, unit=" programs", mininterval=2, leave=False) as bar:

        def advance(counts: Counter[str]) -> None:
            bar.update(counts["fetched"] + counts["already_fetched"] - bar.n)

        def notify(message: str) -> None:
            bar.clear()
            say(message)

        counts = scrape_codeforces(query, arguments.out, site, progress=advance, notify=notify)
    outcomes = [f"{count:,} {name.replace('_', ' ')}" for name, count in counts.most_common()]
    print(
        f"{arguments.out}: {counts.total():,} submissions listed: {', '.join(outcomes) or 'none'}"
    )
    if counts["page_failed"]:
        say("The same command tries the pages that failed again.")
    return 0
