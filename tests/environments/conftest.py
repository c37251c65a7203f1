import json
from types import SimpleNamespace

import pytest
from repairforge.environments import BuildRepair
from repairforge.environments.episode import Episode
from repairforge.files.patch import make_patch
from repairforge.judge.patches import BrokenProject, TrueProject
from repairforge.pipeline.corpus import export_corpus
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.project.codebase import Codebase, Link, Step
from repairforge.project.stored_tasks import StoredTasks

TILL = {
    "include/till.h": "#define COIN 5\nint price(int count);\nint total(void);\n",
    "include/extra.h": "int extra(void);\n",
    "src/price.c": '#include "till.h"\n\nint price(int count) {\n    return count * COIN;\n}\n',
    "src/total.c": (
        '#include "till.h"\n\nint total(void) {\n    int sum = price(2);\n'
        "    sum += price(3);\n    sum += price(3);\n    return sum;\n}\n"
    ),
    "src/extra.c": '#include "extra.h"\n\nint extra(void) { return 1; }\n',
}


@pytest.fixture(scope="session")
def till():
    """Starts on a tiny project. Each of `breaks` is a path, its true text and the broken text."""

    def start(*breaks, true=None, **options):
        files, flags = TILL | (true or {}), ("-Iinclude", "-fPIC", "-Wall", "-Werror")
        headers = {"src/price.c": "till", "src/total.c": "till", "src/extra.c": "extra"}
        steps = [Step(one, "c", flags, (f"include/{name}.h",)) for one, name in headers.items()]
        links = [Link("link1", "c", tuple(headers))]
        codebase = Codebase(
            name="till", files=files, steps=steps, links=links, compilers={"c": "gcc"}, own=[*files]
        )
        broken = dict(files)
        for path, right, wrong in breaks:
            assert right in broken[path]
            broken[path] = broken[path].replace(right, wrong, 1)
        task = BrokenProject(TrueProject(codebase), make_patch(broken, files), None, "src/price.c")
        environment = BuildRepair(**options)
        environment.episode = Episode(task)
        return environment

    return start


@pytest.fixture(scope="session")
def spool(tmp_path_factory, cli):
    """Real tasks and their `agent` export. Copy a folder before changing it."""
    folder = tmp_path_factory.mktemp("spool")
    options = ("--count", 12, "--split", "1/0/0", "--workers", 1)
    made = cli("tasks", SAMPLE_PROJECTS / "spool", "--out", folder / "tasks", *options)
    assert made.status == 0, made.err
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        for format in ("agent", "verl", "harbor"):
            export_corpus(folder / "tasks", folder / format, format=format)
    rows = list(map(json.loads, (folder / "agent/train.jsonl").read_text().splitlines()))
    return SimpleNamespace(
        folder=folder, tasks=list(StoredTasks(folder / "tasks").tasks()), rows=rows
    )
