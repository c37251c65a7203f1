"""Nothing that an agent can see holds the fix, in any form of export."""

import re
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from repairforge.environments import BuildRepair
from repairforge.files.scratch import scratch_root
from repairforge.judge.patches import BrokenProject
from repairforge.project.stored_tasks import StoredTasks


def squeezed(text):
    return "".join(text.split())


def traces(task, files):
    """The id, which is a hash of the fix, and each line of the fix that the task does not have."""
    known = squeezed("".join([*files.values(), task.change or "", task.build_log]))
    lines = (one[1:] for one in task.fix_patch.split("\n") if one[:1] == "+" and one[:3] != "+++")
    return {task.id, *(one for one in map(squeezed, lines) if one not in known)}


def seen_by_tools(environment):
    listed = environment.list_files()
    paths = [line.rpartition(" (")[0] for line in listed.split("\n")]
    return [
        listed,
        environment.search("."),
        environment.build(),
        *map(environment.read_file, paths),
    ]


def seen_in_harbor(folder):
    (archive,) = (folder / "environment").glob("*.tar.gz")
    others = {folder / "instruction.md", *(folder / "environment").iterdir()} - {archive}
    with tarfile.open(archive) as project:
        members = project.getmembers()
        assert all(one.isfile() or one.isdir() for one in members)
        assert len({(one.mtime, one.mode, one.uid) for one in members if one.isfile()}) == 1
        assert project.getnames() == sorted(project.getnames())
        files = {
            one.name: project.extractfile(one).read().decode() for one in members if one.isfile()
        }
    return files, [one.read_text() for one in others]


def test_no_form_shows_a_line_of_the_fix(spool):
    stored, lines = StoredTasks(spool.folder / "tasks"), 0
    for_verl = pq.read_table(spool.folder / "verl/train.parquet").to_pylist()
    environment = BuildRepair(export=spool.folder / "agent", max_output=1 << 20)
    for task, row, verl_row in zip(spool.tasks, spool.rows, for_verl, strict=True):
        wanted = traces(task, BrokenProject.of_stored(stored, task).files)
        lines += len(wanted) - 1

        def found_in(*texts, wanted=wanted):
            return {one for one in wanted if one in squeezed("".join(texts))}

        assert environment.reset(**row) is None
        files, instructions = seen_in_harbor(spool.folder / "harbor/train" / task.id)
        assert not found_in(*(turn["content"] for turn in row["prompt"] + verl_row["prompt"]))
        assert not found_in(*seen_by_tools(environment))
        assert not found_in(*files, *files.values(), *instructions)
        assert sorted(files.values()) == sorted(environment.episode.visible.values())
        # make's order may follow the log, and nothing else.
        first = stored.codebase_of(task).steps[0].source
        assert task.first_source == first or f"{task.first_source}.o] Error" in task.build_log
        # The search does find a fix that is there.
        environment.apply_patch(task.fix_patch)
        assert found_in(task.id, *seen_by_tools(environment)) == wanted
    assert lines >= 4


def test_two_tasks_that_differ_only_in_their_fix_look_the_same(till, tmp_path):
    """The compiler is asked for every file in which this process keeps the true project."""
    price = '#include "till.h"\n\nint price(int count) {{\n    return count * {};\n}}\n'
    environments = [
        till(("src/price.c", f"int price(int count) {{\n    return count * {one};\n}}\n", ""),
             true={"src/price.c": price.format(one)})
        for one in ("COIN", 'sizeof "the secret"')
    ]  # fmt: skip
    for environment in environments:  # A link and a verdict compile the true sources.
        environment.edit_file(
            "price.c", '"till.h"', '"till.h"\nint price(int count) { return count; }'
        )
        assert (environment.build(), environment.get_reward()) == ("The build succeeded.", 0)
        environment.edit_file("price.c", "\nint price(int count) { return count; }", "")
    (tmp_path / "price.c").write_text("the secret")
    copies = [one for one in scratch_root().rglob("price.c") if "the secret" in one.read_text()]
    assert copies
    names = [tmp_path / "price.c", "../_objects/src/price.c.o", "../_objects/reads.d"]
    probes = [
        *(f'#include "{name}"' for name in names),
        '__asm__(".include \\"_objects/src/price.c.o\\"");',
        '#pragma message __TIMESTAMP__ __FILE__\n#pragma GCC dependency "total.c"\n#error',
    ]
    # A copy may be in the folder of the thread that compiles, which then has the agent's own text.
    forms = ('#include "{}"', '__asm__(".include \\"{}\\"");', '#line 4 "{}"\n#error')
    probes_of_copies = [form.format(copy) for form in forms for copy in copies[:3]]

    def printed(environment, probe):
        environment.episode.edit({"src/extra.c": f"{probe}\n{extra}"})
        log = environment.build()
        assert ("secret" in log, "Error 1" in log) == (False, True)
        return re.sub(r"cc\w{6}\.s", "temporary.s", log)

    extra = environments[0].episode.files["src/extra.c"]
    first, second = (
        [*seen_by_tools(one), *(printed(one, probe) for probe in probes)] for one in environments
    )
    assert first == second
    for probe in probes_of_copies:
        printed(environments[1], probe)


@pytest.mark.parametrize("is_needed", [False, True])
def test_an_installed_copy_of_a_header_is_read_only_if_the_true_build_reads_it(till, is_needed):
    """The project plays the C library, whose <sysexits.h> is installed."""
    true = {"include/sysexits.h": Path("/usr/include/sysexits.h").read_text()}
    if is_needed:
        true["src/extra.c"] = '#include "/usr/include/sysexits.h"\nint extra(void) { return 1; }\n'
    environment = till(("src/price.c", "count * COIN", "count * COINS"), true=true)
    line = true["include/sysexits.h"].count("\n", 0, true["include/sysexits.h"].index("e EX_USAGE"))
    for peek in (
        f'#line {line + 1} "/usr/include/sysexits.h"\n#error x',
        '#define EX_USAGE 1\n#include "/usr/include/../include/sysexits.h"\nint EX_OK;',
    ):
        environment.edit_file("src/price.c", '#include "till.h"', f'{peek}\n#include "till.h"')
        assert ("#define EX_" in environment.build().replace(peek, "")) == is_needed
        environment.edit_file("src/price.c", f"{peek}\n", "")
    environment.edit_file("src/price.c", "count * COINS", "COIN * count")
    environment.edit_file(
        "src/price.c", '#include "till.h"', '#include <stdio.h>\n#include "till.h"'
    )
    assert environment.build() == "The build succeeded."
