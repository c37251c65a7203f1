import hashlib
import json

import datasets
import pytest
from huggingface_hub import constants
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.publish import upload as publish
from repairforge.pipeline.corpus.publish.ownership import uploading_card

REPO = "someone/errors"


def publishable(corpus):
    paths = [corpus / "README.md", corpus / "manifest.json", *(corpus / "data").iterdir()]
    return {str(path.relative_to(corpus)): path.read_bytes() for path in paths}


def held(hub):
    return {name: one for name, one in hub.repos[REPO].files.items() if name != ".gitattributes"}


def download(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def test_the_hub_gets_a_private_data_set_that_loads(cli, hub, corpus, tmp_path, load):
    download({"dropped/a.jsonl": b"{}", "notes.txt": b"", "data/key.pem": b""}, corpus)
    expected = {name: one for name, one in publishable(corpus).items() if "key" not in name}
    result = cli("publish", corpus, REPO)
    assert f"{hub.url}/datasets/{REPO} (private)" in result.out
    assert "state no licence" in result.err
    assert (held(hub), hub.repos[REPO].private, len(hub.repos[REPO].commits)) == (expected, True, 1)
    loaded = load(download(held(hub), tmp_path / "received"))
    assert set(loaded) == {"train", "validation", "test"}
    for split, rows in loaded.items():
        assert rows.to_list() == list(Corpus(corpus).rows(split))


def test_a_dry_run_lists_the_files_and_contacts_nothing(cli, hub, corpus):
    result = cli("publish", corpus, REPO, "--dry-run")
    assert (result.status, hub.routes) == (0, [])
    assert all(name in result.out for name in publishable(corpus))


def earlier_version(corpus):
    """The files of a corpus whose first shard differs, and which has one more."""
    files, manifest = publishable(corpus), json.loads((corpus / "manifest.json").read_text())
    first = manifest["shards"][0]
    first["sha256"] = hashlib.sha256(b"old").hexdigest()
    manifest["shards"].append(first | {"path": f"data/{first['split']}-c-00099.parquet"})
    old = {first["path"]: b"old", manifest["shards"][-1]["path"]: b"old"}
    return files | old | {"manifest.json": json.dumps(manifest).encode()}


def test_only_changes_are_sent_and_stale_shards_go(hub, corpus):
    files, shard = publishable(corpus), Corpus(corpus).shards()[0].path
    others = {"LICENSE": b"kept", "extra/table.parquet": b"kept"}
    hub.add(REPO, earlier_version(corpus) | others)
    result = publish.publish_corpus(corpus, REPO)
    assert (result.uploaded, len(result.removed)) == ([shard, "manifest.json"], 1)
    assert (held(hub), len(hub.blobs)) == (files | others, 1)
    assert publish.publish_corpus(corpus, REPO).commits == 0
    (corpus / "README.md").write_bytes(b"\xef\xbb\xbf" + files["README.md"] + b"More.")
    assert publish.publish_corpus(corpus, REPO).uploaded == ["README.md"]
    assert held(hub)["README.md"] == files["README.md"] + b"More."


def test_an_upload_cut_between_commits_does_not_load_and_a_rerun_ends_it(
    cli, hub, corpus, project_corpus, monkeypatch, tmp_path, load
):
    cli("publish", project_corpus.path, REPO)
    monkeypatch.setattr(publish, "_SHARDS_PER_COMMIT", 1)
    hub.faults["commit"] = [None, 429]
    assert "wait. Run the same command again" in cli("publish", corpus, REPO).err
    assert "has no manifest.json" in cli("show", f"hf://datasets/{REPO}").err
    with pytest.raises((FileNotFoundError, datasets.exceptions.DatasetsError), match="unfinished"):
        load(download(held(hub), tmp_path / "received"))
    assert cli("publish", corpus, REPO).status == 0
    assert held(hub) == publishable(corpus)
    assert len(hub.repos[REPO].commits) == 1 + len(Corpus(corpus).shards())


def test_a_public_data_set_takes_nothing_unless_asked(cli, hub, corpus):
    repo = hub.add(REPO, {".gitattributes": b""}, private=False)
    assert "Pass --public" in cli("publish", corpus, REPO).err
    assert not repo.commits
    assert cli("publish", corpus, REPO, "--public").status == 0


def test_a_private_data_set_turns_public_only_once_it_is_whole(cli, hub, corpus):
    repo = hub.add(REPO, {".gitattributes": b""})
    hub.faults["commit"] = [500]
    assert (cli("publish", corpus, REPO, "--public").status, repo.private) == (1, True)
    assert (cli("publish", corpus, REPO, "--public").status, repo.private) == (0, False)


def test_a_corpus_that_was_tried_in_private_can_turn_public(cli, hub, corpus, monkeypatch):
    monkeypatch.setattr(publish, "_SHARDS_PER_COMMIT", 1)
    assert cli("publish", corpus, REPO).status == 0
    assert (cli("publish", corpus, REPO, "--public").status, hub.repos[REPO].private) == (0, False)


@pytest.mark.parametrize("was_replaced", [False, True])
def test_an_earlier_private_corpus_never_turns_public(
    cli, hub, corpus, project_corpus, was_replaced
):
    for one in [project_corpus.path, corpus][: 1 + was_replaced]:
        assert cli("publish", one, REPO).status == 0
    assert "has held another corpus" in cli("publish", corpus, REPO, "--public").err
    assert (hub.repos[REPO].private, len(hub.repos[REPO].commits)) == (True, 1 + was_replaced)


@pytest.mark.parametrize(
    ("route", "status", "told"),
    [
        ("create", 403, "Use a token that may write"),
        ("info", "hang up", "cannot be reached"),
        ("validate", 400, "Invalid metadata in README.md"),
        ("blob", 400, "The upload failed"),
    ],
)
def test_a_refusal_is_told_in_two_lines(cli, hub, corpus, route, status, told):
    hub.faults[route] = [status] * 9
    result = cli("publish", corpus, REPO)
    message = result.err[result.err.index("repairforge: ") :]
    assert (result.status, message.count("\n")) == (1, 2)
    assert told in message


def test_without_a_token_it_says_how_to_log_in(cli, corpus, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    assert "hf auth login" in cli("publish", corpus, REPO).err


def link_the_card(corpus):
    (corpus / "README.md").unlink()
    (corpus / "README.md").symlink_to(corpus / "manifest.json")


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda at: max((at / "data").iterdir()).write_bytes(b"PAR1"), "checksum"),
        (lambda at: (at / "data" / "train-x.parquet").touch(), "not in the manifest"),
        (lambda at: (at / "manifest.json").rename(at / "_work"), "unfinished"),
        (lambda at: (at / "README.md").write_text("é", "utf-16"), "save it as UTF-8"),
        (link_the_card, "is a link"),
    ],
)
def test_a_corpus_that_does_not_verify_is_not_sent(cli, hub, corpus, spoil, told):
    spoil(corpus)
    assert told in cli("publish", corpus, REPO).err
    assert not hub.routes


def test_a_lost_card_is_made_again(cli, hub, corpus):
    (corpus / "README.md").unlink()
    cli("publish", corpus, REPO)
    assert b"config_name: default" in held(hub)["README.md"]


@pytest.mark.parametrize("name", ["errors", "a/b/c", "a/b c", "a/b..c", "hf://datasets/a/b"])
def test_a_name_that_the_hub_would_refuse(cli, corpus, name):
    assert "OWNER/NAME" in cli("publish", corpus, name, "--dry-run").err


def test_from_a_bucket_to_the_hub_and_back_as_an_export(cli, hub, bucket, corpus, tmp_path):
    bucket.put(str(corpus), "store/corpus", recursive=True)
    assert cli("publish", "s3://store/corpus", REPO).status == 0
    assert held(hub) == publishable(corpus)
    assert cli("publish", f"hf://datasets/{REPO}", "someone/copy").status == 0
    assert hub.repos["someone/copy"].files == hub.repos[REPO].files
    assert cli("export", f"hf://datasets/{REPO}", "--out", "s3://store/export").status == 0
    for source, out in ((corpus, "disk"), ("s3://store/corpus", "bucket")):
        assert cli("export", source, "--out", tmp_path / out).status == 0
        assert (tmp_path / out / "test.jsonl").read_bytes() == bucket.cat("store/export/test.jsonl")


def test_a_projects_headers_are_listed_and_published(cli, hub, project_corpus):
    result = cli("publish", project_corpus.path, REPO)
    assert (result.status, "pantry/shelf.h" in result.out) == (0, True)
    assert cli("publish", project_corpus.path, REPO).out.endswith("commits made: 0\n")
    headers = {name: one for name, one in held(hub).items() if name.startswith("context/")}
    name = "context/pantry.tar.gz"
    assert headers == {name: (project_corpus.path / name).read_bytes()}
    assert cli("audit", f"hf://datasets/{REPO}", "--sample", 2).status == 0


@pytest.mark.parametrize(
    "files",
    [
        {"data/train-00000-of-00001.parquet": b"theirs"},
        {"README.md": b"# Mine"},
        {"manifest.json": b'{"mine": 1}', "context/a.tar.gz": b"theirs"},
        {"patients.csv": b"theirs"},
    ],
)
def test_a_data_set_that_it_did_not_make_is_left_alone(cli, hub, corpus, files):
    repo = hub.add(REPO, files)
    assert "did not upload" in cli("publish", corpus, REPO, "--public").err
    assert (repo.files, repo.private) == (files, True)


@pytest.mark.parametrize("name", ["data/mine.parquet", "data/train-c-00000.parquet", "README.md"])
def test_what_the_owner_has_since_put_in_the_data_set_is_kept(cli, hub, corpus, name):
    repo = hub.add(REPO, earlier_version(corpus) | {name: b"mine"})
    repo.titles[name] = f"Update {name}"
    result = cli("publish", corpus, REPO)
    assert (result.status, name in result.err, repo.commits) == (1, True, [])


@pytest.mark.parametrize("commits_before", [0, 1])
def test_of_two_at_once_one_gives_way(
    cli, hub, corpus, project_corpus, monkeypatch, commits_before
):
    def publish_another():
        if len(hub.repos[REPO].commits) == commits_before:
            hub.before_commit = lambda: None
            publish.publish_corpus(project_corpus.path, REPO)

    monkeypatch.setattr(publish, "_SHARDS_PER_COMMIT", 1)
    hub.before_commit = publish_another
    assert "another `publish`" in cli("publish", corpus, REPO).err
    published = Corpus(f"hf://datasets/{REPO}")
    published.verify()
    assert published.manifest == Corpus(project_corpus.path).manifest


@pytest.mark.parametrize(("status", "cure"), [(403, "may write"), (401, "hf auth login")])
def test_a_refused_xet_upload_says_why(cli, hub, corpus, monkeypatch, tmp_path, status, cure):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    hub.faults["xet"] = [status] * 20
    result = cli("publish", corpus, REPO)
    assert (result.status, str(status) in result.err, cure in result.err) == (1, True, True)


def test_the_card_of_an_upload_that_was_cut_short_is_the_first_releases():
    """A later `publish` goes on only where it finds these bytes."""
    assert uploading_card().startswith(
        b"---\nconfigs:\n- config_name: default\n"
        b"  data_files: data/this-corpus-is-unfinished.parquet\n---\n\n"
        b"This corpus is unfinished. "
        b"Run the same `repairforge publish` command again to finish it.\n"
    )
