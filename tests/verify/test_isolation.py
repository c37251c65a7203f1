"""The code under review is never run, and nothing that it names is imported."""

import importlib.machinery
import subprocess
import sys

from repairforge.verify import verify_code

# An audit hook sees every import and every file opened, by whatever route.
WATCHED = """
import sys
from repairforge.cli.main import main

seen = []
sys.addaudithook(lambda event, given: event in ("import", "open") and seen.append(str(given[0])))
status = main(["verify", "draft.py", "--questions-only", "--all"])
print("touched:", [name for name in seen if "planted" in name or name in ("gi", "antigravity")])
"""
DRAFT = """\
import antigravity, gi, planted, planted_extension, planted_package.child
from planted import *
from . import planted as relative
import sys
sys.path.insert(0, ".")
open("ran", "w").close()
planted.value.real, gi.value.real, planted_extension.value.real, relative.value.real
planted_package.child.value.real, __import__("planted").value.real, antigravity.nothing
def test_it(planted_fixture):
    return planted_fixture.real
"""
LEAVES_A_MARK = "open('ran', 'w').close()\nvalue = 1\n"


def test_no_module_that_a_program_names_is_imported_or_even_read(tmp_path):
    verify_code("math.pi")  # So that the index is not built twice.
    (tmp_path / "planted_package").mkdir()
    names = ["planted", "gi", "conftest", "planted_package/__init__", "planted_package/child"]
    for name in names:
        (tmp_path / f"{name}.py").write_text(LEAVES_A_MARK)
    (tmp_path / f"planted_extension{importlib.machinery.EXTENSION_SUFFIXES[0]}").write_text("")
    (tmp_path / "draft.py").write_text(DRAFT)
    # With `-c` the folder is on the path, so each of these could be imported.
    done = subprocess.run(
        [sys.executable, "-c", WATCHED], cwd=tmp_path, capture_output=True, text=True
    )
    assert "cannot tell whether `planted.value` is right" in done.stdout, done.stderr
    assert done.stdout.endswith("touched: []\n")
    assert not (tmp_path / "ran").exists()


def test_neither_the_code_nor_a_reply_is_run(chat, tmp_path):
    marking = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
    result = verify_code(marking + "'a'.big()\n", "", chat(marking + "'a'.upper()").options())
    assert result.repairs == ["took the model's repair of top-level code"]
    assert not (tmp_path / "ran").exists()


def test_an_installed_package_is_unknown_even_when_this_process_has_imported_it():
    result = verify_code("import pytest\npytest.fixture, pytest.nothing\n")
    assert [one.verdict for one in result.findings] == ["unknown", "unknown"]
