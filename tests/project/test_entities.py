"""Finding a name's declaration and its uses across files."""

from repairforge.project.codebase import Codebase, Step
from repairforge.project.entities import Entities
from repairforge.project.symbols import Symbols

HEADER = """\
struct Key { int size; };
struct Base { virtual int Count() const; };
class Table : public Base {
 public:
  int Count() const override;
  Key* key();
  int size;
};
int find_key(int size);  // See find_key_twice, which calls find_key.
"""
SOURCE = """\
#include "table.h"
int Table::Count() const { return size; }
int a(Table* table) { return table->size; }
int b(Table& table) { return table.key()->size; }
int c(std::unique_ptr<Key> key, int size) { return key->size + size; }
int d(std::string text, Base* base) { return text.size() + base->Count() + find_key(1); }
"""


def entity(name, owner, source=SOURCE):
    files = {"table.h": HEADER, "table.cc": source}
    step = Step("table.cc", "cpp", (), ("table.h",))
    codebase = Codebase(
        name="table", files=files, steps=[step], links=[], compilers={}, own=list(files)
    )
    symbols = Symbols(codebase)
    declared = next(one for one in symbols.declarations(name) if one.symbol.owner == owner)
    return Entities(symbols).of(declared)


def lines_of(found):
    return [use.source.tokens[use.index].line for use in found.uses]


def test_fields_of_one_name_are_told_apart_by_their_classes():
    assert lines_of(entity("size", "Table")) == [2, 3]
    assert lines_of(entity("size", "Key")) == [4, 5]


def test_a_use_of_unknown_type_leaves_a_shared_name_unresolved():
    assert entity("size", "Key", SOURCE + "int e() { auto key = f(); return key.size; }\n") is None


def test_a_method_takes_in_its_overrides_and_their_definitions():
    found = entity("Count", "Base")
    assert sorted(one.symbol.owner for one in found.declarations) == ["Base", "Table", "Table"]
    assert lines_of(found) == [6]


def test_a_comment_mentions_only_the_whole_name():
    assert entity("find_key", "").mentions == [("table.h", HEADER.rindex("find_key"))]
