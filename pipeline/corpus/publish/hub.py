"""A data set on the Hub, as far as publishing needs one."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.hf_api import RepoFile

from ....schemas import RepairforgeError

_TYPE = "dataset"
_GO_ON = "Run the same command again; shards that were committed are not sent twice."


class Dataset:
    """`files` has a hash of each file that it held when it was opened."""

    def __init__(self, api: hub.HfApi, repo_id: str) -> None:
        self._api, self._repo_id = api, repo_id
        self.url, self.commits = f"{api.endpoint}/datasets/{repo_id}", 0
        self.files: dict[str, str] = {}

    def list_files(self) -> None:
        for entry in self._api.list_repo_tree(self._repo_id, recursive=True, repo_type=_TYPE):
            if isinstance(entry, RepoFile):
                self.files[entry.path] = entry.lfs.sha256 if entry.lfs else entry.blob_id

    def holds(self, name: str, content: bytes) -> bool:
        blob = hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False)
        return self.files.get(name) in (blob.hexdigest(), hashlib.sha256(content).hexdigest())

    def commit(self, message: str, added: Mapping[str, bytes], removed: Sequence[str]) -> None:
        operations: list[hub.CommitOperationAdd | hub.CommitOperationDelete] = [
            *(hub.CommitOperationDelete(name) for name in removed),
            *(hub.CommitOperationAdd(name, content) for name, content in added.items()),
        ]
        try:
            self._api.create_commit(
                self._repo_id, operations, commit_message=message, repo_type=_TYPE
            )
        except (ValueError, RuntimeError) as error:
            # The library wraps a refused card in the one, and a failed transfer in the other.
            cause = " ".join(str(error).split())[:300]
            raise RepairforgeError(f"The upload failed: {cause}\n{_GO_ON}") from None
        self.commits += 1


@contextmanager
def open_dataset(repo_id: str, *, public: bool) -> Iterator[Dataset]:
    """The data set, made if it is new. A private one turns `public` only after the upload."""
    api = hub.HfApi(library_name="repairforge")
    with _explaining(repo_id):
        was_private = _is_private(api, repo_id)
        if was_private is False and not public:
            raise RepairforgeError(
                f"{repo_id} is public, so anyone could read this corpus. "
                "Pass --public if you mean that, or choose another name."
            )
        if was_private is None:
            api.create_repo(repo_id, private=not public, repo_type=_TYPE, exist_ok=True)
        dataset = Dataset(api, repo_id)
        dataset.list_files()
        try:
            yield dataset
        finally:
            hub.HfFileSystem.clear_instance_cache()  # Its listings are now out of date.
        if was_private and public:
            api.update_repo_settings(repo_id, private=False, repo_type=_TYPE)


def _is_private(api: hub.HfApi, repo_id: str) -> bool | None:
    """None if there is no such data set, as far as this user may know."""
    try:
        return bool(api.dataset_info(repo_id).private)
    except errors.HfHubHTTPError as error:
        if error.response.status_code in (401, 404):
            return None
        raise


@contextmanager
def _explaining(repo_id: str) -> Iterator[None]:
    try:
        yield
    except errors.HfHubHTTPError as error:
        status, said = error.response.status_code, " ".join((error.server_message or "").split())
        cures = {
            401: "Log in with `hf auth login`, or set HF_TOKEN.",
            403: f"Use a token that may write to {repo_id}.",
            429: f"The Hub limits commits by the hour, so wait. {_GO_ON}",
        }
        cause = f"The Hub answered HTTP {status} {said[:300]}".strip(" .")
        raise RepairforgeError(f"{cause}.\n{cures.get(status, _GO_ON)}") from None
    except errors.HTTPError as error:  # type: ignore[attr-defined]
        raise RepairforgeError(f"The Hub cannot be reached: {error}.\n{_GO_ON}") from None
