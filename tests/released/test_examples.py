"""The examples in the README and the docs run as written, on small inputs.

Each `repairforge` command and each block of Python is run, unless NOT_RUN has a reason for it. So
is any other command, which makes a new one fail until it is listed. Of what is listed, as much is
checked as can be: a command's flags, a block's imports, a benchmark's name and a make target.
"""

import ast
import glob
import re
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest
from repairforge.cli import main

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NOT_RUN = {
    r"^(\S+=\S+ )?make ": "installs a virtual environment; the Makefile has tests of its own",
    r"^(pip install|micromamba |\. \.venv)": "installs, or enters, an environment",
    r"^python (-m )?benchmarks": "a benchmark takes minutes, and most need the public data",
    r"^repairforge calibrate \.\./shared": "fits a shipped mix on the public data, for minutes",
    r"^(docker |sudo |new=\$\(sudo)": "needs a container engine, or root",
    r"^hf auth login": "asks for a token",
    r"^tensorboard ": "serves until it is stopped",
    r"^torchrun ": "needs four GPUs",
    r"^cmake ": "configures the user's project; here it comes configured",
    r"--runner=DaskRunner": "needs a cluster; tests/pipeline/stages runs one",
    r"^repairforge export .* --(transcripts|pass-rates) ": "needs a model that solves tasks",
    r"from trl import": "downloads and trains a language model; tests/judge runs it on a tiny one",
    r"ScrapeCodeforces\(": "is a fragment, which names the live site and a bucket",
}
# What keeps a command quick and on loopback. A later flag overrides the example's own.
ADDED = {
    "corpus": "--variants 3 --limit 3 --workers 1",
    "tasks": "--count 3 --workers 1",
    "audit": "--sample 3",
    "translator-corpus": "--variants 3",
    "evaluate": "--workers 1",
    "pretrain": "--steps 1 --batch-size 2",
    "finetune": "--steps 1 --batch-size 2",
    "calibrate": "--correct accepted",
    "scrape": "--base-url {codeforces} --interval 0",
}
REPLACED = {
    "http://localhost:8080/v1": "{chat}",
    "--limit 500": "--limit 2",
    "corpus --predictions answers.jsonl": "corpus --limit 2 --predictions corpus-answers.jsonl",
    "evaluate corpus --model": "evaluate corpus --limit 2 --model",
    "variants=50": "variants=3",
    "steps=20": "steps=1",
}


def blocks_of(page):
    """Each block's language, and its examples: its commands, or its whole text if it is Python."""
    text = page.read_text(encoding="utf-8")
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", text):
        lines = block.replace("\\\n", " ").splitlines()
        if language == "python":
            yield language, [block]
        elif language == "console":
            yield "sh", [line[2:] for line in lines if line.startswith("$ ")]
        elif language in ("sh", "bash", "shell"):
            yield "sh", [line for line in lines if line.strip() and not line.startswith("#")]


def is_listed(example):
    return any(re.search(pattern, example) for pattern in NOT_RUN)


def check_without_running(language, example):
    if language == "python":
        statements = ast.parse(example).body
        imports = [one for one in statements if "repairforge" in getattr(one, "module", "")]
        exec(compile(ast.Module(imports, []), "example", "exec"), {})
    elif command := re.search(r"^(?:repairforge|torchrun .* repairforge\.cli) (.*)", example):
        main._parse(shlex.split(command[1], comments=True))
    elif benchmark := re.match(r"python (?:-m )?benchmarks[./](\w+)", example):
        assert (ROOT / "benchmarks" / f"{benchmark[1]}.py").exists()
    elif target := re.search(r"\bmake (\w+)", example):
        assert re.search(rf"(?m)^[\w ]*\b{target[1]}\b[\w ]*:", (ROOT / "Makefile").read_text())


def prepare(folder, block, inputs, check_out):
    """A block gets the inputs that it names, except those that it first makes itself."""
    folder.mkdir()
    names = re.findall(r"[\w./-]+", re.sub(r"(repairforge|make) corpus|#.*|import .*", "", block))
    made = re.findall(r'--out (\S+)|build_corpus\(.*\], "(\w+)"', block)
    for name in {name.rstrip("/") for name in names} - {"".join(one) for one in made}:
        if name.startswith((".", "/")) or not name:
            continue
        if (inputs / name).is_dir() and name != "out":
            shutil.copytree(inputs / name, folder / name)
        elif (inputs / name).is_file():
            shutil.copy(inputs / name, folder / name)
    if "project/" in block:
        check_out(folder / "project")


def run_command(command, cli, addresses):
    program, *words = shlex.split(command, comments=True)
    assert program == "repairforge", f"Run this here, or give a reason in NOT_RUN: {command}"
    if "clang" in words and not shutil.which("clang"):
        return check_without_running("sh", command)
    words = [one for word in words for one in (sorted(glob.glob(word)) if "*" in word else [word])]
    result = cli(*words, *ADDED.get(words[0], "").format(**addresses).split())
    # Status 1 with findings is this command's purpose.
    expected = 1 if "--questions-only" in words else 0
    assert result.status == expected, f"{command}\n{result.out}{result.err}"
    return None


@pytest.fixture
def addresses(hub, codeforces, serve_chat, c_records, tmp_path, write_jsonl, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for number, record in enumerate(c_records[:2], 1):
        codeforces.submit(number, record["code"], programmingLanguage="GNU C11")
    rows = write_jsonl(tmp_path / "rows.jsonl", c_records[:2])
    hub.add("open-r1/codeforces-submissions", {"data/train.jsonl": rows.read_bytes()})
    return {"chat": serve_chat("1: int a;").url, "codeforces": codeforces.url}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run(page, inputs, addresses, cli, check_out, tmp_path, monkeypatch):
    script = ModuleType("__main__")  # A block may use what an earlier one defined.
    monkeypatch.setitem(sys.modules, "__main__", script)
    for number, (language, examples) in enumerate(blocks_of(page)):
        for old, new in REPLACED.items():
            examples = [re.sub(rf"{old}\b", new.format(**addresses), one) for one in examples]
        prepare(tmp_path / f"block-{number}", "\n".join(examples), inputs, check_out)
        monkeypatch.chdir(tmp_path / f"block-{number}")
        for example in examples:
            if is_listed(example):
                check_without_running(language, example)
            elif language == "python":
                exec(compile(example, page.name, "exec"), vars(script))
            else:
                run_command(example, cli, addresses)


def test_each_reason_is_for_an_example_that_exists():
    examples = [one for page in PAGES for _, block in blocks_of(page) for one in block]
    assert [one for one in NOT_RUN if not any(re.search(one, text) for text in examples)] == []
