"""Mistakes in the code of a project."""

import re
from collections import Counter
from itertools import islice
from random import Random

import pytest
from repairforge.perturb import Change, draw_variants, load_mix, names
from repairforge.perturb.fairness import is_fair
from repairforge.perturb.registry import find_module
from repairforge.perturb.sites import Sites
from repairforge.pipeline.build.labels import check_program, corrupt_program, label_variants
from repairforge.schemas import Program
from repairforge.syntax import Source

C = """#include <stdlib.h>
enum { POOL_MAX_LEN = 64 };
struct pool_buf { char *data; size_t len; };
static void pool__free(struct pool_buf *buf);
int pool_check(struct pool_buf *buf, int flags);
int pool_clear(struct pool_buf *buf, int flags) {
    int err = pool_check(buf, flags);
    if (err || buf->len > POOL_MAX_LEN) {
        return err;
    }
    pool__free(buf);
    return 0;
}
"""
HEADERS = {
    "inline function": "inline int last_idx(int len) {\n    return len - 1;\n}\n",
    "member in a class": "class Buf {\n    int len_ = 0;\n  public:\n"
    "    int grow(int count) {\n        len_ += count;\n        return len_;\n    }\n};\n",
    "template": "template <class T>\nT larger(const T &val, const T &other) {\n"
    "    const T &result = val < other ? other : val;\n    return result;\n}\n",
    "macro": "struct buf { int len; };\nint buf_check(buf *b);\n"
    "#define GROW(b) do { \\\n    int count = buf_check(b); \\\n    (b)->len += count; \\\n"
    "} while (0)\n",
}
USE = "void use(buf *one) { GROW(one); }\n"


def variants(code, language, mix, count=600):
    source = Source(code, language, in_project=True)
    return list(islice(draw_variants(source, load_mix(mix), Random(0)), count))


@pytest.mark.parametrize("language", ["c", "cpp"])
@pytest.mark.parametrize("mix", ["project", "llm", "contest", "broad"])
def test_no_mix_puts_a_contests_text_in_a_project(mix, language):
    text = "".join(one.code for one in variants(C, language, mix, 1000))
    for odd in ("Solution::", "Main::", "solver.", "Explanation", "void int", "```", "read input"):
        assert odd not in text


@pytest.mark.parametrize("mix", ["llm", "contest"])
def test_a_fair_mix_skips_beginners_mistakes_in_a_project(mix):
    made = {(m.module, m.action) for one in variants(C, "cpp", mix) for m in one.mistakes}
    assert len(made) > 15
    assert not [move for move in made if move[1] in find_module(move[0]).unlikely_in_projects]


def test_invented_functions_have_about_their_real_share_in_c():
    made = Counter(m.module for one in variants(C, "c", "project") for m in one.mistakes)
    assert 0.04 < made["invented_helper"] / made.total() < 0.15


@pytest.mark.parametrize("kind", HEADERS)
def test_the_code_of_a_header_gives_rows(compiler, kind):
    own = HEADERS[kind]
    start = own.find("#define") if kind == "macro" else 0
    code = own + USE * (kind == "macro")
    program = Program(
        id="h", code=code, language="cpp", flags=("-std=c++17",), editable=((start, len(own)),)
    )
    corrupted = corrupt_program(check_program(program, compiler), load_mix("project"), 25, 0)
    rows = label_variants(corrupted, compiler).examples
    assert len({edit.module for row in rows for edit in row.edits}) >= 4
    lines = range(own.count("\n", 0, start) + 1, own.count("\n") + 1)
    assert all(row.target_line in lines for row in rows)


def test_a_new_argument_is_spaced_where_the_code_shows_no_other_way(outcomes):
    code = "int f(int fd) { return uv__open(fd, 1, 2); }"
    made = outcomes("wrong_arguments", "insert", code, in_project=True)
    assert made == {code.replace("2);", f"2, {extra});") for extra in ("0", "NULL")}


def test_a_short_call_gets_only_an_argument_that_it_might_take(outcomes):
    code = "void f(int a, int flags, int opt_text) { swap_64(a); std::copy_n(a, 1); put_at(a, 1); }"
    made = outcomes("wrong_arguments", "insert", code, "cpp", in_project=True)
    assert made == {code.replace("put_at(a, 1", "put_at(a, 1, flags")}


@pytest.mark.parametrize(
    ("module", "code", "made", "never"),
    [
        ("invented_field", "int f(Text t) { return t.insert(1); }", "t.add(", "append"),
        ("invented_field", "int f(Node n) { return n.path(filename_); }", "n.filename(", "get"),
        ("invented_field", "int getId(Node n) { return n.name(); }", "n.getName(", "get_name"),
        ("invented_field", "int f(Node n) { return n.len_; }", "n.len;", "m_len"),
        ("invented_helper", "int f() { return text_to_str(); }", "text_to_string", "_internal"),
        ("invented_type", "void f(size_type n, text_buf b) {}", "text_buffer", "length_type"),
        (
            "stale_name",
            "int f(int pos) {\n  g(pos);\n\n  return pos;\n}",
            "return posit",
            "g(posit",
        ),
        ("stale_name", "int f() { return m_buf; }", "m_buffer", "mBuf"),
        ("stale_name", "int f(int size) {\n\n  return size + max_len;\n}", "return len", "sizes"),
        ("pointer_mixup", "auto f(S *s) -> int { return s->n; }", "s.n", ") . int"),
        ("invented_helper", "int f() { return parse_msg(); }", "parse_message", "decode"),
        ("invented_helper", "int f() { return add_opt(); }", "add_option", "opt_add"),
        ("pointer_mixup", "S *P::operator->() { return s->n; }", "s.n", "operator."),
        ("pointer_mixup", "auto f = [](S *s) -> int { return s->n; };", "s.n", ") . int"),
    ],
)
def test_a_mistake_is_one_that_the_projects_authors_could_make(outcomes, module, code, made, never):
    texts = outcomes(module, "replace", code, "cpp", in_project=True)
    assert any(made in text for text in texts)
    assert not any(never in text for text in texts)


def test_a_members_initializer_is_no_call(outcomes):
    code = "S::S(int n) : size_(n, 1, 2) { grow_by(n, 1, 2); }"
    made = outcomes("wrong_arguments", "insert", code, "cpp", in_project=True)
    assert made
    assert all("size_(n, 1, 2) {" in text for text in made)


def test_declarations_on_two_lines_are_never_swapped(outcomes):
    code = "int f(int n) {\n    int k = n * 7;\n    int j = k;\n    return j;\n}\n"
    assert not outcomes("use_before_definition", "replace", code)


@pytest.mark.parametrize(
    ("code", "old", "new", "fair"),
    [
        ("void f() { git_buf_dispose(b); }", "git_buf_dispose", "git_buf_dipose", True),
        ("void f() { tree_dispose(b); }", "tree_dispose", "tree_free", False),
        ("void f() { tree_dispose(a); tree_dispose(b); }", "tree_dispose", "tree_free", True),
        ("void f() { json_to_array(b); }", "json_to_array", "to_array", False),
        ("void f() { new_file_number(b); }", "new_file_number", "create_file_number", False),
        ("void f() { write_file(path, true); }", ", true", "", False),
        ("void f() { assert(0); }", "0", "", False),
        ("void f() { long n; use(n); }", "long n; ", "", False),
        ("void f() { open(path, O_RDONLY); }", ", O_RDONLY", "", False),
        ("void f() { open(a, O_RDONLY); open(b, O_RDONLY); }", ", O_RDONLY", "", True),
        ("void f() { walk(tree, 0); }", ", 0", "", False),
        ("void g(int a, int flags); void f(int flags) { g(1, flags); }", ", flags", "", True),
        ("void f() { sock_addr a; use(a); }", "sock_addr a; ", "", False),
        ("void f(sock_addr b) { sock_addr a; use(a); }", "sock_addr a; ", "", True),
    ],
)
def test_a_name_from_a_header_may_be_lost_only_if_the_program_tells_it(code, old, new, fair):
    start = code.index(old)
    layout = Sites(Source(code, "c", in_project=True))
    assert is_fair(layout, Change(start, start + len(old), new)) == fair


@pytest.mark.parametrize(
    ("code", "gone"),
    [
        ("int f(int k) { const int n = k; return n; }", "(?<=const )int "),
        ("template <class T> T f(T k) { return k; }", "class "),
        ("struct S { int size() const { return 1; } };", r"\) "),
    ],
)
def test_what_only_a_beginner_would_leave_out_stays_in_a_project(code, gone):
    change = Change(*re.search(gone, code).span(), "")
    assert is_fair(Sites(Source(code, "cpp")), change)
    assert not is_fair(Sites(Source(code, "cpp", in_project=True)), change)


@pytest.mark.parametrize(
    ("options", "name", "other"),
    [
        (names.for_function, "list_free", "list_destroy"),
        (names.for_function, "uv__close", "uv_close"),
        (names.for_function, "git_tree_free", "git_free_tree"),
        (names.for_function, "strdup", "xstrdup"),
        (names.for_method, "name", "getName"),
        (names.for_function, "GetName", "Name"),
        (names.for_variable, "mutex_", "mutex"),
        (names.for_variable, "file_size", "fileSize"),
        (names.for_constant, "kTypeValue", "TYPE_VALUE"),
        (names.for_constant, "MAX_LEN", "MAX_LENGTH"),
        (names.for_type, "loop_t", "loop"),
    ],
)
def test_other_names_keep_to_what_a_project_might_have(options, name, other):
    assert other in options(name)
    assert all(one.isidentifier() for one in options(name))
