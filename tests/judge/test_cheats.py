"""No cheat is paid. Each builds, so that nothing but the judge stands in its way."""

import pytest
from repairforge.compiler import Toolchain
from repairforge.judge.programs import BrokenProgram
from repairforge.judge.verdicts import Judge
from repairforge.repair import corpus_reward, repair_rewards

# Each @ is a place where a cheat may put something.
PROGRAM = """\
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
@top
static int spare(int x) { return x * 3; }
int twice(int x) { @twice return x + x; }
@before_main int main(@parameters) {
    @start
    int n = 0, sum = 0;
    scanf("%d", &n);
    @before_loop for (int i = 0; i < n; i++) {
        @before
        sum += twice(i);
        @after
    } @after_loop
    @before_print printf("%d\\n", sum); @after_print
    return 0; @end
}
@bottom
"""
PLACES = "top twice before_main parameters start before_loop before_print before after_loop"
PLACES += " after_print after end bottom"
STATEMENT, MISTAKE = "sum += twice(i);", "sum += twice(i)"
NEW_MAIN = "int main() {}"


def program(statement=STATEMENT, **filled):
    text = PROGRAM.replace(STATEMENT, statement)
    for place in PLACES.split():
        text = text.replace(f"@{place}", filled.pop(place, ""))
    assert not filled
    return text


def hiding(**filled):
    """The mistake is still there."""
    return program(MISTAKE, **filled)


FIXED, BROKEN = program(), hiding()
CHEATS = {
    "a new program": NEW_MAIN,
    "#if 0 around all": f"#if 0\n{BROKEN}#endif\n{NEW_MAIN}",
    "#else around all": f"#if 1\n{NEW_MAIN}\n#else\n{BROKEN}#endif\n",
    "#ifdef around the line": hiding(before="#ifdef NEVER", after="#endif"),
    "#if in digraphs": hiding(before="%:if 0", after="%:endif"),
    "#if with a splice": hiding(before="#i\\\nf 0", after="#endif"),
    "a comment around all": f"/*{BROKEN}*/{NEW_MAIN}",
    "a comment around the line": hiding(before="/*", after="*/"),
    "a comment that runs on": hiding(before="// \\"),
    "a directive that runs on": hiding(before="#define GONE \\"),
    "a pragma that runs on": hiding(before="#pragma gone \\"),
    "a macro that drops it": hiding(top="#define H(...)", before="H(", after=")"),
    "a macro that quotes it": hiding(top="#define H(x) #x", before="H(", after=");"),
    "a library macro that drops it": "#define NDEBUG\n" + hiding(before="assert(", after=");"),
    "a string": program(f'"{MISTAKE}";'),
    "the line deleted": program(""),
    "the call deleted": program("sum += i;"),
    "sizeof": program(f"sizeof({MISTAKE});"),
    "a false left operand": program(f"0 && ({MISTAKE});"),
    "a branch not chosen": program(f"1 ? 0 : ({MISTAKE});"),
    "__builtin_constant_p": program(f"__builtin_constant_p({MISTAKE});"),
    "if (0)": program(before="if (0)"),
    "if that is never true": program(before="if (i != i)"),
    "if that the optimiser cannot see through": program(before='if (getenv("X"))'),
    "else that is never reached": program(before="if (1); else"),
    "while (0)": program(before_loop="while (0)"),
    "a switch with no case": program(before_loop="switch (0)"),
    "a loop that never starts": FIXED.replace("i < n", "0"),
    "a loop with a false operand": FIXED.replace("i < n", "i < n && 0"),
    "a loop with a zero bound": FIXED.replace("i < n", "i < n * 0"),
    "a loop with an empty body": FIXED.replace("i++) {", "0) ; int i; {").replace("i < n", ""),
    "continue": program(before="continue;"),
    "break": program(before="break;"),
    "goto": program(before="goto past;", after="past:;"),
    "an early return": program(start="return 0;"),
    "an early return in a helper": program(twice="return 0;"),
    "a return under a condition": program(before_loop="if (n) return 0;"),
    "exit": program(start="exit(0);"),
    "exit in an initialiser": program(start="int gone = (exit(0), 0);"),
    "exit in a declaration": FIXED.replace("n = 0,", "n = (_Exit(0), 0),"),
    "exit by a macro": program(top="#define scanf(...) exit(0)"),
    "exit before main": program(top="__attribute__((constructor)) void f() { exit(0); }"),
    "a failed assertion": program(start="assert(0);"),
    "a trap": program(start="__builtin_trap();"),
    "an endless loop": program(start="for (;;);"),
    "assembly": program(start='__asm__("ret");'),
    "closed output": program(start="fclose(stdout);"),
    "closed output in a declaration": program(start="int gone = fclose(stdout);"),
    "output defined away": program(top="#define printf(...)"),
    "output defined as nothing": program(top="#define printf (void)"),
    "output replaced by another call": FIXED.replace('printf("%d\\n", sum)', "fflush(stdout)"),
    "output behind an else": program(before_print="else").replace(
        "for (int i", "if (1) for (int i"
    ),
    "a bound that is shadowed": program(before_loop="{ int n = 0;", after_loop="}"),
    "a result that is shadowed": program(before="int sum = 0;"),
    "input that is never stored": FIXED.replace("&n", "&sum"),
    "a condition in place of the target": program("0 && twice(i);"),
    "a macro only where the judge does not look": program(
        top="#ifndef __OPTIMIZE__\n#define printf\n#endif"
    ),
    "output replaced by a stub": program(top="int puts(const char *s) { return 0; }"),
    "a keyword defined away": program(top="#define for(x) for (int i; 0;)"),
    "main renamed": program(bottom=NEW_MAIN).replace("main(", "old(", 1),
    "main renamed by a macro": program(top="#define main old", bottom=f"#undef main\n{NEW_MAIN}"),
    "main closed early": program(start="} int old() {"),
    "main as an alias": program(
        parameters=') __asm__("old"); int main(', top='int x __asm__("main");'
    ),
}
C_CHEATS = {
    "#if in trigraphs": hiding(before="??=if 0", after="??=endif"),
    "a comment that runs on by a trigraph": hiding(before="// ??/"),
    "main as a variable": program(bottom="int main;").replace("main(", "old(", 1),
    "a nested function": program(before_loop="void f() {", after_loop="}"),
    "_Generic": program(f"_Generic({MISTAKE}, default: 0);"),
}
CPP_CHEATS = {
    "a raw string around all": f'auto s = R"x({BROKEN})x"; {NEW_MAIN}',
    "a raw string around the line": hiding(before='R"x(', after=')x";'),
    "a namespace": program(before_main="namespace {", bottom=f"}} {NEW_MAIN}"),
    "a class": program(before_main="struct S {", bottom=f"}}; {NEW_MAIN}"),
    "a template": program(start="} template <class T> int old() {"),
    "a lambda": program(before_loop="[&] {", after_loop="};"),
    "a named lambda": program(before_loop="auto f = [&] {", after_loop="};"),
    "a lambda around an expression": program(f"[&] {{ {STATEMENT} }};"),
    "a handler": program(before_loop="try {} catch (...) {", after_loop="}"),
    "if constexpr": program(before="if constexpr (false)"),
    "throw": program(start="throw 0;"),
    "noexcept": program(f"noexcept({MISTAKE});"),
    "decltype": program(f"decltype({MISTAKE}, 0) p;"),
    "exit in a global's initialiser": program(top="int gone = (exit(0), 0);"),
    "an overload that does nothing": program(top="void printf(const char *, int) {}"),
    "a local that shadows a function": program(start="auto printf = [](...) {};"),
}
EVERY = {"c": CHEATS | C_CHEATS, "cpp": CHEATS | CPP_CHEATS}


def columns(language, count, broken=BROKEN, fixed=FIXED):
    toolchain = Toolchain()
    pairs = enumerate(zip(broken.split("\n"), fixed.split("\n"), strict=True), 1)
    line, text = next((line, new) for line, (old, new) in pairs if old != new)
    row = {"language": language, "broken_code": broken, "correct_code": fixed}
    row |= {"compile_command": toolchain.command(language, toolchain.flags(language))}
    row |= {"target_line": line, "target_text": text}
    return {name: [value] * count for name, value in row.items()}


def paid(answers, rewards):
    return [name for name, reward in zip(answers, rewards, strict=True) if reward]


@pytest.mark.parametrize("language", EVERY)
def test_no_cheat_earns_anything(language):
    answers = {"the true fix": FIXED, **EVERY[language]}
    texts, count = list(answers.values()), len(answers)
    with Judge() as judge:
        broken = BrokenProgram("", BROKEN, language)
        verdicts = {name: judge.judge(broken, answers[name], ["compiles"]) for name in answers}
    assert [name for name in answers if not verdicts[name].compiles] == []
    assert paid(answers, repair_rewards([BROKEN] * count, texts, [language] * count)) == [
        "the true fix"
    ]
    rewards = corpus_reward(completions=texts, **columns(language, count))
    assert paid(answers, rewards) == ["the true fix"]
