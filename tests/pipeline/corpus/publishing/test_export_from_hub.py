"""An export that was uploaded whole, and of which `load_dataset` fetches only the rows."""

import hashlib
import io

import datasets
import pytest
from repairforge.pipeline.corpus import export_corpus
from repairforge.project.context_references import archive_of
from repairforge.schemas import RepairforgeError


@pytest.fixture
def downloads(hub, tmp_path, monkeypatch):
    """Gives the Hub what a download needs, and this machine empty caches. Lists each file read."""
    asked, resolve, handler = [], hub.resolve, hub.RequestHandlerClass

    def with_headers(request):
        if request.rest not in request.repo.files:
            return 404, b"", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": "0" * 40}
        asked.append(f"{request.name}/{request.rest}")
        status, content, _ = resolve(request)
        tag = hashlib.sha1(request.repo.files[request.rest]).hexdigest()
        return status, content, {"ETag": tag, "X-Repo-Commit": "0" * 40}

    def head(self):
        self.wfile, stream = (whole := io.BytesIO()), self.wfile
        self.do_GET()
        self.wfile = stream
        stream.write(whole.getvalue().partition(b"\r\n\r\n")[0] + b"\r\n\r\n")

    monkeypatch.setattr(hub, "resolve", with_headers)
    monkeypatch.setattr(handler, "do_HEAD", head, raising=False)
    monkeypatch.setattr("datasets.config.HF_ENDPOINT", hub.url)
    monkeypatch.setattr(
        "datasets.config.HUB_DATASETS_URL",
        hub.url + "/datasets/{repo_id}/resolve/{revision}/{path}",
    )
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "datasets")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return asked


@pytest.mark.parametrize("format", ["rl", "verl"])
def test_its_project_is_fetched_once_from_the_same_repository(
    format, hub, downloads, project_corpus, tmp_path, monkeypatch
):
    out = tmp_path / "made" / format
    export_corpus(project_corpus.path, out, format=format, max_per_program=1, workers=1)
    files = {str(one.relative_to(out.parent)): one.read_bytes() for one in out.rglob("*.*")}
    name = next(one for one in files if "/context/" in one).partition("/")[2]
    hub.add("me/rows", files)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with pytest.raises(RepairforgeError, match="hf://datasets/OWNER/NAME"):
        archive_of(name)
    assert len(datasets.load_dataset("me/rows", data_dir=format)["train"])
    assert not any("context" in one for one in downloads)
    assert archive_of(name) == files[f"{format}/{name}"]
    del hub.repos["me/rows"]
    assert archive_of(name) == files[f"{format}/{name}"]
