import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.files.edits import Edit
from repairforge.repair import FixOptions, fix_code, fix_programs
from repairforge.repair.results import Repair
from repairforge.repair.rules import suggest
from repairforge.repair.search import careful_change
from repairforge.repair.site import Candidate, Site
from repairforge.schemas import Diagnostic

MODEL_ONLY = FixOptions(rules=False, min_confidence=0)
RULES_ONLY = FixOptions(beam=0, min_confidence=0)


def program(*lines):
    return "\n".join(("#include <stdio.h>", "int main() {", "int n = 1, m = 2;", *lines, "}\n"))


def test_a_program_that_links_is_left_alone_without_asking_the_model(script):
    predictor = script({})
    code = program("m = sqrt(n);")  # It lacks math.h, which is only a warning.
    assert fix_code(code) == Repair(repaired=code)
    assert predictor.queries == []


def test_a_misspelled_call_reaches_the_model_as_an_error_with_a_line(script):
    predictor = script({"pritnf": [("printf", -1)]})
    repair = fix_code(program("m = sqrt(n);", 'pritnf("a");'), "c", MODEL_ONLY)
    assert repair.repaired == program("m = sqrt(n);", 'printf("a");')
    assert predictor.queries[0].error_line == 5
    assert predictor.queries[0].error_message == (
        "implicit declaration of function ‘pritnf’; did you mean ‘printf’? "
        "[-Werror=implicit-function-declaration]"
    )


def test_the_best_proposal_is_given_up_when_it_leads_nowhere(script):
    script({"k = 1": [("n = 1 @", -0.1), ("m = 1", -3)], "q++": [("n++", -1)]})
    repair = fix_code(program("k = 1;", "q++;"), "c", MODEL_ONLY)
    assert repair.repaired == program("m = 1;", "n++;")
    assert [step.error.line for step in repair.steps] == [4, 5]


def test_of_equally_likely_changes_the_smallest_wins(script):
    script({"k + 1": [("m * m + 1", -1), ("m + 1", -1)]})
    assert fix_code(program("n = k + 1;"), "c", MODEL_ONLY).repaired == program("n = m + 1;")


def test_a_change_that_leaves_a_statement_with_no_effect_loses(script):
    script({"n + 1 = m": [("n + 1 == m", -0.1), ("n = 1 + m", -3)]})
    assert fix_code(program("n + 1 = m;"), "c", MODEL_ONLY).repaired == program("n = 1 + m;")


def test_agreement_with_a_rule_is_recorded(script):
    script({"n = 2": [("n = 2 ;", -1)]})
    repair = fix_code(program("n = 2"))
    assert (repair.repaired, repair.steps[0].origin) == (program("n = 2;"), "both")


def test_rounds_limit_the_changes():
    code = program(*["n++"] * 6).replace("++", " = 1")
    repair = fix_code(code, "c", RULES_ONLY)
    assert (repair.repaired, repair.remaining.line) == (None, 4)
    assert len(fix_code(code, "c", FixOptions(beam=0, rounds=6)).steps) == 6


@pytest.mark.parametrize(
    ("line", "proposal"),
    [
        ("solve(n);", "putchar(n);"),
        ("solve(n);", "int solve(n);"),
        ("k = n;", ""),
        ("k = n;", "// k = n;"),
        ("k = n;", "#if 0\n#endif"),
        ("m = n + k;", "m = n;"),
        ("break;", ";"),
        ("n = 1 // one", "n = 1;"),
        ('puts("yes")', 'puts("no");'),
        ("if (n > 1;) m++;", "if (n > 1); m++;"),
        ("k = a + b + c + d + e;", "n = n * n * n * n * n;"),
    ],
)
def test_what_only_silences_the_compiler_is_refused(script, compiler, line, proposal):
    assert compiler.first_error(compiler.toolchain.unit(program(proposal), "c")) is None
    script({line: [(proposal, 0)]})
    repair = fix_code(program(line), "c", MODEL_ONLY)
    assert repair.repaired is None
    assert repair.remaining.line in (4, 5)


def test_a_do_loop_may_gain_its_semicolon():
    site = Site("do n--;\nwhile (n)\nm++;\n", "c", Diagnostic(2, 10, "expected ‘;’"))
    assert careful_change(site, Candidate(Edit(17, 17, ";"), 0)) == (0, 1)


def test_a_long_program_is_repaired_at_both_ends():
    functions = "".join(f"int f{n}(int x) {{\n    return x + {n};\n}}\n" for n in range(700))
    whole = functions + "int main() {\n    return f699(1);\n}\n"
    broken = whole.replace("x + 0;", "x + 0").replace("f699(1)", "f699(1")
    assert fix_code(broken, "c", RULES_ONLY).repaired == whole


def test_results_keep_the_order_of_the_programs():
    codes = ["int main() { return 1 }", "int a;\0", "", program(), "x" * (2**20 + 1)]
    repairs = fix_programs(codes, options=RULES_ONLY)
    assert [repair.repaired for repair in repairs] == [
        *("int main() { return 1; }", None, None, program(), None)
    ]
    assert "NUL" in repairs[1].remaining.message
    assert repairs[2].remaining.message == "undefined reference to ‘main’"
    assert "1,048,576 bytes" in repairs[4].remaining.message


PIECES = [*"(){}[];,=&%^\\\"'#\n\n“", "if", "else", "for", "int", "x", "2n", "return", "main", "/*"]
MESSAGES = [
    *("expected ‘)’ before", "expected declaration or statement at end of input", "stray"),
    *("‘x’ undeclared (first use); did you mean ‘y’?", "undefined reference to ‘main’"),
    *("redeclaration", "lvalue required as left", "invalid operands to binary &", "called object"),
    *("‘else’ without", "unknown type name ‘x’", "invalid suffix", "conflicting types for ‘x’;"),
    *("invalid operands to binary ^", "unterminated comment"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(MESSAGES), st.data())
def test_rules_take_any_text_at_any_place(pieces, message, data):
    code = " ".join(pieces) + "\n"
    line = data.draw(st.none() | st.integers(0, code.count("\n") + 2))
    site = Site(code, "c", Diagnostic(line, data.draw(st.integers(1, 40)), message))
    for candidate in suggest(site):
        assert 0 <= candidate.edit.start <= candidate.edit.end <= len(code)
        careful_change(site, candidate)
