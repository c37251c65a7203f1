import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from email.utils import formatdate

import pytest
from repairforge.pipeline.sources.codeforces import Query, client, scrape_codeforces

LIST, PAGE = "/api/contest.status", "/contest/755/submission/2"
OVER_LIMIT = json.dumps({"status": "FAILED", "comment": "Call limit exceeded"})
BULK = "hf://datasets/open-r1/codeforces-submissions"


@pytest.fixture(autouse=True)
def _three_submissions(server):
    for number in (1, 2, 3):
        server.submit(number)


def test_every_request_is_named_and_paced(server, scrape):
    scrape("--interval", 0.05, "--contact", "me@example.org")
    assert min(server.gaps()) >= 0.05
    (agent,) = {request.agent for request in server.requests}
    assert agent.startswith("repairforge/")
    assert "me@example.org" in agent


def test_scrapes_that_run_at_once_share_the_rate(server, site, tmp_path):
    def run(name):
        return scrape_codeforces(
            Query(contests=[755]), tmp_path / name, replace(site, interval=0.03)
        )

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run, ["a.jsonl", "b.jsonl", "c.jsonl"])) == [{"fetched": 3}] * 3
    assert min(server.gaps()) >= 0.03


def test_only_loopback_may_be_asked_faster_than_the_published_rate(server, scrape, monkeypatch):
    monkeypatch.setattr(client, "_LOOPBACK", ())
    assert "--interval must be from 2" in scrape("--interval", 1.9).err
    assert not server.requests


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        *((LIST, (status, OVER_LIMIT)) for status in (200, 400, 429, 503)),
        (LIST, (200, "<html>Codeforces is temporarily unavailable</html>")),
        (LIST, (200, '{"status": "OK", "res', {"Content-Length": None})),
        *(
            (path, reply)
            for path in ("/robots.txt", LIST, PAGE)
            for reply in [
                (403, "Too many requests"),
                (429, "", {"Retry-After": "soon"}),
                (502, "<html>Bad gateway</html>"),
                (None, ""),
                (200, '<html><pre id="program-source-text">int', {"Content-Length": 999}),
            ]
        ),
        (PAGE, (200, '<html><pre id="program-source-text">int', {"Content-Length": None})),
        (PAGE, (200, "<html><head>", {"Content-Length": None})),
    ],
)
def test_passing_trouble_is_retried(server, scrape, path, reply):
    server.faults[path] = [reply, reply]
    result = scrape()
    assert result.status == 0
    assert [row["code"] for row in result.rows] == [server.sources[one] for one in (3, 2, 1)]
    assert len(server.requests) == 5 + 2


def test_the_pause_doubles_and_the_tries_end(server, scrape):
    server.faults[PAGE] = [(429, "")] * 9
    result = scrape("--interval", 0.004)
    assert (result.status, result.numbers, server.pages()) == (1, [3], [3] + [2] * 6)
    assert all(gap >= 0.008 * 2**step for step, gap in enumerate(server.gaps()[-5:]))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, scrape, as_date):
    due = int(time.time()) + 2 if as_date else time.time() + 1
    wait = formatdate(due, usegmt=True) if as_date else 1
    server.faults[PAGE] = [(429, "", {"Retry-After": wait})]
    assert scrape().numbers == [3, 2, 1]
    assert server.requests[-2].time >= due


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, "<html></html>", {"cf-mitigated": "challenge"}), "challenge page"),
        ((503, "<html><title>Just a moment...</title></html>"), "challenge page"),
        ((200, "<p>Please wait. Your browser is being checked.</p>"), "challenge page"),
        ((403, "<html>Forbidden</html>"), "refuses this client"),
        ((429, "", {"Retry-After": 7200}), "120 minutes"),
    ],
)
def test_a_block_stops_it_at_once_and_nothing_is_lost(server, scrape, reply, cause):
    server.faults[PAGE] = [reply]
    stopped = scrape()
    assert (stopped.status, stopped.numbers, server.pages()) == (1, [3], [3, 2])
    assert cause in stopped.err
    assert BULK in stopped.err
    assert scrape().numbers == [3, 2, 1]
    assert server.pages() == [3, 2, 2, 1]


@pytest.mark.parametrize(
    ("robots", "pages", "status"),
    [
        ("User-agent: *\nDisallow: /", [], 1),
        ("User-agent: *\nDisallow: /contest/*/submission/", [], 1),
        (
            "\ufeffUser-agent: RepairForge\r\nDisallow: /contest/\r\n\r\nUser-agent: *\r\nAllow: /",
            [],
            1,
        ),
        ("User-agent: *\nDisallow: /*/2$", [3, 1], 0),
        ("User-agent: other\nDisallow: /", [3, 2, 1], 0),
    ],
)
def test_robots_txt_is_obeyed(server, scrape, robots, pages, status):
    server.robots = robots
    result = scrape()
    assert (result.status, server.pages()) == (status, pages)
    assert (BULK in result.err and "robots.txt" in result.err) == bool(status)


def test_a_crawl_delay_slows_it(server, scrape):
    server.robots = "User-agent: *\nCrawl-delay: 0.05"
    scrape()
    assert min(server.gaps()) >= 0.05


def test_nothing_is_fetched_while_robots_txt_cannot_be_read(server, scrape):
    server.faults["/robots.txt"] = [(503, "")] * 9
    assert scrape().status == 1
    assert {request.path for request in server.requests} == {"/robots.txt"}


def test_a_reply_past_the_limit_is_not_read(server, scrape, monkeypatch):
    monkeypatch.setattr(client, "_LARGEST_REPLY", 5000)
    server.sources[2] = "x" * 5000
    assert scrape().numbers == [3, 1]
