import fcntl
import subprocess
import sys
import threading

import pytest


@pytest.fixture(autouse=True)
def _three_submissions(server):
    for number in (1, 2, 3):
        server.submit(number)


def test_a_rerun_fetches_only_what_is_new(server, scrape):
    scrape()
    server.submit(4)
    result = scrape()
    assert result.numbers == server.pages() == [3, 2, 1, 4]
    assert "3 already fetched, 1 fetched" in result.out


def test_a_killed_run_loses_nothing_that_it_had_fetched(server, scrape, out):
    answer, reached, killed = server.answer, threading.Event(), threading.Event()

    def stall_on_the_last_page(path, query):
        if path.endswith("/1") and not killed.is_set():
            reached.set()
            killed.wait()
            return None, ""
        return answer(path, query)

    server.answer = stall_on_the_last_page
    command = [sys.executable, "-m", "repairforge.cli", "scrape", "codeforces", "--contest", "755"]
    options = ["--base-url", server.url, "--interval", "0", "--out", out]
    with subprocess.Popen([*command, *options], env={"TMPDIR": out.parent}) as process:
        reached.wait(60)
        process.kill()
    killed.set()
    assert scrape().numbers == [3, 2, 1]
    assert server.pages() == [3, 2, 1, 1]


@pytest.mark.parametrize(("kept", "fetched_again"), [(3, [1]), (60, [1]), (-1, [])])
def test_a_last_line_that_was_cut_is_mended(server, scrape, out, kept, fetched_again):
    scrape()
    whole = out.read_bytes()
    *lines, last = whole.splitlines(keepends=True)
    out.write_bytes(b"".join(lines) + last[:kept])
    scrape()
    assert (out.read_bytes(), server.pages()[3:]) == (whole, fetched_again)


def test_a_file_that_an_editor_saved_again_still_resumes(server, scrape, out):
    scrape()
    out.write_bytes(b"\xef\xbb\xbf" + out.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert scrape().numbers == server.pages() == [3, 2, 1]


@pytest.mark.parametrize(
    "text", ['{"id": "a/1", "code": ""}', '{"format_version": 2, "id": "a/1"}']
)
def test_another_file_is_not_touched(server, scrape, out, text):
    out.write_text(text)
    assert "programs.jsonl:1 is not a line" in scrape().err
    assert (out.read_text(), server.requests) == (text, [])


def test_whole_records_are_never_taken_for_a_cut_line(scrape, out):
    scrape()
    out.write_bytes(joined := out.read_bytes().replace(b"\n", b"\r"))
    assert "programs.jsonl:1 is not a line" in scrape().err
    assert out.read_bytes() == joined


def test_two_runs_cannot_write_one_file(server, scrape, out):
    with open(out, "w") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "Another scrape is writing" in scrape().err


def test_the_name_must_be_one_that_corpus_reads(scrape, tmp_path):
    assert "must be a .jsonl file" in scrape("--out", tmp_path / "programs.jsonl.gz").err
