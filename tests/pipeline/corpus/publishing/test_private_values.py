"""Whichever release made a corpus, `publish` sends nothing that looks like a credential."""

import hashlib
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.files.context import pack_context

REPO, VALUE = "someone/errors", "q7Zr2LmX9vKd4TbN8sWc1YhF6gJp3AeU5oRi"


def change_manifest(corpus, change):
    manifest = json.loads((corpus / "manifest.json").read_text())
    change(manifest)
    (corpus / "manifest.json").write_text(json.dumps(manifest))


def in_a_row(column, value):
    def change(corpus, manifest):
        file = corpus / manifest["shards"][-1]["path"]
        table = pq.read_table(file)
        rows = table.to_pylist()
        rows[-1] |= {column: value, "program_id": "spoiled.c"}
        pq.write_table(pa.Table.from_pylist(rows, table.schema), file)
        manifest["shards"][-1]["sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()

    return lambda corpus: change_manifest(corpus, lambda manifest: change(corpus, manifest))


def in_a_header(name, text):
    def spoil(corpus):
        archive = pack_context({name: text.encode()})
        (corpus / "context").mkdir()
        (corpus / "context" / "app.tar.gz").write_bytes(archive)
        listed = [{"name": "app", "sha256": hashlib.sha256(archive).hexdigest()}]
        change_manifest(corpus, lambda manifest: manifest["inputs"].update(context=listed))

    return spoil


def in_the_settings(**settings):
    return lambda corpus: change_manifest(corpus, lambda one: one["settings"].update(settings))


@pytest.mark.parametrize(
    ("spoil", "place"),
    [
        (in_a_row("correct_code", f'char *s = "ghp_{VALUE}";'), "programs.jsonl/spoiled.c"),
        (in_a_row("metadata", json.dumps({"api_key": VALUE})), "programs.jsonl/spoiled.c"),
        (in_a_row("pseudocode", ["a", f"log in by hf_{VALUE}"]), "programs.jsonl/spoiled.c"),
        (in_a_row("compile_command", f"gcc '-DAPI_TOKEN=\"{VALUE}\"' -"), "macro/API_TOKEN"),
        (in_a_row("compile_command", f"gcc -D DATA=/home/{VALUE}/share -"), "macro/DATA"),
        (in_a_header("src/device.key", f'"{VALUE}"'), "context/app.tar.gz/src/device.key"),
        (in_a_header("b/conf.h", f'#define TOP "/home/{VALUE}"'), "context/app.tar.gz/b/conf.h"),
        (in_the_settings(cflags=[f"-DDB_PASS={VALUE}"]), "macro/DB_PASS"),
        (in_the_settings(problem_from=f"https://me:{VALUE}@host/x"), "manifest.json"),
        (lambda at: (at / "README.md").write_text(f"HF_TOKEN={VALUE}"), "README.md"),
    ],
)
def test_it_stops_before_anything_is_sent_and_shows_no_value(cli, hub, corpus, spoil, place):
    spoil(corpus)
    for flags in ((), ("--dry-run",), ("--not-secret", "elsewhere")):
        result = cli("publish", corpus, REPO, *flags)
        assert (result.status, hub.routes) == (1, [])
        assert f"  {place}: " in result.err
        assert VALUE[:8] not in result.out + result.err
    assert cli("publish", corpus, REPO, "--dry-run", "--not-secret", place).status == 0


def test_the_headers_and_macros_are_listed_first(cli, hub, corpus):
    in_a_header("src/secrets.h", '#define WIFI_PASSWORD "swordfish"')(corpus)
    in_a_row("compile_command", "gcc -DNDEBUG -D SLOTS=4321 -")(corpus)
    result = cli("publish", corpus, REPO)
    assert "src/secrets.h" in result.out
    assert (result.status, result.out.endswith(": NDEBUG, SLOTS\n")) == (1, True)
