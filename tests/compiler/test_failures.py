"""A fault of one program is that program's alone, and a fault of the toolchain is nobody's."""

import pytest
from repairforge.compiler import Compiler, CompilerFailedError, Toolchain, Unit
from repairforge.perturb import Change, Variant
from repairforge.perturb.variant import Mistake
from repairforge.pipeline.build.labels import Corrupted, check_program, label_variants
from repairforge.schemas import Program, RepairforgeError

MAIN = Unit("int main(void) { return 0; }\n", "c", ())


@pytest.mark.parametrize(
    ("misbehaviour", "reason"),
    [("sleep 99", "compiler_timeout"), ("yes >&2", "compiler_flood"), ("exit 4", "compiler_crash")],
)
def test_a_misbehaving_compiler_gives_no_verdict(wrapper, misbehaviour, reason):
    cc = wrapper(f"grep -q TRIGGER code && {misbehaviour}")
    with Compiler(Toolchain(cc=cc, timeout=2)) as compiler:
        with pytest.raises(CompilerFailedError) as failure:
            compiler.first_error(MAIN.with_text("int TRIGGER;\n"))
        assert failure.value.reason == reason
        assert compiler.first_error(MAIN.with_text("int x = y;\n")).line == 1


def test_an_assembler_that_cannot_start_stops_the_run(wrapper, tmp_path, cli):
    cc = wrapper('case "$*" in *"-o program"*) echo "as: cannot start" >&2; exit 1;; esac')
    run = cli("corpus", "--cc", cc, "--out", tmp_path / "corpus")
    assert run.status == 1
    assert "cannot link an empty program: as: cannot start" in run.err


def test_a_linker_that_stops_working_is_no_verdict(wrapper):
    with Compiler(Toolchain(cc=wrapper(""))) as compiler:
        assert compiler.link(MAIN).error is None
        wrapper('case "$*" in *"-o program"*) echo "collect2: error: no ld" >&2; exit 1;; esac')
        with pytest.raises(RepairforgeError, match="no ld"):
            compiler.link(MAIN)


def test_a_program_cannot_pretend_that_the_disk_is_full(compiler):
    assert compiler.link(MAIN.with_text("#error No space left on device\n")).error.line == 1


def test_a_construct_that_gcc_lacks_costs_one_variant(compiler):
    code = "int a[3] = {1, 2, 3};\nint b = 4;\n"
    changes = [Change(12, 19, "[2] = 1, [0] = 2"), Change(len(code) - 2, len(code) - 1, "")]
    variants = [Variant(code, (Mistake(change, "syntax", "replace"),)) for change in changes]
    checked = check_program(Program(id="p", code=code, language="cpp"), compiler)
    labelled = label_variants(Corrupted(checked, variants, ""), compiler)
    assert labelled.variants == {"compiler_unimplemented": 1, "kept": 1}


def test_old_c_is_kept_with_the_flags_that_allow_it(any_compiler):
    code = "half(n) { return; }\nmain() { int *p = 1; return later(p); }\n"
    checked = check_program(Program(id="p", code=code, language="c"), any_compiler)
    assert any_compiler.first_error(checked.unit, fast=False) is None


def test_an_error_with_no_line_gets_that_of_its_declaration(compiler):
    code = "#define int long long\nstruct S { int main; };\nsigned main() {\n}\n"
    at = code.index("signed")
    variant = Variant(code, (Mistake(Change(at, at + 6, "int"), "keyword", "replace"),))
    checked = check_program(Program(id="p", code=code, language="cpp"), compiler)
    labelled = label_variants(Corrupted(checked, [variant], ""), compiler)
    assert labelled.variants == {"kept": 1}
    assert [row.error_line for row in labelled.examples] == [3]
