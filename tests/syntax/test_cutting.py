"""What the smallest cut of a function holds. The programs are model-written."""

import pytest
from repairforge.compiler import Compiler, Unit
from repairforge.compiler.prelude import find_prelude
from repairforge.pipeline.sources.projects.checking import CutChecker, preprocess_for_cutting
from repairforge.project.bounds import EntryRefusedError

QUEUE = """\
#include <iterator>
#include <vector>
template <class T> class Queue {
 public:
  using value_type = T;
  Queue() = default;
  virtual void flush() {}
  bool operator!() const { return items_.empty(); }
  T *begin() { return items_.data(); }
  T *end() { return begin() + items_.size(); }
  int size() const { return count(); }
  int size(int extra) const;
  void push_back(const T &item) { items_.push_back(item); }
  void shrink();
  static_assert(sizeof(T) < 512, "too large");
 protected:
  struct Statistics { int size() const; static const int most = 3; };
 public:
  static constexpr int limit = 64, floor = 1;
  int spare() const { return limit - size(); }
 private:
  int count() const { return items_.size(); }
  std::vector<T> items_;
};
int sum(Queue<int> &queue) {
  int total = 0;
  for (int item : queue) total += item;
  return total;
}
void fill(Queue<int> &queue) { *std::back_inserter(queue) = 1; }
"""


@pytest.fixture(scope="module")
def compiler():
    with Compiler() as opened:
        yield opened


def smallest_cut(compiler, code, name, language="cpp"):
    unit = Unit(code, language, ())
    cutter, _ = preprocess_for_cutting(unit, compiler)
    group = [one for one in cutter.functions if one.name == name]
    return CutChecker(unit, cutter, compiler, 1 << 20).smallest_cut(group)[0]


def test_a_class_keeps_only_the_members_that_the_function_names(compiler):
    cut = smallest_cut(compiler, QUEUE, "spare")
    for kept in (
        "int size() const;",
        "size(int extra)",
        "Queue()",
        "flush",
        "operator!",
        "items_;",
    ):
        assert kept in cut.code
    for gone in ("shrink", "push_back", "count", "begin", "value_type", "Statistics", "protected"):
        assert gone not in cut.code
    assert cut.code.count("int size() const;") == 1
    [(start, end)] = cut.editable
    assert cut.code[start:end] == "  int spare() const { return limit - size(); }\n"


def test_a_loop_over_a_class_needs_no_larger_cut(compiler):
    assert "shrink" not in smallest_cut(compiler, QUEUE, "sum").code


def test_a_method_that_only_a_library_calls_is_brought_back(compiler):
    assert "void push_back(" in smallest_cut(compiler, QUEUE, "fill").code


def test_a_late_include_joins_the_prelude_with_the_macros_above_it(compiler):
    code = (
        "#include <stdio.h>\nint width(void);\n#define NDEBUG\n#include <assert.h>\n"
        "#define EXTRA 2\nint width(void) { assert(EXTRA); return EXTRA; }\n"
    )
    cut = smallest_cut(compiler, code, "width", "c")
    assert cut.code[: find_prelude(cut.code).length] == (
        "#include <stdio.h>\n#define NDEBUG\n#include <assert.h>\n"
    )
    assert cut.code.index("int width(void);") < cut.code.index("#define EXTRA")
    assert [cut.code[start:end] for start, end in cut.editable] == [code.splitlines(True)[-1]]


@pytest.mark.parametrize(
    "above",
    [
        "struct tm; int size(tm *);\n#include <time.h>\n",  # The header names it.
        "int size(int TIME_UTC);\n#include <time.h>\n",  # The header's macro would change it.
        "int size(int wide);\n#define wide\n#include <time.h>\n",
        "int size(int);\nnamespace c {\n#include <iso646.h>\n}\n",
        "int size(int);\n#pragma pack(1)\n#include <time.h>\n",
    ],
)
def test_a_late_include_stays_below_what_it_is_tied_to(compiler, above):
    cut = smallest_cut(compiler, f"{above}int use() {{ return size(0); }}\n", "use")
    assert cut.code.index("int size(") < cut.code.index("#include")


def test_an_error_in_the_includes_of_a_guarded_header_is_found_once(compiler):
    functions = "".join(f"int f{n}() {{ return {n}; }}\n" for n in range(3))
    unit = Unit(f"#ifndef H\n#define size_t 1\n#include <stdio.h>\n{functions}#endif\n", "c", ())
    cutter, _ = preprocess_for_cutting(unit, compiler)
    checker, compiles = CutChecker(unit, cutter, compiler, 1 << 20), []
    for function in cutter.functions:
        with pytest.raises(EntryRefusedError):
            checker.smallest_cut([function])
        compiles.append(compiler.plain_compiles)
    assert len(set(compiles)) == 1
