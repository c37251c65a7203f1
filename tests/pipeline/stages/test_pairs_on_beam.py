import gzip
from random import Random

import apache_beam as beam
from repairforge.files.folder import Folder
from repairforge.pipeline.build.folder_problems import with_folder_problems
from repairforge.pipeline.build.planner import plan_units
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.build.workers import Workers
from repairforge.pipeline.build.workspace import Workspace
from repairforge.pipeline.sources.listing import list_sources
from repairforge.pipeline.stages.pipelines import add_plan


def test_beam_keeps_the_same_pairs_as_a_local_plan(c_records, compiler, write_jsonl, tmp_path):
    rng, records, settings = Random(0), [], Settings(split=(1, 1, 1))
    for _ in range(80):
        fixed = rng.choice(c_records[:8])["code"] + rng.choice(["", "\n", "int more;\n"])
        pair = {"code": fixed.replace(rng.choice(";()"), "", 1), "fixed": fixed}
        records.append({"id": rng.randrange(40)} | rng.choice([pair, pair, {"code": fixed}]))
    listed = list_sources([write_jsonl(tmp_path / "a.jsonl", records)], settings.reading)
    sources = with_folder_problems(listed, settings)
    benchmark = {"code": c_records[0]["code"].replace(";", "", 1)}
    excluded = list_sources([write_jsonl(tmp_path / "b.jsonl", [benchmark])], settings.reading)
    local, remote = (Workspace(Folder.at(tmp_path / name)) for name in ("local", "beam"))
    plan_units(Workers(1, compiler), sources, excluded, local, settings)
    with beam.Pipeline("FnApiRunner") as pipeline:
        add_plan(pipeline, sources, excluded, remote, settings)

    def stored(out):
        units = {one.name: sorted(gzip.open(one)) for one in out.glob("_work/units/*")}  # noqa: SIM115
        return units, (out / "dropped/input-00000.jsonl").read_text()

    units, dropped = stored(tmp_path / "local")
    assert stored(tmp_path / "beam") == (units, dropped)
    assert sum(map(len, units.values())) > 8
    assert all(f'"{reason}"' in dropped for reason in ("duplicate", "near_duplicate", "excluded"))
