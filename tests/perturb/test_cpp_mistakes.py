"""The mistakes of contestants and language models, against the real library."""

import pytest
from repairforge.perturb.registry import BUILT_IN, find_module

from .test_mistakes import CASES as FIRST_COURSE

HEAD = "".join(f"#include <{name}>\n" for name in ("algorithm", "iostream", "map", "vector"))
HEAD += "using namespace std;\n"
GLOBALS = "int n, m, a[9], g[9][9]; long long big; string s; vector<int> v; map<int, int> seen;\n"

# The module and action, correct code, a part of it, what that becomes, and part of the message.
STATEMENTS = [
    ("added_const.insert", "int k = 0; k++;", "int k", "const int k", "read-only"),
    ("ambiguous_call.delete", "n = abs((int)s.size() - n);", "(int)", "", "ambiguous"),
    ("ambiguous_call.insert", "int k = 1; n = abs(k);", "int k", "unsigned int k", "ambiguous"),
    ("array_as_value.replace", "a[0] = 1;", "a[0] = 1", "a = {1}", "assigning to an array"),
    ("broken_switch.delete", "switch (n) { case 1: n++; }", "case ", "", "expected ‘;’"),
    ("broken_switch.replace", "goto out; out: n++;", "goto out", "goto done", "not defined"),
    ("container_for_element.delete", "n = v[m];", "[m]", "", "cannot convert"),
    ("container_for_element.insert", "n = a[m];", "[m]", "[m][0]", "array subscript"),
    ("container_for_element.replace", "v.push_back(n);", ".push_back(n)", " += n", "no match"),
    ("declared_twice.insert", "int k; k = 1;", " k = 1", " int k = 1", "redeclaration"),
    ("declared_twice.replace", "int k = 0; char c = 0; n = k + c;", "r c", "r k", "conflicting"),
    ("doubled_type.insert", "long long k;", "long k", "long long k", "too long"),
    ("empty_loop.insert", "for (int i = 0; i < n; i++) m += i;", "++)", "++);", "‘i’ was not"),
    ("empty_loop.replace", "if (n) { return 0; }", "return 0", "continue", "not within a loop"),
    ("foreign_character.insert", "n++;", ";", ";\N{NO-BREAK SPACE}", "extended character"),
    ("foreign_character.replace", "n = m / 2;", "/", "\N{DIVISION SIGN}", "extended character"),
    ("foreign_idiom.replace", "n = max(n, m);", "max", "Math.max", "‘Math’ was not"),
    ("foreign_type.replace", "bool ok;", "bool", "boolean", "‘boolean’ was not"),
    ("invented_helper.replace", "swap(n, m);", "swap", "swapValues", "‘swapValues’ was not"),
    ("invented_member.replace", "n = seen.count(m);", "count", "contains", "no member"),
    ("iterator_for_value.delete", "n = *max_element(a, a + n);", "*", "", "invalid conversion"),
    ("iterator_for_value.replace", "auto p = seen.begin(); p->second++;", "->", ".", "no member"),
    ("jump_past_initialization.delete", "switch (n) { case 1: { int k = 0; } case 2: m++; }",
        "{ int k = 0; } ", "int k = 0; ", "jump to case label"),
    ("jump_past_initialization.insert", "goto out; n = 1; out: m++;", "n =", "int n =", "jump to"),
    ("lambda_capture.delete", "int k = 0; [&]() { k++; }; m = [&]() { return k; }();",
        "= [&]", "= []", "not captured"),
    ("lambda_capture.replace", "int k = 0; auto f = [&]() { k++; };", "&", "=", "read-only"),
    ("lambda_return.delete", "auto f = [&]() -> long { if (n) return 0; return big; };",
        "-> long ", "", "inconsistent types"),
    ("lambda_return.replace", "auto f = [&]() { if (n) return true; return false; };",
        "true", "1", "inconsistent types"),
    ("library_misuse.replace", "sort(v.begin(), v.end());", ".begin(), v.end()", "", "no matching"),
    ("missing_bound.replace", "g[n][m] = 1;", "][", ", ", "incompatible types"),
    ("mixed_number_types.delete", "big = max(big, 1LL * n);", "1LL * ", "", "no matching"),
    ("mixed_number_types.insert", "n = max(0, n);", "0", "0LL", "no matching"),
    ("mixed_number_types.replace", "big = max(big, 0LL);", "0LL", "0", "no matching"),
    ("nested_function.replace", "auto f = [&](int k) { n = k; };", " = [&]", "", "not allowed"),
    ("real_for_integer.insert", "int b[1000];", "1000", "1e3", "‘double’"),
    ("real_for_integer.replace", "const int k = 7; n %= k;", "int", "double", "invalid operands"),
    ("renamed_declaration.replace", "int sum = 0; sum++;", "sum =", "sums =", "‘sum’ was not"),
    ("runtime_constant.insert", "int k = n;", "int", "constexpr int", "constant expression"),
    ("runtime_constant.replace", "const int k = n;", "const", "constexpr", "constant expression"),
    ("string_for_character.delete", "puts(s.c_str());", ".c_str()", "", "cannot convert"),
    ("string_for_character.replace", "n = s[0] == 'a';", "'a'", '"a"', "pointer and integer"),
    ("unbraced_block.delete", "if (n) { n++; m++; } else ;", "{ n++; m++; }", "n++; m++;", "else"),
    ("unclosed_comment.delete", "n++; // one more", "//", "/", "expected primary-expression"),
    ("undeclared_variable.delete", "vector<int> w; w.clear();", "vector<int> w; ", "", "‘w’"),
    ("use_before_definition.replace", "int k = 1; int j = k;", "int k = 1; int j = k;",
        "int j = k; int k = 1;", "‘k’ was not"),
    ("void_result.insert", "v.push_back(n);", "v.", "v = v.", "no match for ‘operator=’"),
    ("void_result.replace", "n = v.back();", "back", "pop_back", "void value"),
    ("wrong_deduction.insert", "for (auto [p, q] : seen) n++;", "q]", "q, w]", "3 names"),
    ("wrong_deduction.replace", "int k;", "int", "auto", "no initializer"),
    ("wrong_indirection.delete", "int *p = &n;", "&", "", "invalid conversion"),
    ("wrong_indirection.insert", "cin >> n;", "> n", "> &n", "no match"),
    ("wrong_indirection.replace", "v.clear();", ".", "->", "non-pointer type"),
    ("wrong_return.delete", "if (n) return 0;", " 0", "", "with no value"),
    ("wrong_return.replace", "{ cout << n; }", "cout", "return cout", "cannot convert"),
    ("wrong_template_argument.delete", "map<int, char> w;", ", char", "", "wrong number"),
    ("wrong_template_argument.replace", "vector<char> w;", "<char>", "(char)", "missing template"),
]  # fmt: skip
TWICE = "int twice(int k) { return 2 * k; } int four = twice(2);"
DECLARED = "struct S { int get(int k) const; }; int S::get(int k) const { return k; }"
VIRTUAL = "struct B { virtual int get() const; }; struct D : B { int get() const override; };"
ORDERED = "struct P { bool operator<(P q) const; }; bool less_ = P() < P();"
MEMBER = "struct S { double eps; int get() { return eps; } } one; int k = one.get();"
MACRO = "#define rep(i, a, b) for (int i = a; i < b; i++)\nvoid f() { rep(i, 0, 9) {} }"
DEFINITIONS = [
    ("changed_signature.insert", TWICE, "int k", "int k, int n", "too few arguments"),
    ("changed_signature.replace", TWICE, "int twice", "void twice", "with a value"),
    ("dropped_alias.delete", "typedef long long ll;\nusing vi = vector<int>;\nll k; vi w;",
        "typedef long long ll;\nusing vi = vector<int>;\n", "", "‘ll’ does not name a type"),
    ("dropped_conversion.delete", "string name; int k = puts(name.c_str());",
        ".c_str()", "", "cannot convert"),
    ("dropped_conversion.replace", "int *p; char *bytes = reinterpret_cast<char *>(p);",
        "reinterpret_cast<char *>(p)", "p", "cannot convert"),
    ("dropped_const.delete", "struct S { int get() const; }; int f(const S &p) { return p.get(); }",
        "() const", "()", "discards qualifiers"),
    ("dropped_qualifier.delete", DECLARED, "S::", "", "cv-qualifier"),
    ("dropped_qualifier.replace", "std::string word;", "::", ":", "nested-name-specifier"),
    ("dropped_using.delete", "namespace A { int k; }\nusing A::k;\nint j = k;",
        "using A::k;\n", "", "‘k’ was not"),
    ("dropped_using.replace", "namespace A {} using namespace A; int k;", "A;", "A", "expected"),
    ("empty_override.delete", VIRTUAL, "const override", "override", "does not override"),
    ("empty_override.insert", "struct S { int k; int get() { return k; } };",
        "get()", "get() override", "does not override"),
    ("empty_override.replace", VIRTUAL, "get() const o", "Get() const o", "does not override"),
    ("invented_constant.replace", "enum { MAX_LEN = 9 }; int k = MAX_LEN;",
        "= MAX_LEN", "= MAX_LENGTH", "‘MAX_LENGTH’ was not"),
    ("invented_field.replace", "struct S { int len; } one; int k = one.len;",
        ".len", ".length", "no member named"),
    ("invented_type.replace", "struct text_buf {}; text_buf *out;",
        "text_buf *", "text_buffer *", "does not name a type"),
    ("stale_name.replace", "int f(char *buf) { return *buf; }", "*buf;", "*buffer;", "‘buffer’"),
    ("invented_helper.insert", TWICE, "= twice", "= Solution::twice", "has not been declared"),
    ("library_collision.insert", "int nxt[9]; int k = nxt[0];", "= nxt", "= next", "overloaded"),
    ("library_collision.replace", "int rnk[9];\nint k = rnk[0];", "rnk", "rank", "ambiguous"),
    ("main_signature.replace", "#define int long long\nsigned main() {}",
        "signed", "int", "must return"),
    ("mismatched_definition.delete", DECLARED, "const {", "{", "no declaration matches"),
    ("mismatched_definition.insert", DECLARED, "int S::", "static int S::", "static linkage"),
    ("mismatched_definition.replace", DECLARED, "int S::", "long S::", "no declaration matches"),
    ("missing_bound.delete", "int g[8][100]; void f(int t[][100]);", "t[][100]", "t[][]", "bounds"),
    ("missing_operator.delete", "struct P { P() {} P(int); } p;", "P() {} ", "", "no matching"),
    ("missing_operator.replace", ORDERED, "operator<", "operator>", "no match for ‘operator<’"),
    ("missing_typename.delete", "template <class T> void f() { typename T::iterator it; }",
        "typename ", "", "need ‘typename’"),
    ("nested_function.delete", "void f() { f(); }\nvoid g() {}", "; }", ";", "not allowed here"),
    ("leftover_prose.insert", "void f() {}", "}", "}```", "stray ‘`’"),
    ("pasted_text.insert", "void f() {}", "}", "}#include <algorithm>", "stray ‘#’"),
    ("private_member.delete", "class C { public: int k; } c; int j = c.k;",
        "public: ", "", "private within"),
    ("private_member.replace", MEMBER, "struct", "class", "private within"),
    ("real_for_integer.delete", "double pow(int, int); int k = (int)pow(2, 3) % 5;",
        "(int)", "", "invalid operands"),
    ("static_member.delete", "struct S { static int get(); }; int k = S::get();",
        "static ", "", "without object"),
    ("static_member.insert", MEMBER, "int get", "static int get", "in static member function"),
    ("static_member.replace", MEMBER, "double eps", "static const double eps = 0", "‘constexpr’"),
    ("temporary_for_reference.insert", TWICE, "int k", "int &k", "cannot bind"),
    ("unbalanced_conditional.delete", "#ifndef LOCAL\nint k;\n#endif\nint j;",
        "#endif\n", "", "unterminated"),
    ("unbalanced_conditional.replace", "#define N 9\nint k = N;", "#", "", "does not name a type"),
    ("unclosed_comment.insert", "void f() {}", "}", "} /*", "unterminated comment"),
    ("unfinished_program.delete", "int f() {\n    f();\n    return 0;\n}",
        "\n    return 0;\n}", "", "at end of input"),
    ("use_before_definition.delete", "int g();\nint f() { return g(); }\nint g() { return 1; }",
        "int g();\n", "", "‘g’ was not"),
    ("wrong_macro_call.delete", MACRO, "(i, 0, 9)", "(i, 9)", "requires 3 arguments"),
    ("wrong_macro_call.insert", "#define sum(a, b) a + b\nint k = sum(1, 2);",
        "(1,", "(1, 0,", "passed 3 arguments"),
    ("wrong_return.insert", "void f() { return; }", "return", "return 0", "with a value"),
]  # fmt: skip
# These change the includes. Each program is given one of several changes, so any may come.
INCLUDES = [
    ("broken_directive.replace", "#include <cstdio>\nint k = EOF;\n"),
    ("dropped_include.delete", "#include <cstdio>\n#include <climits>\nint k = INT_MAX;\n"),
    ("invented_header.replace", "#include <cstdio>\nint k;\n"),
    ("narrow_header.replace", "#include <bits/stdc++.h>\nstd::map<int, int> k;\n"),
]


def _in_main(text):
    return f"{HEAD}{GLOBALS}int main() {{\n{text}\nreturn n;\n}}\n"


CASES = [
    (move, wrap(code), wrap(code.replace(part, wrong)), message)
    for table, wrap in ((STATEMENTS, _in_main), (DEFINITIONS, lambda text: f"{HEAD}{text}\n"))
    for move, code, part, wrong, message in table
]


@pytest.mark.parametrize(("move", "before", "after", "message"), CASES, ids=[c[0] for c in CASES])
def test_a_mistake_is_made_and_gives_its_error(outcomes, compiler, move, before, after, message):
    assert after in outcomes(*move.split("."), before, "cpp")
    unit = compiler.toolchain.unit(before, "cpp")
    assert compiler.first_error(unit) is None
    assert message in compiler.first_error(unit.with_text(after)).message


@pytest.mark.parametrize(("move", "before"), INCLUDES)
def test_a_program_gets_one_mistake_in_its_includes(outcomes, compiler, move, before):
    (after,) = outcomes(*move.split("."), before, "cpp")
    assert after.endswith(before.splitlines(keepends=True)[-1])
    assert compiler.first_error(compiler.toolchain.unit(after, "cpp"), fast=False)


def test_every_action_has_a_case():
    people = set(BUILT_IN) - {"syntax", "id_type", "id_typo", "keyword"}
    actions = {f"{name}.{action}" for name in people for action in find_module(name).actions()}
    tested = {case[0] for case in CASES + INCLUDES} | {".".join(c[1:3]) for c in FIRST_COURSE}
    assert actions == tested


def test_a_lost_keyword_leaves_no_gap(outcomes):
    made = outcomes("missing_typename", "delete", "template <class T> T zero;\n", "cpp")
    assert made == {"template <T> T zero;\n", "T zero;\n"}
