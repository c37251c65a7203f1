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


@pytest.fixture
def chat(serve_chat):
    """A server that also has the flags and the options with which `verify` reaches it."""

    def start(*script):
        server = serve_chat(*script)
        usual = {"url": server.url, "model": "tiny", "first_pause": 0, "cache": None}
        server.flags = ("--endpoint", server.url, "--model", "tiny", "--no-cache")
        server.endpoint = lambda **settings: Endpoint(**usual | settings)
        server.options = lambda **settings: VerifyOptions(endpoint=server.endpoint(), **settings)
        return server

    return start
