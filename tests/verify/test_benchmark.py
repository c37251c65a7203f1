import subprocess
import sys
from pathlib import Path


def test_the_papers_tables_count_what_the_sandbox_finds(chat, shared_data):
    """A model that answers with nothing but an undefined name breaks all that it may touch."""
    server = chat("nothing_defines_this")
    sample = ["--part=develop", "--correct=2", "--buggy=1", "--seeds=2"]
    command = [sys.executable, "-m", "benchmarks.verify", shared_data, *sample, *server.flags]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    buggy, correct, rephrased = done.stdout.split("Table ")[1:]
    assert "| no question | 0 | 0 | 1 | 1 | 0 |" in buggy
    assert "| general | 0 | 0 | 0 | 2 | 0 |" in correct
    assert "| default | 2 | 0 | 0 | 0 | 0 |" in correct
    assert all(f"\n| {phrasing} | " in rephrased for phrasing in range(6))
    assert {request.body["seed"] for request in server.asked} == {0, 1}
