import json
from random import Random

import pytest
from repairforge.pipeline.sources import read_programs
from repairforge.pipeline.sources.codeforces import submissions
from repairforge.schemas import Program


def test_only_accepted_c_and_cpp_are_fetched_and_the_rest_are_counted(server, scrape):
    server.submit(1, programmingLanguage="GNU C11")
    server.submit(2, programmingLanguage="C++20 (GCC 13-64)", contest=100001)
    server.submit(3, programmingLanguage="C# 10")
    server.submit(4, verdict="WRONG_ANSWER")
    server.submit(5, verdict=None)
    server.submit(6, testset="PRETESTS")
    server.submit(7, contestId=None)
    result = scrape(query=("--handle", "example_user"))
    assert [(row["id"], row["problem"], row["language"]) for row in result.rows] == [
        ("codeforces/100001D/2", "codeforces/100001D", "cpp"),
        ("codeforces/755D/1", "codeforces/755D", "c"),
    ]
    paths = [request.path for request in server.requests]
    assert paths[1:] == [
        "/api/user.status",
        "/gym/100001/submission/2",
        "/contest/755/submission/1",
    ]
    assert "7 submissions listed: 3 not accepted, 2 fetched, 1 no contest, 1 other" in result.out


def test_a_recorded_reply(server, scrape, shared_data):
    recorded = json.loads((shared_data / "codeforces" / "user.status.json").read_text())["result"]
    server.submissions, server.sources = recorded, {one["id"]: "int x;" for one in recorded}
    result = scrape(query=("--handle", "example_user"))
    assert len(result.rows) == 34
    assert result.rows[0]["id"] == "codeforces/1459B/100000000"


def test_the_source_reaches_a_corpus_as_it_was_written(server, scrape, out):
    code = (
        '\n#include <stdio.h>\n// Привет &lt; </pre> Your browser is being checked\n\tchar*s="&";'
    )
    server.submit(1, code.replace("\n", "\r\n"), programmingLanguage="GNU C")
    assert scrape().status == 0
    expected = {"id": "codeforces/755D/1", "problem": "codeforces/755D", "source": out.name}
    assert list(read_programs([out])) == [Program(code=code, language="c", **expected)]


def test_a_submission_in_two_lists_is_fetched_once(server, scrape):
    server.submit(1)
    server.submit(2, contest=4)
    assert scrape("--handle", "example_user", "--contest", 755).numbers == [1, 2]
    assert server.pages() == [1, 2]


@pytest.mark.parametrize("seed", range(12))
def test_paging_that_shifts_either_way_loses_and_repeats_nothing(server, scrape, monkeypatch, seed):
    monkeypatch.setattr(submissions, "_PAGE_SIZE", 4)
    rng, shifts = Random(seed), list(range(4))
    for number in range(1, 20):
        server.submit(number)

    def shift():
        for _ in range(rng.randrange(7) if shifts and shifts.pop() else 0):
            if seed % 2:
                server.submit(max(server.sources) + 1)
            else:
                del server.submissions[rng.randrange(min(4, len(server.submissions)))]

    server.after_listing = shift
    numbers = scrape().numbers
    assert set(numbers) >= {one["id"] for one in server.submissions if one["id"] < 20}
    assert sorted(server.pages()) == sorted(set(numbers))


def test_a_limit_asks_for_no_more_than_it_needs_and_holds_over_reruns(server, scrape):
    for number in range(1, 6):
        server.submit(number)
    assert scrape("--limit", 2).numbers == scrape("--limit", 2).numbers == [5, 4]
    assert scrape("--limit", 3).numbers == server.pages() == [5, 4, 3]


@pytest.mark.parametrize("status", [200, 400, 503])
def test_a_fault_in_the_request_is_told_and_not_retried(server, scrape, status):
    comment = "handle: User with handle internal not found"
    server.faults["/api/user.status"] = [
        (status, json.dumps({"status": "FAILED", "comment": comment}))
    ]
    result = scrape(query=("--handle", "internal"))
    assert (result.status, len(server.requests)) == (1, 2)
    assert comment in result.err


@pytest.mark.parametrize(
    "reply", [(302, "", {"Location": "/"}), (404, "<html></html>"), (200, "<html>N/A</html>")]
)
def test_a_hidden_source_is_counted_and_not_asked_for_again(server, scrape, reply):
    server.submit(1)
    server.submit(2)
    server.faults["/contest/755/submission/2"] = [reply]
    for result in (scrape(), scrape()):
        assert (result.status, result.numbers) == (0, [1])
        assert "1 source hidden" in result.out
    assert server.pages() == [2, 1]


def test_a_site_that_shows_no_source_at_all_is_left_alone(server, scrape):
    for number in range(1, 31):
        server.submit(number)
        server.faults[f"/contest/755/submission/{number}"] = [(302, "", {"Location": "/enter"})]
    result = scrape()
    assert (result.status, len(server.pages())) == (1, 20)
    assert "login" in result.err


def test_one_broken_page_does_not_hold_up_the_others_and_is_tried_by_a_rerun(server, scrape):
    server.submit(1)
    server.submit(2)
    server.faults["/contest/755/submission/2"] = [(500, "Oops")] * 6
    assert "1 page failed" in scrape().out
    assert scrape().numbers == [1, 2]


def test_an_empty_query_is_refused(server, scrape):
    assert "--contest ID or --handle NAME" in scrape(query=()).err
    assert not server.requests
