"""The client against a loopback server that fails as real ones do."""

import json
import socket
import threading
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from repairforge.llm import client as client_module
from repairforge.schemas import RepairforgeError
from repairforge.verify import Endpoint, Sample, VerifyOptions, verify_code, verify_samples

BROKEN = "'a'.uppercase()\n"
FIXED = "'a'.upper()\n"


def ask(server, **settings):
    return verify_code(BROKEN, options=VerifyOptions(endpoint=server.endpoint(**settings)))


def numbered(count):
    return [Sample(f"'{n}'.uppercase()\n") for n in range(count)]


def repair(handler):
    code = handler.body["messages"][-1]["content"].split("\n")[2]
    handler.say(code.replace("uppercase", "upper"))


def hang_up(handler):
    handler.connection.shutdown(socket.SHUT_RDWR)


def stall(handler):
    handler.server.closing.wait(30)


@pytest.fixture
def pauses(monkeypatch):
    """The client's sleeps, on a clock that only they move."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept))
    monkeypatch.setattr(client_module, "time", clock)
    return slept


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_request_has_the_route_settings_and_key(chat, monkeypatch, ending):
    monkeypatch.setenv("MY_KEY", " sk-test\n")
    server = chat(FIXED)
    url = server.url.removesuffix("/v1") + ending
    assert ask(server, url=url, key_variable="MY_KEY", seed=7).repaired == FIXED
    (request,) = server.asked
    assert request.path == "/v1/chat/completions"
    assert request.headers["Authorization"] == "Bearer sk-test"
    assert (request.body["model"], request.body["seed"]) == ("tiny", 7)


@pytest.mark.parametrize(
    "fault",
    [
        *[(status, "busy") for status in (408, 409, 429, 500, 503)],
        (429, "", {"Retry-After": "soon"}),
        (429, "", {"Retry-After": "nan"}),
        (200, "<html>"),
        (200, '{"choices": []}'),
        (200, '{"choices": [{"message": {"content": null}}]}'),
        (200, '{"choices": [{"message": {"content": 5}}]}'),
        (200, '{"choi', {"Content-Length": 500}),
        " \n",
        hang_up,
    ],
)
def test_a_passing_fault_is_retried(chat, fault):
    result = ask(server := chat(fault, FIXED))
    assert (result.repaired, result.faults, len(server.asked)) == (FIXED, [], 2)


def test_a_lasting_fault_gets_growing_pauses_and_is_then_listed(chat, pauses):
    result = ask(chat((500, "out of memory")), first_pause=1)
    assert (result.repaired, result.faults) == (BROKEN, ["HTTP 500 out of memory, 4 times"])
    assert pauses == [1, 2, 4]


@pytest.mark.parametrize("headers_first", [False, True])
def test_a_silent_server_times_out(chat, headers_first):
    def go_silent(handler):
        if headers_first:
            handler.answer(200, "{", {"Content-Length": 500})
        stall(handler)

    assert ask(chat(go_silent), timeout=0.1).faults == ["no reply within 0.1 s, 4 times"]


def test_retry_after_is_obeyed(chat, pauses):
    assert ask(chat((429, "", {"Retry-After": 40}), FIXED)).repaired == FIXED
    assert sum(pauses) == 40


def test_retry_after_may_be_a_date(chat, pauses):
    past = (429, "", {"Retry-After": formatdate(0, usegmt=True)})
    assert ask(chat(past, FIXED)).repaired == FIXED
    with pytest.raises(RepairforgeError, match="asks for a pause"):
        ask(chat((429, "", {"Retry-After": formatdate(2**33, usegmt=True)})))
    assert sum(pauses) == 0


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        (f"```python\n{FIXED}", BROKEN),
        (FIXED, BROKEN),
        ("", BROKEN),
        (f"```\n{FIXED}```\nSo", FIXED),
    ],
)
def test_a_cut_off_reply_counts_only_if_its_code_is_whole(chat, text, repaired):
    result = ask(chat(lambda handler: handler.say(text, "length")))
    assert result.repaired == repaired
    assert ("--max-tokens" in "".join(result.faults)) == (repaired == BROKEN)


def test_rejected_questions_do_not_stop_the_rest(chat):
    server = chat(repair, *[(400, "too long")] * 12, repair)
    _, *rejected, last = verify_samples(numbered(14), server.options(workers=1))
    assert [one.faults for one in rejected] == [["HTTP 400 too long"]] * 12
    assert last.repaired == "'13'.upper()\n"


def test_scattered_faults_do_not_stop_a_resumed_batch(chat, tmp_path):
    def fail_the_odd(handler):
        number = int(handler.body["messages"][-1]["content"].split("'")[1])
        handler.answer(500) if number % 2 else repair(handler)

    options = VerifyOptions(endpoint=chat(fail_the_odd).endpoint(cache=tmp_path), workers=1)
    for _ in range(2):
        assert sum(bool(one.faults) for one in verify_samples(numbered(22), options)) == 11


GEMINI = 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'
REASONING = (
    "Unsupported parameter: 'max_tokens' is not supported with this model. "
    "Use 'max_completion_tokens' instead."
)
FIXED_TEMPERATURE = "Unsupported value: 'temperature' does not support 0 with this model."
QUOTES_THE_REQUEST = "seed: Extra inputs are not permitted, in {'max_tokens': 99, 'seed': 0}"


@pytest.mark.parametrize(
    ("refusals", "kept"),
    [
        ({"seed": GEMINI}, {"max_tokens": 99, "temperature": 0}),
        ({"seed": QUOTES_THE_REQUEST}, {"max_tokens": 99, "temperature": 0}),
        (
            {"max_tokens": REASONING, "temperature": FIXED_TEMPERATURE},
            {"max_completion_tokens": 99, "seed": 0},
        ),
        (
            {name: f"Unknown field {name}" for name in ("max_tokens", "max_completion_tokens")},
            {"temperature": 0, "seed": 0},
        ),
    ],
)
def test_a_refused_setting_is_renamed_or_left_out_from_then_on(chat, refusals, kept):
    def refuse(handler):
        said = [refusals[name] for name in handler.body if name in refusals]
        handler.answer(400, json.dumps({"error": {"message": said[0]}})) if said else repair(
            handler
        )

    server = chat(refuse)
    options = VerifyOptions(endpoint=server.endpoint(max_tokens=99), workers=1)
    assert [one.status for one in verify_samples(numbered(3), options)] == ["sound"] * 3
    assert len(server.asked) == 3 + len(refusals)
    assert server.asked[-1].body | {"messages": []} == {"model": "tiny", "messages": []} | kept


def test_a_cap_that_is_too_large_is_not_dropped(chat):
    result = ask(server := chat((400, "max_tokens is too large: 2048")))
    assert (result.faults, len(server.asked)) == (["HTTP 400 max_tokens is too large: 2048"], 1)


def test_drafts_before_a_lone_closing_tag_stay_out_of_the_repair(chat):
    drafts = "Perhaps\n```python\n'a'.lower()\n```\nNo.\n</think>\n\n"
    assert ask(chat(f"{drafts}```python\n{FIXED}```")).repaired == FIXED


@pytest.mark.parametrize(
    ("status", "cure"), [(401, "OPENAI_API_KEY"), (403, "OPENAI_API_KEY"), (404, "--model")]
)
def test_a_fault_of_the_set_up_stops_at_once_and_hides_the_key(chat, monkeypatch, status, cure):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    server = chat((status, "no: sk-test"))
    with pytest.raises(RepairforgeError, match=cure) as caught:
        ask(server)
    assert "sk-test" not in str(caught.value)
    assert len(server.asked) == 1


def test_a_redirect_is_not_followed(chat):
    elsewhere = chat(FIXED)
    with pytest.raises(RepairforgeError, match="HTTP 307"):
        ask(chat((307, "", {"Location": f"{elsewhere.url}/chat/completions"})))
    assert elsewhere.asked == []


def test_a_port_where_nothing_listens_is_named(chat):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}/v1"
        with pytest.raises(RepairforgeError, match="nothing answers there"):
            ask(chat(FIXED), url=url)


@pytest.mark.parametrize("status", [400, 500])
def test_a_server_that_fails_every_question_stops_the_batch(chat, status):
    server = chat((status, "no"))
    with pytest.raises(RepairforgeError, match="keeps failing"):
        verify_samples(numbered(60), server.options(workers=1))
    assert len(set(server.prompts)) == 10


@pytest.mark.parametrize(
    "url", ["localhost:1", "ftp://localhost", "http://a:b@localhost", "http://["]
)
def test_an_address_that_is_not_one_is_refused(url):
    with pytest.raises(RepairforgeError, match="must be an address"):
        Endpoint(url=url, model="tiny")


def test_requests_run_at_once_and_results_keep_their_order(chat):
    together = threading.Barrier(3, timeout=30)

    def wait_for_the_others(handler):
        together.wait()
        repair(handler)

    results = verify_samples(numbered(6), chat(wait_for_the_others).options(workers=3))
    assert [one.repaired for one in results] == [f"'{n}'.upper()\n" for n in range(6)]


def test_replies_are_reused_only_to_resume_a_run_that_stopped(chat, tmp_path):
    server = chat("'a'.upper()", (401, "expired"), "'b'.upper()", "'a'.lower()", "'b'.lower()")
    options = VerifyOptions(endpoint=server.endpoint(cache=tmp_path), workers=1)
    samples = [Sample("'a'.uppercase()\n"), Sample("'b'.uppercase()\n")]
    with pytest.raises(RepairforgeError, match="401"):
        verify_samples(samples, options)
    for method in ("upper", "lower"):
        repaired = [one.repaired for one in verify_samples(samples, options)]
        assert repaired == [f"'a'.{method}()\n", f"'b'.{method}()\n"]
