"""The real clients of S3 and Cloud Storage, against a loopback server that refuses everything."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from gcsfs.core import GCSFileSystem
from repairforge.files.folder import Folder
from repairforge.schemas import RepairforgeError
from s3fs import S3FileSystem


class Refusing(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # S3 waits for "100 Continue".

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_HEAD = do_POST = do_PUT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.mark.parametrize("protocol", ["s3", "gs"])
@pytest.mark.parametrize(("status", "cause"), [(401, "not accepted"), (403, "was denied")])
def test_each_use_of_a_bucket_names_the_cause(monkeypatch, protocol, status, cause):
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        server.status, url = status, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        if protocol == "s3":
            filesystem = S3FileSystem(key="loopback", secret="loopback", endpoint_url=url)
        else:
            filesystem = GCSFileSystem(project="loopback", token="anon", endpoint_url=url)
        monkeypatch.setattr(Folder, "filesystem", filesystem)
        folder = Folder.at(f"{protocol}://store/corpus")
        for use in (folder.exists, folder.entries, folder.read, folder.open):
            with pytest.raises(RepairforgeError, match=f"{cause} .HTTP {status}"):
                use("a")
        with pytest.raises(RepairforgeError, match=f"cannot be written: .*HTTP {status}"):
            folder.write("a", b"a")
        server.shutdown()
