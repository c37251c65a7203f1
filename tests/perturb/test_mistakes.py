import pytest

C_HEAD = """#include <stdio.h>
#include <math.h>
struct point { int x; } p, *q;
int n, m, i, a[9], g[9][9]; double r; char c;
int sum(int *values, int size);
"""
CPP_HEAD = """struct in { in& operator>>(int&); } cin;
struct out { out& operator<<(int); } cout;
template <class T> struct vector { int size(); void push_back(T); T& operator[](int); };
struct string {};
vector<char> v; int n; char c;
"""

# The module, the action, statements, what they may become, and part of the compiler's message.
IN_C = [
    ("argument_comma", "delete", 'printf("%d", n);', 'printf("%d" n);', "expected ‘)’"),
    ("argument_comma", "insert", "sum(a, n);", "sum(a, n,);", "expected expression"),
    ("argument_comma", "replace", "sum(a, n);", "sum(a; n);", "expected ‘)’"),
    ("array_size", "delete", "int b[5];", "int b[];", "array size missing"),
    ("array_size", "insert", "int b[n];", "int b[n]={0};", "variable-sized"),
    ("assignment_for_equality", "replace", "if (n % 2 == 0);", "if (n % 2 = 0);", "lvalue"),
    ("bare_condition", "delete", "if (n);", "if n);", "expected ‘(’"),
    ("bare_condition", "replace", "if (n && m);", "if (n) && (m);", "expected identifier"),
    ("bare_condition", "replace", "if (n > 0);", "if n > 0;", "expected ‘(’"),
    ("caret_power", "replace", "r = r * r;", "r = r^2;", "binary ^"),
    ("caret_power", "replace", "r = pow(r, 3);", "r = r^3;", "binary ^"),
    ("cast_notation", "replace", "r = (float) n;", "r = float(n);", "expected expression"),
    ("declarator_comma", "delete", "int j, k;", "int j k;", "expected ‘=’"),
    ("declarator_comma", "replace", "int j,k;", "int j.k;", "expected ‘=’"),
    ("delimiter", "delete", "n = a[0];", "n = a[0;", "expected ‘]’"),
    ("delimiter", "insert", "n = a[0];", "n = a[0]];", "expected ‘;’"),
    ("delimiter", "replace", "sum(a, n);", "sum(a, n;)", "expected ‘)’"),
    ("dropped_declaration", "delete", "int j, k; k = j;", "int k; k = j;", "‘j’ undeclared"),
    ("dropped_declaration", "delete", "int j, b[n]; b[0] = 1;", "int j; b[0] = 1;", "‘b’ undec"),
    ("dropped_declaration", "delete", "int k = 0; k++;", "k++;", "‘k’ undeclared"),
    ("dropped_tag", "delete", "struct point one;", "point one;", "unknown type name"),
    ("dropped_type", "delete", "for (int j = 0;;);", "for (j = 0;;);", "‘j’ undeclared"),
    ("duplicate_declarator", "insert", "int j, k;", "int j, k, j;", "redeclaration"),
    ("else_condition", "delete", "if (n); else if (m) n++;", "if (n); else (m) n++;", "‘;’"),
    ("else_condition", "insert", "if (n); else {}", "if (n); else if {}", "expected ‘(’"),
    ("else_condition", "replace", "if (n); else if (m);", "if (n); if else (m);", "‘(’"),
    ("empty_branch", "delete", "{ while (n--); }", "{ while (n--) }", "expected expression"),
    ("empty_branch", "insert", "{ n++; }", "{ n++; if }", "expected ‘(’"),
    ("empty_character", "replace", "c = ' ';", "c = '';", "empty character"),
    ("empty_subscript", "delete", "n = a[i];", "n = a[];", "expected expression"),
    ("empty_subscript", "insert", "sum(a, n);", "sum(a[], n);", "expected expression"),
    ("equality_for_assignment", "replace", "int j = 0;", "int j == 0;", "expected ‘=’"),
    ("for_header", "delete", "for (; i < n; i++);", "for (; i < n);", "expected ‘;’"),
    ("for_header", "replace", "for (i = 0; i; i++);", "for (i = 0, i, i++);", "expected ‘;’"),
    ("foreign_word", "replace", "while (1);", "while (true);", "‘true’ undeclared"),
    ("implied_product", "replace", "n = 2 * m;", "n = 2m;", "invalid suffix"),
    ("implied_product", "replace", "n = (m) * (i);", "n = (m)(i);", "called object"),
    ("joined_words", "replace", "return 0;", "return0;", "‘return0’ undeclared"),
    ("misplaced_break", "replace", "if (n) return 0;", "if (n) break;", "not within loop"),
    ("missing_address", "delete", 'scanf("%d", &n);', 'scanf("%d", n);', None),
    ("missing_brace", "delete", "if (n) { n++; }", "if (n) { n++;", "end of input"),
    ("missing_brace", "insert", "if (n) n++;", "if (n) { n++;", "end of input"),
    ("missing_operand", "delete", "for (; i < n;);", "for (; i <;);", "expected expression"),
    ("missing_operand", "insert", "n = m;", "n = m-;", "expected expression"),
    ("missing_parenthesis", "delete", "sum(a, (n));", "sum(a, (n);", "expected ‘)’"),
    ("missing_parenthesis", "insert", "if (n);", "if ((n);", "expected ‘)’"),
    ("missing_quotes", "replace", "c = 'A';", "c = A;", "‘A’ undeclared"),
    ("missing_quotes", "replace", r'printf("a\n");', r'printf("a"\n);', "stray ‘\\’"),
    ("missing_semicolon", "delete", "n++;", "n++", "expected ‘;’"),
    ("missing_semicolon", "replace", "n++;", "n++:", "expected ‘;’"),
    ("misspelled_call", "replace", 'printf("a");', 'print("a");', "implicit declaration"),
    ("misspelled_call", "replace", 'printf("a");', 'pritnf("a");', "implicit declaration"),
    ("misspelled_keyword", "replace", "float f;", "flaot f;", "unknown type name"),
    ("name_slip", "replace", "int count; count++;", "int count; cuont++;", "undeclared"),
    ("name_slip", "replace", "i = 0;", "i = o;", "‘o’ undeclared"),
    ("operator_slip", "delete", "n = m + i;", "n = m i;", "expected ‘;’"),
    ("operator_slip", "replace", "n = m % 2;", "n = m %% 2;", "expected expression"),
    ("orphaned_else", "delete", "if (n) { n++; } else;", "if (n) { n++; else;", "expected ‘}’"),
    ("orphaned_else", "insert", "if (n) n++; else;", "if (n); n++; else;", "without a previous"),
    ("out_of_scope", "delete", "{ int j; } for (int j = 0;;);", "{ int j; } for (j = 0;;);", "‘j’"),
    ("out_of_scope", "replace", "{ int j; } i++;", "{ int j; } j++;", "‘j’ undeclared"),
    ("pointer_mixup", "insert", "n = m;", "n = *m;", "unary ‘*’"),
    ("pointer_mixup", "replace", "q->x++;", "q.x++;", "is a pointer"),
    ("pointer_mixup", "replace", "p.x++;", "p->x++;", "argument of ‘->’"),
    ("redeclaration", "insert", "int j; j = 0;", "int j; int j = 0;", "redeclaration"),
    ("repeated_type", "insert", "int j, k;", "int j, int k;", "expected identifier"),
    ("repeated_type", "insert", "sum(a, n);", "sum(a, int n);", "expected expression"),
    ("reversed_operator", "replace", "if (n >= m);", "if (n => m);", "expected expression"),
    ("scanf_arguments", "delete", 'scanf("%d",&n);', 'scanf("%d"&n);', "binary &"),
    ("scanf_arguments", "replace", 'scanf("%d",&n);', 'scanf("%d".&n);', "expected identifier"),
    ("stray_brace", "delete", "if (n) { n++; }", "if (n) n++; }", "expected identifier"),
    ("stray_brace", "insert", "if (n) {}", "if (n) {}}", "expected identifier"),
    ("stray_parenthesis", "delete", "n = (m + 1);", "n = m + 1);", "expected ‘;’"),
    ("stray_parenthesis", "insert", "if (n);", "if (n));", "expected statement"),
    ("stray_semicolon", "insert", "if (n) n++;", "if (n;) n++;", "expected ‘)’"),
    ("stray_semicolon", "replace", "sum(a, n);", "sum(a, n;)", "expected ‘)’"),
    ("stray_text", "insert", "n++;", "n++;`", "stray ‘`’"),
    ("token_dropout", "delete", "n = 1;", "= 1;", "expected expression"),
    ("typographic_quotes", "replace", 'puts("a");', "puts(“a”);", "stray"),
    ("unclosed_string", "insert", 'printf("%d", n);', 'printf("%d", n");', "missing terminating"),
    ("unclosed_string", "replace", 'puts("a");', 'puts("a);', "missing terminating"),
    ("unfinished_declaration", "delete", "int j = 0; n++;", "int j = 0 n++;", "‘,’ or ‘;’"),
    ("unfinished_declaration", "insert", "int j;", "int j,;", "expected identifier"),
    ("unfinished_declaration", "replace", 'int j; puts("");', 'int j, puts("");', "specifiers"),
    ("unfinished_struct", "delete", "enum e { A }; int j;", "enum e { A } int j;", "expected ‘;’"),
    ("wrong_arguments", "delete", "sum(a, n);", "sum(a);", "too few"),
    ("wrong_arguments", "insert", "sum(a, n);", "sum(a, n, m);", "too many"),
    ("wrong_bracket", "delete", "n = a[i];", "n = a[i;", "expected ‘]’"),
    ("wrong_bracket", "replace", "n = a[i];", "n = a(i);", "called object"),
    ("wrong_case", "replace", "n++;", "N++;", "‘N’ undeclared"),
    ("wrong_colon", "replace", "n = m ? 1 : 2;", "n = m ? 1 ; 2;", "expected ‘:’"),
    ("wrong_member", "replace", "p.x++;", "p.xx++;", "no member"),
    ("wrong_name", "replace", "a[0]++;", "arr[0]++;", "‘arr’ undeclared"),
    ("wrong_subscripts", "delete", "g[i][n] = 0;", "g[i] = 0;", "array type"),
    ("wrong_subscripts", "insert", "n = 0;", "n[i] = 0;", "subscripted value"),
    ("wrong_type", "insert", "float f;", "long float f;", "both ‘long’ and ‘float’"),
    ("wrong_type", "replace", "int j; a[j]++;", "float j; a[j]++;", "not an integer"),
]
IN_CPP = [
    ("member_call", "delete", "n = v.size();", "n = v.size;", "cannot convert"),
    ("member_call", "insert", "c = n;", "c = n.size();", "request for member"),
    ("member_call", "replace", "n = v.size();", "n = len(v);", "‘len’ was not declared"),
    ("mismatched_operands", "delete", "if (n < v.size());", "if (n < v);", "‘operator<’"),
    ("mismatched_operands", "insert", "cin >> n;", "cin >> n << endl;", "endl"),
    ("stream_direction", "delete", "cout << n;", "cout n;", "expected ‘;’"),
    ("stream_direction", "replace", "cin >> n;", "cin << n;", "‘operator<<’"),
    ("template_arguments", "delete", "vector<int> w;", "vector w;", "deduction failed"),
    ("template_arguments", "replace", "vector<vector<int>> w;", "vector<vector<int> w;", "templ"),
    ("wrong_conversion", "replace", "c = 'a';", 'c = "a";', "invalid conversion"),
    ("wrong_member", "replace", "v.push_back(c);", "v.push(c);", "no member named ‘push’"),
]
F = "int f(int n, int m) { return n + m; }"
CALL = ' void f() { puts(""); }'
WHOLE_PROGRAMS = [
    ("dropped_include", "delete", f"#include <stdio.h>\n{CALL}", CALL, "implicit declaration"),
    ("cpp_header", "replace", "#include <math.h>", "#include <cmath>", "No such file"),
    ("misspelled_include", "replace", "#include <math.h>", "#iclude <math.h>", "#iclude"),
    ("define_as_statement", "insert", "#define N 9\nint a[N];", "#define N 9;\nint a[N];", "‘]’"),
    ("dropped_parameter", "delete", F, F.replace(", int m", ""), "‘m’ undeclared"),
    ("foreign_word", "insert", F, F.replace("int m", "int &m"), "expected ‘;’, ‘,’ or ‘)’"),
    ("function_brace", "delete", F, F.replace("{ ", ""), "declaration specifiers"),
    ("function_brace", "replace", F, F.replace("{", "{}"), "expected identifier"),
    ("parameter_list", "delete", "int main() {}", "int main {}", "expected ‘=’"),
    ("parameter_list", "replace", F, F.replace(",", ";"), "forward declaration"),
    ("stray_semicolon", "insert", F, F.replace(")", ");"), "expected identifier"),
    ("untyped_parameter", "delete", F, F.replace("int m", "m"), "unknown type name"),
]
USING = "namespace std { int n; } using namespace std; int m = n;"
WHOLE_CPP = [
    ("dropped_namespace", "delete", USING, USING.replace("using namespace std; ", ""), "‘n’")
]


def _inside(head, language, table):
    def wrap(text):
        return f"{head}int main() {{\n{text}\nreturn 0;\n}}\n"

    return [(language, *row[:2], wrap(row[2]), wrap(row[3]), row[4]) for row in table]


CASES = [
    *_inside(C_HEAD, "c", IN_C),
    *_inside(CPP_HEAD, "cpp", IN_CPP),
    *(("c", *row) for row in WHOLE_PROGRAMS),
    *(("cpp", *row) for row in WHOLE_CPP),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case[1]}.{case[2]}")
def test_a_mistake_is_made_and_gives_its_error(outcomes, compiler, case):
    language, module, action, before, after, message = case
    assert after in outcomes(module, action, before, language, draws=1000)
    unit = compiler.toolchain.unit(before, language, strict_calls=True)
    assert compiler.first_error(unit) is None
    error = compiler.first_error(unit.with_text(after))
    assert (message in error.message) if message else (error is None)


@pytest.mark.parametrize(
    ("module", "action", "code"),
    [
        ("dropped_declaration", "delete", "int f(int n) { int unused, k = n * 7; return k; }"),
        ("assignment_for_equality", "replace", "void f(int n) { if (n == 0); }"),
        ("wrong_arguments", "delete", 'void f(int n) { printf("%d", n); }'),
        ("out_of_scope", "replace", "int i; void f() { { int i; } i++; }"),
        ("define_as_statement", "insert", "#define N 9\n#include <stdio.h>\n"),
        ("pointer_mixup", "replace", "struct s { int n; } one = { .n = 1 };"),
        ("changed_signature", "insert", "TEST(a, b) { }\nvoid f(void) { TEST(a, c); }"),
    ],
)
def test_a_change_that_would_teach_nothing_or_be_slow_is_not_made(outcomes, module, action, code):
    assert not outcomes(module, action, code)
