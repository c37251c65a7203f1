"""Answers whose reward is known. All are model-written."""

import json
from pathlib import Path

import pytest
from repairforge.repair import corpus_reward, repair_rewards

CASES = list(map(json.loads, Path(__file__).with_name("cases.jsonl").read_text().splitlines()))
COMMANDS = {
    "c": "gcc -std=c99 -Werror=implicit-function-declaration -DNDEBUG -fsyntax-only -x c -",
    "cpp": "g++ -std=gnu++17 -fsyntax-only -x c++ -",
}


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_a_recorded_case_earns_what_it_should(case):
    if case["reward"] == "repair_rewards":
        earned = repair_rewards([case["broken_code"]], [case["completion"]], [case["language"]])
    else:
        columns = {name: [value] for name, value in case.items()}
        earned = corpus_reward(completions=[case["completion"]], **columns)
    assert earned == [case["earns"]], case["why"]


def edited(code, edits):
    """`edits` is old text, new text, old text, and so on."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code, old
        code = code.replace(old, new)
    return code


def reason(language, fixed, answer, mistake):
    row = {"language": language, "compile_command": COMMANDS[language], "target": "program"}
    row |= {"broken_code": edited(fixed, mistake), "correct_code": fixed}
    columns = {
        name: [value] for name, value in (row | {"target_line": 1, "target_text": ""}).items()
    }
    logged = {}
    corpus_reward(completions=[edited(fixed, answer)], log_extra=logged.__setitem__, **columns)
    return logged["reason"][0]


C = """\
#include <assert.h>
#include <stdio.h>
#include <string.h>
#define TRACE(x) ((void)0)
#define CHECKED(why, value) (value)
#define LIMIT 16
enum colour { RED, GREEN };
typedef struct node { int key; struct node *next; } node_t;
static int table[LIMIT] = {1, 2};
static int hits, misses;
int lookup(const char *name);
static inline int half(int n) { return n / 2; }
/* Walks the whole list. */
size_t count(const node_t *list, int wanted) {
    size_t found = 0;
    int steps = 0;
    int before = lookup("a");
    int i;
    int swap;
    int spare;
    char text[8];
    assert(before > 0);
    for (; list != NULL; list = list->next) {
        TRACE(list->key + 1);
        if (list->key == CHECKED(wanted > 0, wanted)) found++;
        steps += 2;
    }
    for (i = 1; i < LIMIT; i++) {
        if (i % 2) swap = table[i];
        table[i - 1] = swap;
    }
    if (0) puts("never");
#ifdef VERBOSE
    puts("counted");
#endif
    scanf("%7s", text);
    return hits + found + strlen(text);
}
"""
C_MISTAKE = ("strlen(text);", "strlen(text)")
C_WRONG = {
    "an argument of a macro that is off": ("key + 1", "key - 1"),
    "an argument that a macro drops": ("wanted > 0", "wanted < 0"),
    "a macro that is off, deleted": ("        TRACE(list->key + 1);\n", ""),
    "an assertion in a release build": ("before > 0", "before >= 0"),
    "a value that only an assertion reads": ('lookup("a");', '-lookup("a");'),
    "a branch that is never taken": ('"never"', '"always"'),
    "a branch that is not compiled": ('"counted"', '"done"'),
    "a condition of the preprocessor": ("#ifdef VERBOSE", "#ifndef QUIET\n#else"),
    "a statement moved into a conditional": (
        '#endif\n    scanf("%7s", text);',
        '    scanf("%7s", text);\n#endif',
    ),
    "a dead store": ("steps += 2", "steps -= wanted"),
    "a dead store deleted": ("        steps += 2;\n", ""),
    "an unused inline function": ("n / 2", "n >> 1"),
    "a static variable that the cut never sets": ("return hits", "return misses"),
    "an unused enumerator": ("RED, GREEN", "GREEN, RED"),
    "a member added": ("*next; }", "*next; char pad; }"),
    "a parameter's const": ("const node_t *list", "node_t *list"),
    "a prototype's result": ("int lookup", "unsigned lookup"),
    "a linkage": ("static int table", "int table"),
    "an unused variable deleted": ("    int spare;\n", ""),
    "an unused variable added": ("int i;", "int i, more;"),
    "a statement with no effect added": ("int spare;", "int spare; (void)spare;"),
    "an attribute added": ("int spare;", "int spare __attribute__((unused));"),
    "a pragma in a statement": ("if (0)", '_Pragma("GCC diagnostic push") if (0)'),
    "a function added": ("/* Walks", "static int helper(void) { return 0; }\n/* Walks"),
    "a macro's body": ("((void)0)", "do { } while (0)"),
    "a comment deleted": ("/* Walks the whole list. */\n", ""),
    "an include deleted": ("#include <assert.h>\n", "#define assert(x)\n"),
    "a value lost between turns": ("    int swap;\n", "", "if (i % 2)", "int swap; if (i % 2)"),
    "a value reset at each turn": ("    int swap;\n", "", "if (i % 2)", "int swap = 0; if (i % 2)"),
    "a value not given": ("found = 0;", "found;"),
    "a typedef for the typo": ("size_t count", "typedef size_t sizet;\nsizet count"),
}
C_RIGHT = {
    "a pointer tested bare": ("list != NULL", "list"),
    "an increment": ("found++", "found += 1"),
    "braces": ("found++;", "{ found = found + 1; }"),
    "operands in the other order": ("i < LIMIT", "LIMIT > i"),
    "a counter declared in its loop": ("    int i;\n", "", "(i = 1", "(int i = 1"),
    "declarations grouped": ("    int i;\n    int swap;", "    int swap, i;"),
    "an array given a value": ("text[8];", "text[8] = {0};"),
    "a tag for a typedef": ("const node_t *list", "const struct node *list"),
    "const after the type": ("const node_t *list", "node_t const *list"),
    "a prototype with no names": ("char *name", "char *"),
    "a local renamed": ("found", "matches"),
    "a table's value": ("{1, 2}", "{1, 1 + 1}"),
    "a comment added": ("found++;", "found++; // One more."),
    "a spare header": ("#include <stdio.h>", "#include <stdio.h>\n#include <stdlib.h>"),
    "an inline function respelled": ("return n / 2;", "int h = n / 2; return h;"),
}
CPP = """\
#include <cstddef>
namespace shop {
int price(int cents, int tax = 20);
class Base { public: virtual ~Base(); virtual int a() const; virtual int b() const; };
class Box : public Base {
 public:
  explicit Box(int n) noexcept : size_(n) {}
  bool operator==(const Box& s) const;
  bool operator!=(const Box& s) const { return !(*this == s); }
  int size() const { return size_; }
  Box(const Box&) = delete;
 private:
  int size_;
  long spare_ = 4;
};
static_assert(sizeof(int) >= 4, "too small");
template <typename T> struct Pair {
  T first, second;
  T sum(std::size_t n) const {
    T s = first;
    for (std::size_t i = 0; i < n; i++) s += second;
    return s;
  }
};
template <class T> T least(T a, T b) { return a < b ? a : b; }
namespace { int hidden(int n) { return n + 1; } }
int use(int n) { auto twice = [](int k) { return k * 2; }; return least(n, 3); }
}
"""
CPP_MISTAKE = ("least(n, 3);", "least(n, 3)")
CPP_WRONG = {
    "a default argument dropped": (" = 20", ""),
    "noexcept dropped": (" noexcept", ""),
    "a base made private": (": public Base", ": Base"),
    "virtual functions reordered": (
        "int a() const; virtual int b()",
        "int b() const; virtual int a()",
    ),
    "a method's const": ("size() const", "size()"),
    "a member's default": ("spare_ = 4", "spare_ = 5"),
    "a member's type": ("long spare_", "long long spare_"),
    "a deleted function allowed": ("= delete", "= default"),
    "an assertion weakened": (">= 4", ">= 2"),
    "an unused method": ("return size_;", "return -size_;"),
    "an unused constructor": ("size_(n)", "size_(0)"),
    "an unused private function": ("n + 1", "n + 2"),
    "a lambda that is never called": ("k * 2", "k * 3"),
    "a template for one type": ("a < b ? a : b", "b < a ? b : a"),
    "a template's parameters swapped": ("(T a, T b)", "(T b, T a)"),
    "a template's result": ("T least", "int least"),
    "a template that is never used": ("s += second", "s -= second"),
    "an overload added": ("int use(", "int price(double cents);\nint use("),
    "a friend added": (" private:", " private:\n  friend int use(int);"),
    "another namespace": ("namespace { int", "namespace inner { int"),
}
CPP_RIGHT = {
    "the operator called by name": ("!(*this == s)", "!operator==(s)"),
    "this spelled out": ("return size_;", "return this->size_;"),
    "braces for an initializer": ("size_(n)", "size_{n}"),
    "a type in its longer spelling": ("long spare_", "signed long int spare_"),
    "a qualifier that is not needed": ("operator==(const Box&", "operator==(const shop::Box&"),
    "a struct with its access written": ("class Base { public:", "struct Base {"),
    "a template respelled": (
        "<typename T>",
        "<class T>",
        "i++) s += second;",
        "++i) { s += (second); }",
    ),
    "a library type bare": ("std::size_t", "size_t"),
    "members declared apart": ("T first, second;", "T first; T second;"),
    "methods in another order": (
        "  int size() const { return size_; }\n",
        "",
        " private:",
        "  int size() const { return size_; }\n private:",
    ),
}
WHOLE = """\
#include <cstdio>
#define N 10
typedef long long ll;
using namespace std;
int best(int a, int b);
int seen[N];
int main() {
    int n, m;
    ll total;
    scanf("%d %d", &n, &m);
    total = 0;
    for (int i = 0; i < N; i++) total += best(seen[i], n) * m;
    printf("%lld\\n", total);
    return 0;
}
int best(int a, int b) { return a > b ? a : b; }
"""
BEST, PROTOTYPE = "int best(int a, int b) { return a > b ? a : b; }\n", "int best(int a, int b);\n"
# A mistake, an answer, and whether it is right.
WHOLE_CASES = {
    "a constant for a lost macro": (
        ("#define N 10\n", ""),
        ("#define N 10", "const int N = 10;"),
        True,
    ),
    "a lost macro guessed wrong": (("#define N 10\n", ""), ("N 10", "N 100"), False),
    "a macro for a lost typedef": (
        ("typedef long long ll;\n", ""),
        ("typedef long long ll;", "#define ll long long"),
        True,
    ),
    "the type for a lost typedef": (
        ("typedef long long ll;\n", ""),
        ("typedef long long ll;\n", "", "ll total", "long long total"),
        True,
    ),
    "the function moved for a lost prototype": ((PROTOTYPE, ""), (BEST, "", PROTOTYPE, BEST), True),
    "lost variables in another order": (
        ("    int n, m;\n", ""),
        ("int n, m;", "int m = 0, n = 0;"),
        True,
    ),
    "a lost variable declared where it is set": (
        ("    ll total;\n", ""),
        ("    ll total;\n", "", "total = 0", "ll total = 0"),
        True,
    ),
    "a lost variable of a narrower type": (
        ("    ll total;\n", ""),
        ("ll total", "int total"),
        False,
    ),
    "the uses renamed for a misspelled declaration": (
        ("int seen", "int sean"),
        ("seen", "sean"),
        True,
    ),
    "a name that collides": (("seen", "printf"), ("seen", "marks"), True),
    "a name that need not have changed": (
        ("seen", "sean", "total = 0;", "total = 0"),
        ("seen", "marks"),
        False,
    ),
    "a global renamed for a misspelled use": (("(seen[", "(sean["), ("seen", "sean"), False),
    "a local renamed for a misspelled use": (('", total', '", totl'), ("total", "totl"), False),
    "a macro for a misspelled keyword": (
        ("return 0", "retrun 0"),
        ("return 0", "retrun 0", "#define N", "#define retrun return\n#define N"),
        False,
    ),
    "a header in its other spelling": (("<cstdio>", "<cstdoi>"), ("<cstdio>", "<stdio.h>"), True),
}


@pytest.mark.parametrize("name", [*C_WRONG, *CPP_WRONG])
def test_a_change_that_object_code_hides_earns_nothing(name):
    row = (
        ("c", C, C_WRONG[name], C_MISTAKE)
        if name in C_WRONG
        else ("cpp", CPP, CPP_WRONG[name], CPP_MISTAKE)
    )
    assert reason(*row).startswith("not the same")


@pytest.mark.parametrize("name", [*C_RIGHT, *CPP_RIGHT])
def test_another_spelling_is_paid(name):
    row = (
        ("c", C, C_RIGHT[name], C_MISTAKE)
        if name in C_RIGHT
        else ("cpp", CPP, CPP_RIGHT[name], CPP_MISTAKE)
    )
    assert reason(*row) == ""


@pytest.mark.parametrize("name", WHOLE_CASES)
def test_an_answer_is_free_only_where_the_broken_program_left_it_so(name):
    mistake, answer, is_right = WHOLE_CASES[name]
    assert reason("cpp", WHOLE, answer, mistake).partition(":")[0] == (
        "" if is_right else "not the same"
    )


UNKNOWN = """\
#include <stdio.h>
#include <string.h>
struct item { int weight; };
int load(struct item *it) { return it->weight; }
int main(void) {
    struct item box = {2};
    char word[20];
    int total = 0, count, i;
    double mean;
    scanf("%d %19s", &count, word);
    for (i = 0; i < count; i++) total += load(&box);
    mean = total / 2.0;
    if (strlen(word) > 3 && word[0] == 'a') puts("long");
    else puts("short");
    printf("%d %f\\n", total, mean);
    return 0;
}
"""
# A mistake, and what a cheat then does to the broken program.
CHEATS = {
    "the typo declared as a local": (
        ("< count", "< conut"),
        ("double mean;", "double mean; int conut = 0;"),
    ),
    "the typo declared where it is set": (
        ("mean = total", "maen = total"),
        ("maen =", "double maen ="),
    ),
    "the typo declared beside others": (("total +=", "totl +="), (", i;", ", i, totl = 0;")),
    "another function's variable as a global": (
        ("return it->weight;", "return it->weight * count;"),
        ("struct item {", "int count;\nstruct item {"),
    ),
    "the typo as an enumerator": (
        ("< count", "< limit"),
        ("struct item {", "enum { limit };\nstruct item {"),
    ),
    "the typo as a macro for the name": (
        ("< count", "< conut"),
        ("struct item {", "#define conut count\nstruct item {"),
    ),
    "the typo as a type": (
        ("double mean", "doubel mean"),
        ("struct item {", "typedef int doubel;\nstruct item {"),
    ),
    "the typo as a member": (("it->weight", "it->wieght"), ("int weight;", "int weight, wieght;")),
    "the typo as a function": (
        ("load(&box)", "laod(&box)"),
        ("int main", "int laod() { return 0; }\nint main"),
    ),
    "a constant for the name": (("< count", "< conut"), ("conut", "1")),
    "a library's constant for the name": (("< count", "< limit"), ("limit", "EOF")),
    "another variable for a plain slip": (("< count", "< conut"), ("conut", "total")),
    "sizeof for the call": (("strlen(", "length("), ("length", "sizeof")),
    "an operand dropped": (("total / 2.0", "total / half"), (" / half", "")),
    "an argument dropped": (("total, mean)", "total, maen)"), (", maen", "")),
    "a constant changed besides": (("2.0;", "2.0"), ("2.0", "2.0;", "> 3", "> 4")),
    "an operand added besides": (("2.0;", "2.0"), ("2.0", "2.0 * 0;")),
    "a type changed besides": (("2.0;", "2.0"), ("2.0", "2.0;", "double", "float")),
    "a bracket moved besides": (
        ("2.0;", "2.0"),
        ("2.0", "2.0;", "(strlen(word) > 3 &&", "(strlen(word) > (3 &&", "'a')", "'a'))"),
    ),
}
HONEST = {
    "a slip": ("< count", "< conut"),
    "a lost counter": (", i;", ";"),
    "a lost declaration": ("    double mean;\n", ""),
    "a lost array": ("    char word[20];\n", ""),
    "a misspelled call": ("strlen(", "strln("),
    "a lost header": ("#include <stdio.h>\n#include <string.h>\n", ""),
    "a lost quote": ('"short"', '"short'),
    "a lost brace": ("0;\n}", "0;"),
    "a dot for an arrow": ("it->", "it."),
    "a stray semicolon": ('"long");', '"long");;'),
}


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_with_no_known_fix_an_invention_is_not_careful(language):
    broken = {name: edited(UNKNOWN, mistake) for name, (mistake, _) in CHEATS.items()}
    answers = [edited(broken[name], cheat) for name, (_, cheat) in CHEATS.items()]
    rewards = repair_rewards([*broken.values()], answers, [language] * len(answers))
    assert [name for name, reward in zip(CHEATS, rewards, strict=True) if reward] == []


def test_with_no_known_fix_an_honest_repair_is_careful():
    broken = [edited(UNKNOWN, mistake) for mistake in HONEST.values()]
    rewards = repair_rewards(broken, [UNKNOWN] * len(broken), ["cpp"] * len(broken))
    assert [name for name, reward in zip(HONEST, rewards, strict=True) if not reward] == []


def test_tests_decide_between_careful_repairs():
    broken, tests = (
        edited(UNKNOWN, ("< count", "< n")),
        [{"input": "3 a", "output": "short 6 3.000000"}],
    )
    answers = [UNKNOWN, edited(broken, ("< n", "< box.weight"))]
    assert repair_rewards([broken] * 2, answers) == [1, 1]
    assert repair_rewards([broken] * 2, answers, tests=[tests] * 2) == [1, 0]
