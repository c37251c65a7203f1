import socket

import pytest
from repairforge.compiler import Toolchain
from repairforge.judge.execution import ProgramRunner, ProgramTest
from repairforge.pipeline.sources.layouts import SPOC_PRELUDE
from repairforge.schemas import RepairforgeError

YES = [ProgramTest(b"", b"yes\n")]


@pytest.fixture(scope="module")
def run():
    runner = ProgramRunner(Toolchain(), seconds=1, prelude=SPOC_PRELUDE)
    yield lambda body, tests=YES, top="": runner.run(
        f"{SPOC_PRELUDE}{top}\nint main() {{ {body} }}\n", tests
    )
    runner.close()


def test_output_is_compared_by_tokens_up_to_the_first_failure(run):
    echo = 'int a, b; cin >> a >> b; cout << " " << a << "\\r\\n\\n" << b;'
    same, joined = ProgramTest(b"1 2", b"1 2\n"), ProgramTest(b"1 2", b"12\n")
    assert run(echo, [same]) == ("passed", None, None)
    assert run(echo, [same, joined, joined]) == ("wrong_answer", None, 2)


@pytest.mark.parametrize(
    ("body", "fate"),
    [
        ("for (;;);", "time_limit"),
        ('for (;;) puts("yes");', "output_limit"),
        ('for (;;) fputs("some words on the other stream\\n", stderr);', "output_limit"),
        ('vector<char> all(2ull << 30); puts("yes");', "crash"),
        ('puts("yes"); return 3;', "crash"),
        ('puts(fork() < 0 && system("true") ? "yes" : "no");', "passed"),
        ('puts(fopen("new", "w") ? "no" : "yes");', "passed"),
        ("int f(); f();", "compile_error"),
    ],
)
def test_a_program_that_misbehaves_costs_only_its_own_verdict(run, body, fate):
    assert run(body).fate == fate
    assert run('puts("yes");').fate == "passed"


def test_neither_the_program_nor_its_tools_can_read_the_answers(run, tmp_path):
    (answers := tmp_path / "answers").write_text('"yes"\n')
    assert run(f'puts(fopen("{answers}", "r") ? "no" : "yes");').fate == "passed"
    assert run(f'puts(\n#include "{answers}"\n);').fate == "compile_error"
    assert "not found" in run("", top=f'asm(".incbin \\"{answers}\\"");').error.message


def test_a_program_has_no_network(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        body = f"""sockaddr_in to{{AF_INET, htons({port}), htonl(INADDR_LOOPBACK)}};
            int line = socket(AF_INET, SOCK_STREAM, 0);
            puts(connect(line, (sockaddr *)&to, sizeof to) ? "yes" : "no");"""
        assert run(body, top="#include <netinet/in.h>").fate == "passed"


def test_a_toolchain_that_builds_nothing_is_not_taken_for_a_failed_search():
    runner = ProgramRunner(
        Toolchain(cflags=("-Dmain=other",), fast=False), seconds=1, prelude=SPOC_PRELUDE
    )
    with pytest.raises(RepairforgeError, match="A correct program cannot be built"):
        runner.run("int main() {}\n", YES)
