"""Says why a bucket or the Hub did not give or take a file. Each client has its own exceptions."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ..schemas import RepairforgeError

_HUB_ADVICE = "Check that it is hf://datasets/OWNER/NAME. A private data set needs `hf auth login`."
_BUCKET_ADVICE = "Check the address, your credentials and the network."
_LOG_IN = {
    "s3": "Set AWS_PROFILE or the AWS_* keys",
    "gs": "Run `gcloud auth application-default login`",
}
# Without a handler, Python prints the traceback that gcsfs logs for each refusal.
logging.getLogger("gcsfs").addHandler(logging.NullHandler())


@contextmanager
def explaining(url: str, action: str = "read") -> Iterator[None]:
    """A file that is merely absent still raises `FileNotFoundError`, unless it is being written."""
    try:
        yield
    except RepairforgeError:
        raise
    except Exception as error:
        is_absent = isinstance(error, FileNotFoundError) and "repository not" not in str(error)
        if "://" not in url or (is_absent and action != "written" and not _is_gated(error)):
            raise
        cause, cure = _explanation(url, error)
        raise RepairforgeError(f"{url} cannot be {action}: {cause}.\n{cure}") from None


class RemoteFile(io.RawIOBase):
    """A service may list a file and then refuse its content, so each read is explained."""

    def __init__(self, stream: IO[bytes], url: str) -> None:
        self._stream, self._url = stream, url

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        with explaining(self._url):
            block = self._stream.read(len(buffer))
        buffer[: len(block)] = block
        return len(block)

    def readall(self) -> bytes:
        with explaining(self._url):
            return self._stream.read()

    def close(self) -> None:
        self._stream.close()
        super().close()


def _explanation(url: str, error: BaseException) -> tuple[str, str]:
    protocol, status = url.partition("://")[0].replace("gcs", "gs"), _status(error)
    said = " ".join(str(error).split())[:300].rstrip(".")
    if protocol == "hf" and _is_gated(error):
        return "the data set is gated", (
            "Accept its terms on its page on the Hub, then log in with `hf auth login` or HF_TOKEN."
        )
    if protocol == "hf":
        return f"the Hub answered HTTP {status} ({said})" if status else said, _HUB_ADVICE
    log_in = _LOG_IN.get(protocol, "Log in")
    if status == 401:
        cause = f"the credentials are missing or were not accepted (HTTP 401: {said})"
        return cause, f"{log_in}, and try again."
    if status == 403:
        cause = f"permission was denied (HTTP 403: {said})"
        return cause, f"{log_in} for an account that has access to the bucket, or grant it."
    return said, _BUCKET_ADVICE


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__


def _is_gated(error: BaseException) -> bool:
    """By name, since importing the Hub's client would slow every command."""
    return any(type(one).__name__ == "GatedRepoError" for one in _chain(error))


def _status(error: BaseException) -> int | None:
    """401 or 403, if the error or one of its causes stands for either."""
    for one in _chain(error):
        response = getattr(one, "response", None)
        status = getattr(response, "status_code", None) or getattr(one, "code", None)
        if isinstance(response, dict):  # botocore
            status = response.get("ResponseMetadata", {}).get("HTTPStatusCode")
        if status in (401, 403):
            return int(status)
    return 403 if isinstance(error, PermissionError) or re.match("Forbidden", str(error)) else None
