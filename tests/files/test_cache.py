import itertools
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from repairforge.files.cache import Cache
from repairforge.schemas import RepairforgeError


def test_an_answer_outlasts_the_run_unless_it_is_not_to_be_kept(tmp_path):
    with Cache(tmp_path / "cache") as cache:
        assert cache.answer(["a"], lambda: (1, None)) == [1, None]
        assert cache.answer(["b"], lambda: "late", keep=lambda one: one != "late") == "late"
        with pytest.raises(ZeroDivisionError):
            cache.answer(["c"], lambda: 1 / 0)
    with Cache(tmp_path / "cache") as cache:
        assert [cache.answer([one], lambda: "new") for one in "abc"] == [[1, None], "new", "new"]


def test_threads_with_one_question_ask_it_once():
    cache, asked, together = Cache(None), [], threading.Barrier(4, timeout=30)

    def ask():
        threading.Event().wait(0.05)
        asked.append(1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (together.wait(), cache.answer(["a"], ask)), range(4)))
    assert asked == [1]


def test_a_file_that_is_not_a_cache_is_refused_and_left_alone(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    with closing(sqlite3.connect(tmp_path / "grades")) as database:
        database.execute("CREATE TABLE grades (name)")
    for file in list(tmp_path.iterdir()):
        before = file.read_bytes()
        with pytest.raises(RepairforgeError, match="cannot be used as a cache"):
            Cache(file)
        assert file.read_bytes() == before


def test_a_thread_that_still_asks_when_the_cache_closes_gets_an_error():
    def keep_asking(cache, started):
        for number in itertools.count():
            cache.answer([str(number)], started.set)

    with ThreadPoolExecutor(1) as pool:
        for _ in range(300):
            with Cache(None) as cache:
                asking = pool.submit(keep_asking, cache, started := threading.Event())
                assert started.wait(30)
            assert "closed database" in str(asking.exception())
