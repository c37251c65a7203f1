import sys

import pytest
from repairforge.syntax import Source

C = """#include <stdio.h>
#define ll long long
typedef struct node { int key; } item;
enum { RED };
int twice(int n);
int twice(int n) {
    item *p, cells[2];
    for (ll i = 0; i < n; i++)
        p->key = i;
    { size_t n = 1; n++; }
    return n;
}
"""
CPP = """using namespace std;
typedef pair<int, int> pii;
struct P { int x; };
int f(const vector<vector<int>> &grid, P p) {
    map<string, pii>::iterator it, other;
    for (auto row : grid) { unsigned long k = 0; }
    return p.x;
}
"""
HEADER = """#pragma once
#include <map>
#include "db/slice.h"
#define CHECK(x, ...) do { if (!(x)) abort(); } while (0)
#define LIMIT (9)
NAMESPACE_BEGIN
namespace db { namespace detail {
enum class Level : int { kLow = 1 << 2, kHigh };
template <class T> using Table = std::map<int, T>;
template <class T, int N = (2 > 1)>
class DB_EXPORT Cache final : public Base<T, 2> {
    struct Entry { int refs; };
 public:
    explicit Cache(size_t capacity) : capacity_{capacity}, used_(0) {}
    virtual ~Cache() = default;
    DB_INLINE const T *Get(const Slice &key, std::map<int, T> * = nullptr) const override
        LOCKS_EXCLUDED(mutex_);
    bool operator()(int a) const { return a < used_; }
    operator bool() const;
 private:
    size_t capacity_, used_ GUARDED_BY(mutex_) = 0;
    unsigned dirty : 1;
};
DB_INLINE Cache::Cache() try { used_++; } catch (const Error &e) { e.what(); }
}}
"""


def declared(source):
    return [(s.name, s.role, source.tokens[s.scope_end].line) for s in source.outline.symbols]


def written(source, span):
    return source.written(span) if span else ""


def test_c_declarations_and_scopes():
    source = Source(C, "c")
    assert source.outline_method == "pycparser"
    assert declared(source) == [
        *[("node", "type", 12), ("key", "variable", 12), ("item", "type", 12)],
        *[("", "type", 12), ("RED", "enumerator", 12)],
        *[("twice", "function", 12), ("n", "variable", 5)],
        *[("twice", "function", 12), ("n", "variable", 12)],
        *[("p", "variable", 12), ("cells", "variable", 12), ("i", "variable", 9)],
        ("n", "variable", 10),
    ]
    types = [source.written(span) for span in source.outline.types]
    assert types == ["int"] * 5 + ["item", "ll", "size_t"]


def test_cpp_declarations_and_scopes():
    source = Source(CPP, "cpp")
    assert source.outline_method == "token_rules"
    assert declared(source) == [
        *[("pii", "type", 8), ("P", "type", 8), ("x", "variable", 8), ("f", "function", 8)],
        *[(name, "variable", 8) for name in ("grid", "p", "it", "other")],
        *[("row", "variable", 6), ("k", "variable", 6)],
    ]
    types = {source.written(span) for span in source.outline.types}
    assert {"vector<vector<int>>", "map<string, pii>::iterator", "unsigned long"} < types


def test_pycparser_tells_a_product_from_a_pointer():
    source = Source("typedef int T; void f(int a, int b) { a * b; T * c; }", "c")
    assert [one.name for one in source.outline.variables] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "body", ["rep(i, 3) { x++; }", "x = " + "(" * 2000 + "1" + ")" * 2000 + ";"]
)
def test_c_that_pycparser_cannot_parse_follows_token_rules(body):
    source = Source(f"int main() {{ int x; {body} }}", "c")
    assert source.outline_method == "token_rules"
    assert [one.name for one in source.outline.symbols] == ["main", "x"]


def test_a_headers_class_is_read_with_its_macros_unexpanded():
    source = Source(HEADER, "cpp")
    cache, entry = source.outline.records
    assert (cache.name, cache.namespace, entry.owner) == ("Cache", "db::detail", "Cache")
    assert source.written(cache.bases) == "public Base<T, 2>"
    assert [(one.name, one.access) for one in source.outline.members_of(cache)] == [
        ("Entry", "private"),
        *[(name, "public") for name in ("Cache", "Cache", "Get", "operator", "operator")],
        *[(name, "private") for name in ("capacity_", "used_", "dirty")],
    ]
    assert [(one.name, one.enum.name) for one in source.outline.enumerators] == [
        ("kLow", "Level"),
        ("kHigh", "Level"),
    ]
    assert [(one.name, source.written(one.meaning)) for one in source.outline.aliases] == [
        ("Table", "std::map<int, T>")
    ]


def test_a_method_has_its_parts():
    source = Source(HEADER, "cpp")
    *_, get, _, _, constructor = source.outline.functions
    assert (written(source, get.specifiers), written(source, get.result)) == (
        "DB_INLINE const",
        "T",
    )
    assert source.written(get.suffix).startswith("const override")
    assert [
        (
            written(source, one.type),
            one.index and source.text(one.index),
            written(source, one.default),
        )
        for one in get.parameter_list
    ] == [("Slice", "key", ""), ("std::map<int, T>", None, "nullptr")]
    assert (constructor.owner, constructor.is_in_class) == ("Cache", False)
    assert (written(source, constructor.result), written(source, constructor.body)) == (
        "",
        "{ used_++; }",
    )


def test_macros_and_includes():
    source = Source(HEADER, "cpp")
    assert [(one.path, one.is_angled) for one in source.includes] == [
        ("map", True),
        ("db/slice.h", False),
    ]
    assert [(one.name, one.parameters, len(one.body)) for one in source.macros] == [
        ("CHECK", ("x", "..."), 18),
        ("LIMIT", None, 3),
    ]


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("c", "UV_EXTERN uv_loop_t* f(void) NOTHROW;", "f()"),
        ("c", "GIT_EXTERN(const char *) f(git_repo *r);", "f() r"),
        ("c", "LUA_API lua_Integer (f) (lua_State *L);", "f() L"),
        ("c", "ZEXTERN int ZEXPORT f OF((z_streamp s, int n));", "f() s n"),
        ("c", "local block_state f(s, n) state *s; int n; { int k; }", "f() s n k"),
        ("c", "local unsigned char FAR *p, q[2];", "p q"),
        ("c", "static void (*handler)(int), *(*table[2])(void) = {0};", "handler table"),
        ("c", "void (*signal(int n, void (*cb)(int)))(int);", "signal() n cb"),
        ("c", "struct stat st; struct s *delete(struct s *new) { }", "st delete() new"),
        ("c", "DECLARE(a); union u { FIELDS(x) MORE(y) }; int GCD(int);", "u GCD()"),
        ("c", "n; main(t) { }", "n main()"),
        ("c", "void f() { FOR_EACH(q, all) { T *x = q; } UNUSED(y) int z; }", "f() x z"),
        ("c", "int x __attribute__((unused)) = 1, y;", "x y"),
        ("cpp", "vector<int> v(n), w{1}; Status Open(Slice); int g(ll n);", "v w Open() g() n"),
        ("cpp", "TEST(Suite, Name) { auto [a, b] = f(); }", "TEST() a b"),
        ("cpp", "void f() { ok && g(); a < b; cin >> n; delete p; T &&r = x; }", "f() r"),
        ("cpp", "void f() { if (auto p = g()) {} if (a * b) {} while (a & b) {} }", "f() p"),
        ("cpp", "void f() { if (any(v, [&](int k) { int j; })) {} }", "f() k j"),
        ("cpp", "auto m = map<int, int>(), o = f<A, B>(1);", "m o"),
        ("cpp", "template <class T> auto f(T t) -> map<T, T> requires A<T> {}", "f() t"),
        ("cpp", "template <class T> requires requires (T x) { x; } void f() {}", "f()"),
        ("cpp", "template <class T> enable_if_t<A<T> || B<T>, int> S<T>::f() {}", "f()"),
        ("cpp", "int S::*field; int (S::*method)(int); int S::count = 0;", "field method count"),
        ("cpp", 'extern "C" { int f(); } extern "C" int g();', "f() g()"),
        ("cpp", "[[nodiscard]] S &S::operator=(S &&other) noexcept {}", "operator() other"),
        ("c", "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n} }\nint g();", "f() g()"),
        ("c", "#if 0\nit's {\n#elif A\nint a;\n#else\nint b;\n#endif\n", "a b"),
    ],
)
def test_what_real_code_declares(language, code, expected):
    symbols = Source(code, language).outline.symbols
    found = [one.name + "()" * (one.role == "function") for one in symbols]
    assert " ".join(found) == expected


def test_a_use_means_the_innermost_declaration():
    source = Source(C, "c")
    lines = {
        source.tokens[use].line: source.tokens[meant.index].line
        for use, meant in source.uses.items()
        if meant.name == "n"
    }
    assert lines == {8: 6, 10: 10, 11: 6}


def test_a_method_sees_later_and_inherited_fields_and_other_code_does_not():
    code = "int n; struct B { int k; }; struct D : B { int f() { return n + k; } int n; };"
    source = Source(code + "int D::g() { return n; } int h() { return n + k; }", "cpp")
    uses = [(one.name, one.owner) for one in source.uses.values() if one.role == "variable"]
    assert uses == [("n", "D"), ("k", "B"), ("n", "D"), ("n", "")]


def test_an_editable_macro_is_read_as_code():
    code = "#define SWAP(a, b) do { int t = a; \\\n a = b; b = t; } while (0)\nint f(void);\n"
    assert [one.name for one in Source(code, "c").outline.symbols] == ["f"]
    source = Source(code, "c", editable=[range(code.index("int f"))])
    assert [one.name for one in source.outline.symbols] == ["t", "f"]
    assert [source.text(at) for at in source.uses] == ["t"]
    assert source.written(source.outline.functions[0].head) == "int f(void)"


def test_reading_takes_steps_in_proportion_to_the_functions():
    def steps(functions):
        code = "".join(f"int f{k}(int n) {{ int i = n; return i; }}\n" for k in range(functions))
        source, taken = Source(code, "cpp"), []

        def trace(*_):
            taken.append(None)
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            assert len(source.uses) == 2 * functions
        finally:
            sys.settrace(before)
        return len(taken)

    assert steps(100) < 11 * steps(10)
