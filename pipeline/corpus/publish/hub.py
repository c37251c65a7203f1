"""A data set on the Hub, as far as publishing needs one."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import huggingface_hub as hub
from huggingface_hub import errors
from huggingface_hub.hf_api import RepoFile

from ....schemas import RepairforgeError

_TYPE = "dataset"
_GO_ON = "Run the same command again; shards that were committed are not sent twice."


class Dataset:
    """A data set as it was at one commit. A commit to it fails if another has come between."""

    def __init__(self, api: hub.HfApi, name: str, head: str | None) -> None:
        self._api, self.name, self._head = api, name, head
        self.url, self.commits = f"{api.endpoint}/datasets/{name}", 0
        self.files = self._list(recursive=True)

    def versions(self) -> Iterator["Dataset"]:
        """Itself, and then the data set at each earlier commit that the server lists."""
        yield self
        try:
            commits = self._api.list_repo_commits(self.name, repo_type=_TYPE)
        except errors.HfHubHTTPError as error:
            if error.response.status_code != 404:
                raise
            commits = []
        for commit in commits[1:]:
            yield Dataset(self._api, self.name, commit.commit_id)

    def read(self, name: str) -> bytes:
        filesystem = hub.HfFileSystem(skip_instance_cache=True)
        return bytes(filesystem.read_bytes(f"datasets/{self.name}/{name}", revision=self._head))

    def sha256(self, name: str) -> str | None:
        if (file := self.files.get(name)) is None:
            return None
        return file.lfs.sha256 if file.lfs else hashlib.sha256(self.read(name)).hexdigest()

    def holds(self, name: str, content: bytes) -> bool:
        return self.sha256(name) == hashlib.sha256(content).hexdigest()

    def last_commit_title(self, name: str) -> str | None:
        """For a file at the top. None if the server does not say."""
        commit = self._list(expand=True)[name].last_commit
        return commit.title if commit else None

    def commit(self, message: str, added: Mapping[str, bytes], removed: Sequence[str]) -> None:
        operations: list[hub.CommitOperationAdd | hub.CommitOperationDelete] = [
            *(hub.CommitOperationDelete(name) for name in removed),
            *(hub.CommitOperationAdd(name, content) for name, content in added.items()),
        ]
        try:
            self._head = self._api.create_commit(
                self.name,
                operations,
                commit_message=message,
                repo_type=_TYPE,
                parent_commit=self._head,
            ).oid
        except errors.HfHubHTTPError:
            raise
        except (ValueError, RuntimeError, OSError) as error:
            # A refused card, and a failed transfer by Git LFS or Xet, come as plain exceptions.
            cause = " ".join(f"{error} {error.__cause__ or ''}".split())
            cause = re.sub(r"(https?://[^\s?]+)\?\S+", r"\1", cause)  # Such URLs are signed.
            status = re.search(r"\b(40[13]) (?:Unauthorized|Forbidden)", cause)
            cure = _cure(int(status[1]) if status else None, self.name)
            raise RepairforgeError(f"The upload failed: {cause[:400]}\n{cure}") from None
        self.commits += 1

    def _list(self, *, recursive: bool = False, expand: bool = False) -> dict[str, RepoFile]:
        entries = self._api.list_repo_tree(
            self.name, recursive=recursive, expand=expand, revision=self._head, repo_type=_TYPE
        )
        return {entry.path: entry for entry in entries if isinstance(entry, RepoFile)}


@contextmanager
def open_dataset(repo_id: str, *, public: bool) -> Iterator[tuple[Dataset, bool]]:
    """The data set, made if it is new, and whether it will turn `public` after the upload."""
    api = hub.HfApi(library_name="repairforge")
    with _explaining(repo_id):
        about = _find_or_create(api, repo_id, public=public)
        if not about.private and not public:
            raise RepairforgeError(
                f"{repo_id} is public, so anyone could read this corpus. "
                "Pass --public if you mean that, or choose another name."
            )
        try:
            yield Dataset(api, repo_id, about.sha), bool(about.private and public)
        finally:
            hub.HfFileSystem.clear_instance_cache()  # Its listings are now out of date.
        if about.private and public:
            api.update_repo_settings(repo_id, private=False, repo_type=_TYPE)


def _find_or_create(api: hub.HfApi, repo_id: str, *, public: bool) -> hub.DatasetInfo:
    try:
        return api.dataset_info(repo_id)
    except errors.HfHubHTTPError as error:
        if error.response.status_code not in (401, 404) or isinstance(error, errors.GatedRepoError):
            raise
    api.create_repo(repo_id, private=not public, repo_type=_TYPE, exist_ok=True)
    return api.dataset_info(repo_id)  # Someone else may have made it first.


def _cure(status: int | None, repo_id: str) -> str:
    return {
        401: "Log in with `hf auth login`, or set HF_TOKEN.",
        403: f"Use a token that may write to {repo_id}, and check its owner's storage quota.",
        412: f"Something else, such as another `publish`, changed {repo_id} meanwhile. {_GO_ON}",
        429: f"The Hub limits commits by the hour, so wait. {_GO_ON}",
    }.get(status or 0, _GO_ON)


@contextmanager
def _explaining(repo_id: str) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError:
        raise RepairforgeError(
            f"{repo_id} is gated, and this login has no access to it.\n"
            "Log in as its owner with `hf auth login`, or choose another name."
        ) from None
    except errors.HfHubHTTPError as error:
        status, said = error.response.status_code, " ".join((error.server_message or "").split())
        cause = f"The Hub answered HTTP {status} {said[:300]}".strip(" .")
        raise RepairforgeError(f"{cause}.\n{_cure(status, repo_id)}") from None
    except errors.HTTPError as error:  # type: ignore[attr-defined]
        raise RepairforgeError(f"The Hub cannot be reached: {error}.\n{_GO_ON}") from None
