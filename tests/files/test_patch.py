"""Patches go both ways between this package and real git."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.files.patch import PatchError, apply_hunks, apply_patch, file_patch, make_patch

LINES = [
    "a\n",
    "a\n",
    "a \n",
    "b\r\n",
    "\n",
    "\r\n",
    "-- x\n",
    "++ y\n",
    "@@\n",
    "\\\n",
    "\f\udce9\n",
]
TEXTS = st.builds(
    lambda lines, last: "".join(lines) + last,
    st.lists(st.sampled_from(LINES), max_size=25),
    st.sampled_from(["", "", "a", "z\r"]),
)
PATHS = st.sampled_from(["a.c", "a/b.c", "my dir/x y.h", 'q"\\\t.c', "é.cpp"])
PROJECTS = st.dictionaries(PATHS, TEXTS, max_size=4)


def git(folder, *arguments, patch=""):
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    done = subprocess.run(
        ["git", *arguments], cwd=folder, input=saved(patch), capture_output=True, env=environment
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode(errors="surrogateescape")


def saved(text):
    return text.encode(errors="surrogateescape")


def write(folder, files):
    for path, text in files.items():
        Path(folder, path).parent.mkdir(exist_ok=True)
        Path(folder, path).write_bytes(saved(text))


def merged(before, changed):
    return {path: text for path, text in {**before, **changed}.items() if text is not None}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(PROJECTS, PROJECTS)
def test_git_applies_our_patch(before, after):
    patch = make_patch(before, {**dict.fromkeys(before), **after})
    with tempfile.TemporaryDirectory() as folder:
        write(folder, before)
        git(folder, "apply", "--allow-empty", patch=patch)
        found = {one for one in Path(folder).rglob("*") if one.is_file()}
        assert {str(one.relative_to(folder)): one.read_bytes() for one in found} == {
            path: saved(text) for path, text in after.items()
        }


@settings(derandomize=True, deadline=None, max_examples=40)
@given(PROJECTS, PROJECTS, st.sampled_from(["-U0", "-U3"]))
def test_we_apply_gits_patch(before, after, context):
    with tempfile.TemporaryDirectory() as folder:
        git(folder, "init", "--template=")
        write(folder, before)
        git(folder, "add", "-A")
        tree = git(folder, "write-tree").strip()
        for path in before:
            Path(folder, path).unlink()
        write(folder, after)
        git(folder, "add", "-A")
        patch = git(folder, "diff", "--cached", "-M", context, tree)
    assert merged(before, apply_patch(before, patch) if patch else {}) == after


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS)
def test_we_apply_our_patch(old, new):
    patch = file_patch("a.c", old, new)
    assert (apply_hunks(old, patch) if patch else old) == new


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS, st.data())
def test_a_damaged_patch_applies_or_is_refused_with_a_reason(old, new, data):
    patch = make_patch({"a.c": old}, {"a.c": new})
    at = data.draw(st.integers(0, len(patch)))
    damaged = patch[:at] + data.draw(st.text('"\\\n-+@ x', max_size=3)) + patch[at + 3 :]
    try:
        changed = apply_patch({"a.c": old}, damaged)
    except PatchError:
        return
    assert all(text is None or isinstance(text, str) for text in changed.values())


@pytest.mark.parametrize("header", ["@@ -9,7 +9,1 @@", "@@ -1 +1 @@", "@@", "@@ ... @@"])
def test_a_models_patch_applies_with_wrong_counts_bare_blank_lines_and_prose(header):
    files = {"a.c": "x  \r\n\r\ny\r\n", "b.c": "z\n"}
    patch = (
        f"Here:\n--- a/a.c\n+++ b/a.c\n{header}\n x\n\n-y\n+Y\n"
        f"--- b.c\n+++ b.c\n{header}\n-z\n+Z\n\nThat is all."
    )
    assert apply_patch(files, patch) == {"a.c": "x  \r\n\r\nY\r\n", "b.c": "Z\n"}


def test_a_hunk_goes_to_the_nearest_place_that_fits():
    assert apply_hunks("a\nb\nc\nd\na\ne\n", "@@ -4 +4 @@\n-a\n+A\n") == "a\nb\nc\nd\nA\ne\n"


@pytest.mark.parametrize(
    ("patch", "reason"),
    [
        ("--- /dev/null\n+++ b/../x.c\n@@ -0,0 +1 @@\n+x\n", "inside the project"),
        ("--- /dev/null\n+++ /tmp/x.c\n@@ -0,0 +1 @@\n+x\n", "inside the project"),
        ("--- /dev/null\n+++ b/.git/config\n@@ -0,0 +1 @@\n+x\n", "inside the project"),
        ("--- /dev/null\n+++ b/a.c\n@@ -0,0 +1 @@\n+x\n", "which exists"),
        ("--- a/b.c\n+++ b/b.c\n@@ -1 +1 @@\n-a\n+b\n", "no such file"),
        ("--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-x\n+y\n", "Hunk 1 of 'a.c'"),
        ("diff --git a/l b/l\nnew file mode 120000\n", "text files"),
        ("@@ -1 +1 @@\n-a\n+b\n", "does not name its file"),
        ("No patch.", "not a unified diff"),
    ],
)
def test_a_refusal_gives_its_reason(patch, reason):
    with pytest.raises(PatchError, match=reason):
        apply_patch({"a.c": "a\n"}, patch)
