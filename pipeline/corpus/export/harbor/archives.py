"""The archives that go into the images: a broken project, and the judge."""

import functools
import gzip
import tarfile
from collections.abc import Mapping
from pathlib import Path

from ..... import judge
from .....files.context import pack_context
from ...checkout import FILE_TIME

# The folders that the verifier imports from, and the other libraries that those import.
_JUDGE_FOLDERS = ("schemas", "files", "sandbox", "syntax", "compiler", "project", "llm", "judge")
JUDGE_LIBRARIES = ("filelock", "fsspec", "pyarrow", "pycparser", "rapidfuzz")
_SOURCE_SUFFIXES = (".py", ".c", ".h")
_VERIFIER = "environments/harbor_verifier.py"
_MAIN = b"from repairforge.environments.harbor_verifier import main\n\nraise SystemExit(main())\n"


def checkout_archive(files: Mapping[str, str]) -> bytes:
    """gzip's streams can be joined, so a file that many tasks share is compressed once."""
    members = (_compressed_member(name, files[name]) for name in sorted(files))
    return b"".join(members) + gzip.compress(bytes(2 * tarfile.BLOCKSIZE), mtime=0)


@functools.lru_cache(maxsize=4096)
def _compressed_member(name: str, text: str) -> bytes:
    member, content = tarfile.TarInfo(name), text.encode()
    member.size, member.mtime = len(content), FILE_TIME
    padding = bytes(-len(content) % tarfile.BLOCKSIZE)
    return gzip.compress(member.tobuf() + content + padding, 6, mtime=0)


def judge_archive() -> bytes:
    """A folder `judge` that Python can run. It is this installation's own source."""
    top = Path(judge.__file__).parent.parent
    paths = [top / _VERIFIER, *(one for name in _JUDGE_FOLDERS for one in (top / name).rglob("*"))]
    files = {"__init__.py": b"", "environments/__init__.py": b""} | {
        str(path.relative_to(top)): path.read_bytes()
        for path in paths
        if path.suffix in _SOURCE_SUFFIXES
    }
    package = {f"judge/repairforge/{name}": content for name, content in files.items()}
    return pack_context(package | {"judge/__main__.py": _MAIN})
