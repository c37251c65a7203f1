"""Nothing private gets into a corpus, and its labels are true of what is stored."""

import gzip
import json
import subprocess

import pytest
from repairforge.files.corpus import Corpus

QUICK = ("--variants", 4, "--workers", 1, "--mix", "paper", "--no-near-duplicates")
MAIN = """#include <stdio.h>
#include "config.h"
#include "secrets.h"
static const char key[] =
#include "device.key"
;
int greet(int tries) {
  char line[WIDTH];
  snprintf(line, sizeof line, "%s %s %s %s", WIFI, key, TOKEN, DATA_FOLDER);
  for (int i = 0; i < tries; i++) puts(line);
  return tries == PIN || tries == door_code;
}

int needs_the_value(int tries) {
  _Static_assert(sizeof TOKEN > 8, "too short");
  int total = 0;
  for (int i = 0; i < tries; i++) total += i * TOKEN[i % 8] + tries / 2 - 1;
  return total;
}
"""
FILES = {
    ".gitignore": "secrets.h\n*.key\nmade.c\n",
    "src/main.c": MAIN,
    "src/made.c": "int PRIVATE_made(int n) {\n  return n + 1;\n}\n",
    "src/secrets.h": '#define WIFI "PRIVATE" /* PRIVATE */\n'
    "static const int door_code = 90210777;\n"
    "static inline int PRIVATE_unused(int n) {\n  return n + 1;\n}\n",
    "src/device.key": '"PRIVATE-key"\n',
    "build/config.h": '#define DATA_FOLDER "/home/PRIVATE/share"\n#define PRIVATE_URL "x"\n',
}
FLAGS = ['-DTOKEN="PRIVATE-token"', "-DPRIVATE_UNUSED=1", "-DPIN=48151623", "-DWIDTH=80"]


def everything_published(corpus):
    contents = [repr(list(Corpus(corpus).rows())).encode()]
    contents += [gzip.decompress(path.read_bytes()) for path in corpus.glob("context/*")]
    return b"".join(
        [*contents, *((corpus / n).read_bytes() for n in ("README.md", "manifest.json"))]
    )


@pytest.mark.parametrize("in_git", [True, False])
def test_a_projects_private_values_are_nowhere(cli, tmp_path, in_git):
    root, out = tmp_path / "app", tmp_path / "out"
    for name, text in FILES.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    entries = [
        {"directory": ".", "file": f"../src/{name}.c", "arguments": ["cc", "-I.", *FLAGS]}
        for name in ("main", "made")
    ]
    (root / "build" / "compile_commands.json").write_text(json.dumps(entries))
    if in_git:
        hook = f"core.fsmonitor 'touch {tmp_path}/ran'"
        script = f"git init -q . && git add src .gitignore && git config {hook}"
        subprocess.run(script, shell=True, cwd=root, check=True)
    made = cli("corpus", root / "build", "--out", out, *QUICK)
    assert made.status == 0, made.err
    published = everything_published(out)
    assert not [one for one in (b"PRIVATE", b"48151623", b"90210777") if one in published]
    assert b"-DWIDTH=80" in published
    counts = Corpus(out).manifest.counts
    assert counts["functions"] == {"kept": 1, "private_value": 1}
    assert counts["files"]["private"] == 3
    assert cli("audit", out).status == 0
    assert not (tmp_path / "ran").exists()


def test_the_values_in_cflags_are_nowhere(cli, tmp_path):
    (tmp_path / "a.c").write_text("int main(void) {\n  const char *key = KEY;\n  return *key;\n}\n")
    command = ("corpus", tmp_path / "a.c", "--out", tmp_path / "out", *QUICK)
    for _ in range(2):
        assert cli(*command, "--cflags", "'-DKEY=\"PRIVATE\"' -DPIN=48151623").status == 0
    published = everything_published(tmp_path / "out")
    assert (b"PRIVATE" in published, b"48151623" in published) == (False, False)
    assert cli("audit", tmp_path / "out").status == 0
    assert "another value" in cli(*command, "--cflags", "'-DKEY=\"NEW\"' -DPIN=48151623").err
