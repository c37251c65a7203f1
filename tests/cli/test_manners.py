"""What every command does about Ctrl-C, closed streams and absurd option values."""

import os
import signal
import subprocess
import sys

import pytest

REPAIRFORGE = [sys.executable, "-m", "repairforge.cli"]


@pytest.mark.parametrize("disguise", [None, ImportError, OSError])
def test_ctrl_c_is_reported_even_if_a_library_disguises_it(cli, monkeypatch, disguise):
    def run(arguments):
        try:
            raise KeyboardInterrupt
        finally:
            if disguise:
                raise disguise

    monkeypatch.setattr("repairforge.cli.show.run", run)
    done = cli("show", "corpus")
    assert (done.status, done.err.strip()) == (130, "repairforge: interrupted.")


def test_ctrl_c_ends_the_process_with_one_line(tmp_path):
    os.mkfifo(source := tmp_path / "a.c")
    command = [*REPAIRFORGE, "fix", source, "--no-model"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process, open(source, "w"):
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read().strip()) == (
            130,
            "repairforge: interrupted.",
        )


@pytest.mark.parametrize(
    ("redirection", "status", "said"),
    [
        (">&-", 0, ""),
        (">/dev/full", 1, "repairforge: [Errno 28] No space left on device\n"),
        ("", 141, ""),
    ],
    ids=["closed", "full", "no reader"],
)
def test_a_stdout_that_takes_nothing(redirection, status, said):
    reader, writer = os.pipe()
    os.close(reader)
    command = [
        "sh",
        "-c",
        f'unset PYTHONUNBUFFERED; exec "$@" {redirection}',
        "sh",
        *REPAIRFORGE,
        "--help",
    ]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, said)
