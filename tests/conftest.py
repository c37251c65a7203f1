import io
import json
import os
import shutil
import socket
import threading
from contextlib import redirect_stderr, redirect_stdout
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from repairforge.cli.main import main
from repairforge.compiler import Compiler
from repairforge.files.corpus import Corpus
from repairforge.repair import model

os.environ["HF_UPDATE_DOWNLOAD_COUNTS"] = "0"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# Under `make test`, a make that a test starts would inherit these.
for inherited in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "OUT", "RUN", "PLATFORM", "TEMP_LOCATION"):
    os.environ.pop(inherited, None)
settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "pipeline" / "sources" / "samples"


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A client that looks for any other host fails the test, before anything is sent."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host not in (None, "", "localhost", "127.0.0.1", "::1"):
            pytest.fail(f"the test tried to reach {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def samples():
    """The embedded programs' text, by file name."""
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(SAMPLES.iterdir())}


@pytest.fixture(scope="session")
def c_records(samples):
    names = [name for name in samples if name.endswith(".c")]
    return [{"id": name, "language": "c", "code": samples[name]} for name in names]


@pytest.fixture(scope="session")
def compiler():
    with Compiler() as shared:
        yield shared


@pytest.fixture(autouse=True)
def no_earlier_program(request):
    """The last test's program would keep this one's headers from being loaded only once."""
    if "compiler" in request.fixturenames:
        request.getfixturevalue("compiler").next_program()


@pytest.fixture(scope="session")
def cli():
    def run(*arguments):
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err):
            try:
                status = main([str(argument) for argument in arguments])
            except SystemExit as stop:
                status = stop.code
        return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())

    return run


@pytest.fixture(scope="session")
def write_jsonl():
    def write(path, records):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write


@pytest.fixture(scope="session")
def rows_of():
    return lambda place: sorted(Corpus(place).rows(), key=lambda row: row["id"])


@pytest.fixture(scope="session")
def small_corpus(tmp_path_factory, cli, c_records, write_jsonl):
    """A few hundred C rows in three splits. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("small")
    source = write_jsonl(folder / "programs.jsonl", c_records[:24])
    options = ("--variants", 8, "--split", "60/20/20", "--workers", 1)
    made = cli("corpus", source, "--out", folder / "corpus", *options)
    assert made.status == 0, made.err
    return folder / "corpus"


class ScriptedPredictor:
    """Proposes given edits, `{old text: [(new text, log-probability)]}`, wherever they apply."""

    def __init__(self, edits):
        self.edits, self.queries = edits, []

    def propose(self, queries, beam):
        self.queries += queries
        return [self._answer(query.code)[:beam] for query in queries]

    def _answer(self, code):
        from repairforge.train.predict import Proposal  # It loads torch, which few tests need.

        proposals = [
            Proposal(number, line.replace(old, new), score)
            for number, line in enumerate(code.split("\n"), 1)
            for old, options in self.edits.items()
            for new, score in options
            if old in line
        ]
        return sorted(proposals, key=lambda proposal: -proposal.log_probability)


@pytest.fixture
def script(monkeypatch):
    """Stands in for the model, so that a test can say exactly what the search is offered."""

    def install(edits):
        predictor = ScriptedPredictor(edits)
        monkeypatch.setattr(model, "load_predictor", lambda run: predictor)
        return predictor

    return install


@pytest.fixture(scope="session")
def check_out():
    """Copies the model-written project to `root`, and gives its database, with `more` entries."""

    def write(root, *more):
        shutil.copytree(ROOT / "tests" / "data" / "project", root)
        (root / "generated").rename(root / "build")
        flags = f"-I{root}/include -I. -DMOST_OUNCES=40 '-DHOME=\"{root}/data\"' -Wall -Werror"
        commands = {"shelf.c": "cc -std=c99", "table.c": "cc", "recipe.cpp": "c++ -std=c++14"}
        entries = [
            {"file": f"../src/{name}", "command": f"{start} {flags} -o x.o -c ../src/{name}"}
            for name, start in commands.items()
        ]
        entries = [{"directory": str(root / "build")} | entry for entry in (*entries, *more)]
        (root / "build" / "compile_commands.json").write_text(json.dumps(entries))
        return root / "build" / "compile_commands.json"

    return write


@pytest.fixture(scope="session")
def project_corpus(tmp_path_factory, cli, check_out):
    """That project's corpus, with the checkout deleted; `said` is the command's output."""
    folder = tmp_path_factory.mktemp("project")
    options = ("--variants", 6, "--workers", 1, "--license", "Zlib")
    made = cli("corpus", check_out(folder / "pantry"), "--out", folder / "corpus", *options)
    assert made.status == 0, made.err
    shutil.rmtree(folder / "pantry")
    return SimpleNamespace(path=folder / "corpus", said=made.out)


@pytest.fixture
def bucket(monkeypatch):
    """The filesystem of an S3 server that has an empty bucket named `store`."""
    import s3fs
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "loopback")
    s3fs.S3FileSystem.clear_instance_cache()
    filesystem = s3fs.S3FileSystem(use_listings_cache=False)
    filesystem.mkdir("store")
    yield filesystem
    filesystem.rm("store", recursive=True)
    s3fs.S3FileSystem.clear_instance_cache()
    server.stop()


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
        self.flags = ("--endpoint", self.url, "--llm", "tiny", "--no-llm-cache")
        self.closing = threading.Event()

    @property
    def prompts(self):
        return [one.body["messages"][-1]["content"] for one in self.asked]


@pytest.fixture
def serve_chat(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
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
