"""What every command does about Ctrl-C, closed streams and absurd option values."""

import argparse
import importlib
import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from repairforge.cli.main import _COMMANDS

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


@pytest.mark.parametrize("command", _COMMANDS)
def test_no_option_takes_an_absurd_number(command):
    importlib.import_module(f"repairforge.cli.{command}").add_arguments(
        parser := argparse.ArgumentParser()
    )
    taken = []
    for option in (one for one in parser._actions if one.type and not one.choices):
        for text in ("nan", "inf", "-inf", "1e999", "9" * 20, "-" + "9" * 20):
            with suppress(argparse.ArgumentTypeError, ValueError):
                if isinstance(option.type(text), int | float | tuple):
                    taken.append(f"{option.option_strings[0]}={text}")
    assert taken == []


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
