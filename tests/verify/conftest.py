import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from repairforge.verify import Endpoint, VerifyOptions


@pytest.fixture(scope="session")
def index_home(tmp_path_factory):
    return tmp_path_factory.mktemp("verify-cache")


@pytest.fixture(autouse=True)
def private_surroundings(monkeypatch, index_home):
    """The index is built afresh for each run, and no test sees the user's key or replies."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(index_home))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.body = body
        with self.server.turn:
            self.server.asked.append(
                SimpleNamespace(path=self.path, headers=self.headers, body=body)
            )
            script = self.server.script
            step = script.pop(0) if len(script) > 1 else script[0]
        if isinstance(step, str):
            self.say(step)
        elif isinstance(step, tuple):
            self.answer(*step)
        else:
            step(self)

    def say(self, text, finish_reason="stop"):
        choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
        self.answer(200, json.dumps({"choices": [choice]}))

    def answer(self, status, text="", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(text.encode())} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class ChatServer(ThreadingHTTPServer):
    """Takes one step of its script for each request, and repeats the last.

    A step is a reply's text, a (status, body, headers) tuple, or a function of the handler.
    """

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.script, self.asked, self.turn = list(script), [], threading.Lock()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = ("--endpoint", self.url, "--model", "tiny", "--no-cache")
        self.closing = threading.Event()

    def endpoint(self, **settings):
        usual = {"url": self.url, "model": "tiny", "first_pause": 0, "cache": None}
        return Endpoint(**usual | settings)

    def options(self, **settings):
        return VerifyOptions(endpoint=self.endpoint(), **settings)

    @property
    def prompts(self):
        return [one.body["messages"][-1]["content"] for one in self.asked]


@pytest.fixture
def chat():
    servers = []

    def start(*script):
        servers.append(server := ChatServer(script))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()
