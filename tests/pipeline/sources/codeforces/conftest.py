"""A Codeforces on loopback. No test here talks to any other address."""

import html
import json
import tempfile
import threading
import time
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from repairforge.pipeline.sources.codeforces import Site


class Codeforces(ThreadingHTTPServer):
    """`faults[path]` holds replies, each (status, text, headers), to give before the true one."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.submissions, self.sources, self.requests = [], {}, []
        self.faults, self.robots = defaultdict(list), None
        self.after_listing = lambda: None

    def submit(self, number, code=None, *, contest=755, **changes):
        submission = {
            "id": number,
            "contestId": contest,
            "problem": {"contestId": contest, "index": "D", "name": "Just a moment"},
            "author": {"members": [{"handle": "example_user"}], "participantType": "PRACTICE"},
            "programmingLanguage": "GNU C++17",
            "verdict": "OK",
            "testset": "TESTS",
        } | changes
        self.submissions.append({key: one for key, one in submission.items() if one is not None})
        self.submissions.sort(key=lambda one: -one["id"])
        self.sources[number] = code or f"int main() {{ return {number} < 0 && 1; }}\n"

    def pages(self):
        """The submissions whose page was asked for, in order."""
        paths = (one.path for one in self.requests if "/submission/" in one.path)
        return [int(path.rpartition("/")[2]) for path in paths]

    def gaps(self):
        times = sorted(one.time for one in self.requests)
        return [later - earlier for earlier, later in pairwise(times)]

    def answer(self, path, query):
        if self.faults[path]:
            return self.faults[path].pop(0)
        if path == "/robots.txt":
            return (404, "<html>Not found</html>") if self.robots is None else (200, self.robots)
        if path.startswith("/api/"):
            contest, first = query.get("contestId"), int(query["from"]) - 1
            listed = [
                one for one in self.submissions if contest in (None, str(one.get("contestId")))
            ]
            text = json.dumps({"status": "OK", "result": listed[first:][: int(query["count"])]})
            self.after_listing()
            return 200, text
        code = html.escape(self.sources[int(path.rpartition("/")[2])])
        return 200, f'<html><pre id="program-source-text" class="prettyprint">{code}</pre></html>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, agent = urlsplit(self.path), self.headers["User-Agent"]
        self.server.requests.append(SimpleNamespace(path=url.path, agent=agent, time=time.time()))
        status, text, headers, *_ = (*self.server.answer(url.path, dict(parse_qsl(url.query))), {})
        if status is None:
            return
        self.send_response(status)
        for name, value in ({"Content-Length": len(text.encode())} | headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Codeforces() as running:
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def site(server):
    return Site(url=server.url, interval=0)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "programs.jsonl"


@pytest.fixture
def scrape(cli, server, out):
    """Runs the command. Its result also has the file's `rows`, and their submissions' `numbers`."""

    def run(*options, query=("--contest", 755)):
        fixed = ("--base-url", server.url, "--interval", 0, "--out", out)
        result = cli("scrape", "codeforces", *query, *fixed, *options)
        lines = out.read_text("utf-8-sig").splitlines() if out.exists() else []
        result.rows = [json.loads(line) for line in lines if line]
        result.numbers = [int(row["id"].rpartition("/")[2]) for row in result.rows]
        return result

    return run
