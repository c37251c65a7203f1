"""Each case is one body before and after, repaired with no model by the real compiler."""

import pytest
from repairforge.repair import FixOptions, fix_programs

C = """#include <stdio.h>
int main() {
    int n = 3, total = 0, a[9] = {0};
    BODY
    return 0;
}
"""
BODIES = [
    ("n = 2 // two", "n = 2; // two"),
    ('pritnf("a");\n    pritnf("b");', 'printf("a");\n    printf("b");'),
    ("totl = n;", "total = n;"),
    ("n = o;", "n = 0;"),
    ("whlie (n) { n--; }", "while (n) { n--; }"),
    ("if (n) return1;", "if (n) return 1;"),
    ("n = size of(a);", "n = sizeof(a);"),
    ("for (i = 0; i < n; i++) total++;", "for (int i = 0; i < n; i++) total++;"),
    ("int n = 4;", "n = 4;"),
    ("int b, int c;", "int b, c;"),
    ("for (n = 0, n < 3, n++) total++;", "for (n = 0; n < 3; n++) total++;"),
    ("for (n = 0; n < 3; n++;) total++;", "for (n = 0; n < 3; n++) total++;"),
    ("if (n = 1 || n % 2 = 0) n++;", "if (n == 1 || n % 2 == 0) n++;"),
    ("if (n =< 1) n++;", "if (n <= 1) n++;"),
    ("if (n) && (total) n++;", "if ((n) && (total)) n++;"),
    ("if (n) n++; else (total) { n--; }", "if (n) n++; else if (total) { n--; }"),
    ("if (n); n++; else n--;", "if (n) n++; else n--;"),
    ("if (n) n++; total++; else n--;", "if (n) { n++; total++; } else n--;"),
    ("if (n > 1 and n < 5 or total) n++;", "if (n > 1 && n < 5 || total) n++;"),
    ("if (n) { n++; } elif (total) { n--; }", "if (n) { n++; } else if (total) { n--; }"),
    ("n % 5 = total;", "total = n % 5;"),
    ("total = 4na[0];", "total = 4*n*a[0];"),
    ("if (a[n < a[1]) n++;", "if (a[n] < a[1]) n++;"),
    ('puts("say "hi" now");', 'puts("say \\"hi\\" now");'),
    ("char c[] = {x, y};", "char c[] = {'x', 'y'};"),
    ("total = int(2.5);", "total = (int)(2.5);"),
    ("n++; /* more", "n++; /* more */"),
    ("total = 2n;", "total = 2*n;"),
    ("total = n(n + 1);", "total = n*(n + 1);"),
    ('scanf("%d%d" &n &total);', 'scanf("%d%d", &n, &total);'),
    ('printf("%d"n);', 'printf("%d", n);'),
    ('printf("%d, %d, n, total);', 'printf("%d, %d", n, total);'),
    ("scanf(%d, &n);", 'scanf("%d", &n);'),
    ('printf("%d"\\n, n);', 'printf("%d\\n", n);'),
    ("if (a[0] != \\0) n++;", "if (a[0] != '\\0') n++;"),
    ("n = 1\\2;", "n = 1/2;"),
    ("puts(“naïve – yes”); // “a”", 'puts("naïve – yes"); // “a”'),  # noqa: RUF001
    ("if (n) {\n        n++;\n    total++;", "if (n) {\n        n++;\n    }\n    total++;"),
    ("if (n)\n        n++;\n    }", "if (n) {\n        n++;\n    }"),
]
WHOLE = [
    (
        "#define STEP(x) do { x++; } while (0)\nint main() {\nint n = 1\nSTEP(n);\nreturn n;\n}\n",
        "#define STEP(x) do { x++; } while (0)\nint main() {\nint n = 1;\nSTEP(n);\nreturn n;\n}\n",
    ),
    (
        'int main() {\n\tscanf("%lf", &rate);\n}\n',
        'int main() {\n\tdouble rate;\n\tscanf("%lf", &rate);\n}\n',
    ),
    ("#include <stdoi.h>\nint main() {}\n", "#include <stdio.h>\nint main() {}\n"),
    ("include<stdio.h> // io\nint main() {}\n", "#include<stdio.h> // io\nint main() {}\n"),
    ("int main() { return INT_MAX; }\n", "#include <limits.h>\nint main() { return INT_MAX; }\n"),
    (
        "#include <new>\nint main() { array<int, 2> a; }\n",
        "#include <new>\n#include <array>\nusing namespace std;\nint main() { array<int, 2> a; }\n",
    ),
    (
        "int f(int x) {\n  if (x) {\n    x++;\n  return x;\n}\nint main() {}\n",
        "int f(int x) {\n  if (x) {\n    x++;\n  }\n  return x;\n}\nint main() {}\n",
    ),
    ("#define N = 9;\nint a[N];\nint main() {}\n", "#define N 9\nint a[N];\nint main() {}\n"),
    ("#defien N 9\nint main() {}\n", "#define N 9\nint main() {}\n"),
    ("define N 9\nint main() {}\n", "#define N 9\nint main() {}\n"),
    ("struct n { n *next; };\nint main() {}\n", "struct n { struct n *next; };\nint main() {}\n"),
    (
        "int main() { f(1); }\nfloat f(int x) { return x; }\n",
        "float f(int x);\nint main() { f(1); }\nfloat f(int x) { return x; }\n",
    ),
    ("int mian() { return 0; }\n", "int main() { return 0; }\n"),
    ("int main();\n{ return 0; }\n", "int main()\n{ return 0; }\n"),
    (
        "int f(int a, b) { return b; }\nint main() {}\n",
        "int f(int a, int b) { return b; }\nint main() {}\n",
    ),
    (
        "#include <cstdio>\nint main() { std::FILE *f; set<int> s; }\n",
        "#include <cstdio>\n#include <set>\nint main() { std::FILE *f; std::set<int> s; }\n",
    ),
]
CASES = [(C.replace("BODY", old), C.replace("BODY", new)) for old, new in BODIES] + WHOLE


@pytest.fixture(scope="module")
def repaired():
    codes = [code for code, _ in CASES]
    return dict(
        zip(codes, fix_programs(codes, options=FixOptions(beam=0, min_confidence=0)), strict=True)
    )


@pytest.mark.parametrize(("code", "expected"), CASES, ids=[old[:30] for old, _ in BODIES + WHOLE])
def test_a_rule_mends_it(repaired, code, expected):
    assert repaired[code].repaired == expected
