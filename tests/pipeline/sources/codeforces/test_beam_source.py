import pickle
import uuid
from dataclasses import replace

import apache_beam as beam
import pytest
from repairforge.pipeline.sources import read_programs
from repairforge.pipeline.sources.codeforces import Query
from repairforge.pipeline.stages.scraping import ScrapeCodeforces
from repairforge.schemas import Drop, Program


@pytest.fixture
def run(tmp_path, site):
    """The source's records, by id, from a run with so many workers."""

    def records(query, workers=1, interval=0):
        sink = tmp_path / uuid.uuid4().hex
        sink.mkdir()
        source = ScrapeCodeforces(query, tmp_path / "kept", replace(site, interval=interval))
        store = beam.Map(lambda one: (sink / uuid.uuid4().hex).write_bytes(pickle.dumps(one)))
        with beam.Pipeline("FnApiRunner", argv=[f"--direct_num_workers={workers}"]) as job:
            _ = job | source | store
        found = [pickle.loads(path.read_bytes()) for path in sink.iterdir()]
        return sorted(found, key=lambda one: one.id)

    return records


def test_two_workers_keep_to_one_rate(server, run):
    for number in range(1, 7):
        server.submit(number, "int x;", contest=number)
    server.submit(7, contest=6, verdict="WRONG_ANSWER")
    records = run(Query(contests=range(1, 7)), workers=2, interval=0.04)
    fields = {"code": "int x;", "language": "cpp", "source": "codeforces"}
    assert records == [
        *(
            Program(id=f"codeforces/{n}D/{n}", problem=f"codeforces/{n}D", **fields)
            for n in range(1, 7)
        ),
        Drop("codeforces/6D/7", "not_accepted", "verdict WRONG_ANSWER", "codeforces"),
    ]
    assert min(server.gaps()) >= 0.04


def test_a_block_ends_the_stream_and_a_later_run_fetches_only_the_rest(server, run, tmp_path):
    for number in (1, 2, 3):
        server.submit(number)
    server.faults["/contest/755/submission/2"] = [(403, "", {"cf-mitigated": "challenge"})]
    block, kept = run(Query(contests=[755]))
    assert (block.reason, kept.id) == ("blocked", "codeforces/755D/3")
    programs = run(Query(contests=[755]))
    assert [program.code for program in programs] == [server.sources[one] for one in (1, 2, 3)]
    assert server.pages() == [3, 2, 2, 1]
    assert {one.id for one in read_programs([tmp_path / "kept"])} == {one.id for one in programs}
