import gzip
import json
from collections import Counter, defaultdict
from random import Random

import pytest
from repairforge.compiler import Compiler
from repairforge.files.folder import Folder
from repairforge.files.json_lines import write_rows
from repairforge.pipeline.build.planner import plan_units
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.build.workers import Workers
from repairforge.pipeline.build.workspace import Workspace
from repairforge.pipeline.sources.listing import list_sources


@pytest.fixture(scope="module")
def planned(tmp_path_factory):
    """The units of programs with one common prelude and many rare ones, and each step's reports."""
    folder, rng, reports = tmp_path_factory.mktemp("plan"), Random(0), defaultdict(list)

    def program(number):
        header = "common" if number % 2 else f"rare{number % 200}"
        comment = f"// {rng.randbytes(1000).hex()}"
        code = f"#include <{header}>\n{comment}\nint a = {number};\n"
        return {"id": number, "language": "cpp", "code": code}

    write_rows(source := folder / "programs.jsonl.gz", map(program, range(600)))
    settings = Settings(split=(1, 0, 0), near_duplicates=False)
    listed, workspace = list_sources([source], settings.reading), Workspace(Folder.at(folder))

    def report(step, done, total):
        reports[step].append(done / total)

    plan_units(Workers(1, Compiler()), listed, [], workspace, settings, report)
    units = (gzip.decompress(unit.read_bytes()) for unit in (folder / "_work/units").iterdir())
    return [list(map(json.loads, unit.splitlines())) for unit in units], reports


def test_a_rare_prelude_is_in_one_unit_and_a_common_one_fills_many(planned):
    units, _ = planned
    preludes = Counter(line for unit in units for line in {one["code"].split()[1] for one in unit})
    assert sum(map(len, units)) == 600
    assert preludes.pop("<common>") > 10
    assert list(preludes.values()) == [1] * 100


def test_each_step_reports_its_way_to_the_end_even_inside_one_compressed_file(planned):
    _, reports = planned
    assert len(reports) == 3
    for shares in reports.values():
        assert (shares, shares[0], shares[-1]) == (sorted(shares), 0, 1)
        assert any(0.2 < share < 0.8 for share in shares)
