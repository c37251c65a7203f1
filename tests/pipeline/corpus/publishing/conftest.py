"""A Hub and a bucket on loopback. No test here talks to any other address."""

import base64
import hashlib
import json
import re
import shutil
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from huggingface_hub import HfFileSystem, constants

TOKEN, COMMIT = "hf_loopback", "0" * 40


class Hub(ThreadingHTTPServer):
    """`faults[route]` holds a status, or None for the true reply, for each of its next requests."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs, self.routes, self.faults = {}, {}, [], defaultdict(list)
        self.before_commit = lambda: None

    def add(self, name, files, *, private=True):
        self.repos[name] = SimpleNamespace(files=dict(files), private=private, commits=[])
        self.repos[name].titles, self.repos[name].gated = {}, False
        return self.repos[name]

    def create(self, request):
        asked = json.loads(request.body)
        name = f"{asked['organization']}/{asked['name']}"
        private = asked.get("private") or asked.get("visibility") == "private"
        self.add(name, {".gitattributes": b"*.parquet filter=lfs\n"}, private=private)
        return {"url": f"{self.url}/datasets/{name}"}

    def validate(self, request):
        return {}

    def info(self, request):
        return {"id": request.name, "private": request.repo.private, "sha": _head(request.repo)}

    def history(self, request):
        about = {"authors": [], "date": "2026-01-01T00:00:00.000Z", "title": "", "message": ""}
        return [about | {"id": f"{n:040x}"} for n in range(len(request.repo.commits), 0, -1)]

    def settings(self, request):
        asked = json.loads(request.body)
        request.repo.private = asked.get("private") or asked.get("visibility") == "private"
        return {}

    def tree(self, request):
        prefix, entries = f"{request.rest}/".lstrip("/"), {}
        for path, content in _files(request).items():
            if not path.startswith(prefix):
                continue
            first, is_deeper, _ = path.removeprefix(prefix).partition("/")
            if is_deeper:
                entries[first] = {"type": "directory", "path": prefix + first, "oid": COMMIT}
            if not is_deeper or request.query.get("recursive", "").lower() == "true":
                entries[path] = _describe(path, content)
                if request.query.get("expand", "").lower() == "true":
                    title = request.repo.titles.get(path, "Publish 1 rows")
                    date = "2026-01-01T00:00:00.000Z"
                    entries[path]["lastCommit"] = {"id": COMMIT, "title": title, "date": date}
        return list(entries.values()) or (404, b"{}", {"X-Error-Code": "EntryNotFound"})

    def resolve(self, request):
        content = _files(request)[request.rest]
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", "")):
            return 206, content[int(span[1]) : int(span[2] or len(content)) + 1], {}
        return 200, content, {}

    def preupload(self, request):
        paths = [file["path"] for file in json.loads(request.body)["files"]]
        modes = {path: "lfs" if path.endswith(".parquet") else "regular" for path in paths}
        return {
            "files": [{"path": at, "uploadMode": modes[at], "shouldIgnore": False} for at in paths]
        }

    def batch(self, request):
        objects = json.loads(request.body)["objects"]
        for one in objects:
            one["actions"] = {"upload": {"href": f"{self.url}/blobs/{one['oid']}"}}
        return {"transfer": "basic", "objects": objects}

    def blob(self, request):
        self.blobs[hashlib.sha256(request.body).hexdigest()] = request.body
        return {}

    def commit(self, request):
        self.before_commit()
        files, header = request.repo.files, json.loads(request.body.splitlines()[0])["value"]
        if header.get("parentCommit") not in (None, _head(request.repo)):
            return 412, b'{"error": "A commit has happened since."}', {}
        for line in map(json.loads, request.body.splitlines()):
            match line["key"], line["value"]:
                case "file", value:
                    files[value["path"]] = base64.b64decode(value["content"])
                    request.repo.titles[value["path"]] = header["summary"]
                case "lfsFile", value:
                    files[value["path"]] = self.blobs[value["oid"]]
                case "deletedFile", value:
                    del files[value["path"]]
        request.repo.commits.append(dict(files))
        url = f"{self.url}/datasets/{request.name}/commit/{COMMIT}"
        return {"commitUrl": url, "commitOid": _head(request.repo)}


def _head(repo):
    return f"{len(repo.commits):040x}"


def _files(request):
    earlier = {f"{n:040x}": files for n, files in enumerate(request.repo.commits[:-1], 1)}
    return earlier.get(request.revision, request.repo.files)


def _describe(path, content):
    blob = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    lfs = {"oid": hashlib.sha256(content).hexdigest(), "size": len(content), "pointerSize": 130}
    entry = {"type": "file", "path": path, "size": len(content), "oid": blob}
    return entry | ({"lfs": lfs} if path.endswith(".parquet") else {})


_REPO = r"datasets/(?P<name>[^/]+/[^/]+)"
_ROUTES = {
    "create": "/api/repos/create",
    "validate": "/api/validate-yaml",
    "blob": "/blobs/.*",
    "info": f"/api/{_REPO}(/revision/[^/]+)?",
    "tree": f"/api/{_REPO}/tree/(?P<revision>[^/]+)/?(?P<rest>.*)",
    "resolve": f"/{_REPO}/resolve/(?P<revision>[^/]+)/(?P<rest>.*)",
    "history": f"/api/{_REPO}/commits/main",
    "xet": f"/api/{_REPO}/xet-write-token/.*",
    "batch": rf"/{_REPO}\.git/info/lfs/objects/batch",
    **{name: f"/api/{_REPO}/{name}(/main)?" for name in ("settings", "preupload", "commit")},
}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        hub, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        matches = {name: re.fullmatch(one, unquote(url.path)) for name, one in _ROUTES.items()}
        route, found = next((name, one.groupdict()) for name, one in matches.items() if one)
        hub.routes.append(route)
        repo = hub.repos.get(found.get("name"))
        if hub.faults[route] and (status := hub.faults[route].pop(0)):
            return status, b'{"error": "Not now"}', {}
        if repo and repo.gated and route == "resolve":
            return 401, b"Access is restricted.", {"X-Error-Code": "GatedRepo"}
        is_open = route == "blob" or (
            route in ("info", "tree", "resolve") and repo and not repo.private
        )
        if self.headers["Authorization"] != f"Bearer {TOKEN}" and not is_open:
            return 401, b'{"error": "Invalid username or password."}', {}
        if "name" in found and not repo:
            return 404, b"{}", {"X-Error-Code": "RepoNotFound"}
        query = dict(parse_qsl(url.query))
        request = SimpleNamespace(body=body, repo=repo, query=query, headers=self.headers, **found)
        reply = getattr(hub, route)(request)
        return reply if isinstance(reply, tuple) else (200, json.dumps(reply).encode(), {})

    def do_GET(self):
        status, content, headers = self.answer()
        if status == "hang up":
            return
        self.send_response(status)
        usual = {"Content-Length": str(len(content)), "Content-Type": "application/json"}
        for name, value in (usual | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    with Hub() as running:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, running.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", running.url)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "no-token"))
        monkeypatch.setenv("HF_ENDPOINT", running.url)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        threading.Thread(target=running.serve_forever, args=(0.005,), daemon=True).start()
        yield running
        running.shutdown()
    HfFileSystem.clear_instance_cache()


@pytest.fixture
def corpus(small_corpus, tmp_path):
    """A copy that may be changed."""
    return shutil.copytree(small_corpus, tmp_path / "corpus")


@pytest.fixture
def load(tmp_path):
    """`datasets.load_dataset`, for a folder."""
    import datasets

    return lambda folder: datasets.load_dataset(str(folder), cache_dir=str(tmp_path / "cache"))
