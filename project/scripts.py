"""Reads what a project's build scripts say about its flags. They are never run."""

import re
import shlex
from collections.abc import Collection
from contextlib import suppress

from ..schemas import Language

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
_SCRIPT_NAME = re.compile(
    r"""(GNU)?[Mm]akefile.* | CMakeLists\.txt | meson\.build | configure(\.ac | \.in)? | BUILD.*
      | SCons\w+ | [Jj]ustfile | compile_flags\.txt | \.clangd | platformio\.ini | setup\.py
      | build\.\w+ | tasks\.json | c_cpp_properties\.json | (premake\d | xmake)\.lua
      | .*\.(mk | mak | cmake | sh | bzl | gn | gni | gyp | gypi | pr[oi] | vcxproj | ninja)""",
    re.VERBOSE,
)
_DEFINE_FLAG = re.compile(r"(?<!\w)-D *(\w+)")
# The rest of a list such as `target_compile_definitions(app PRIVATE A B=1)` or `defines = ["A"]`.
_DEFINITIONS = re.compile(r"(?i)(?:definitions|defines|_define|_unquoted)\W([^)\]]{0,2000})")
_FORCED_HEADER = re.compile(r"[ \t\"'=](-include|-imacros)\b|precompile|_pch\b|/FI|UNITY_BUILD")
# `-std=c11`, `cpp_std=c++20`, `CMAKE_C_STANDARD 11` and `cxx_std_20`.
_STANDARD = {
    "c": re.compile(r"(?:\bC_STANDARD\W+|\bc_std_|std=(?:gnu|c))([0-9][0-9x])\b"),
    "cpp": re.compile(r"(?:CXX_STANDARD\W+|cxx_std_|std=(?:gnu|c)\+\+)([0-9][0-9a-z])\b"),
}
# `CFLAGS += -O2`, and the `$(DEFS)` or `${DEFS}` in one.
_ASSIGNMENT = re.compile(r"(?:override +|export +)?([\w.]+) *([:?+]?):?= *(.*)")
_REFERENCE = re.compile(r"\$[({]([^(){}]*)[)}]")
# A condition, another file, a program's output, or a variable that is added to for one target.
_COMPUTES_FLAGS = re.compile(
    r"^ *(ifn?(eq|def)|-?s?include)\b|\$[({](shell|MAKE|eval|call)|`|^[^=\t\n]*:[^=\n]+=", re.M
)
_TELLING_FLAG = re.compile(r"(?<![\w-])-(?:[DUO]\S*|std=\S+|ansi|f\S{2,}|m\S+|include|imacros)")
_MOST_NESTED_VARIABLES, _LONGEST_FLAGS = 8, 1 << 16


def is_build_script(name: str) -> bool:
    return bool(_SCRIPT_NAME.fullmatch(name))


def macros_in(script: str) -> set[str]:
    """Every name that the script may define for the compiler, and some that it does not."""
    script = re.sub(r"(?m)^[ \t]*#.*", "", script)
    listed = (word for text in _DEFINITIONS.findall(script) for word in re.findall(r"\w+", text))
    return {*_DEFINE_FLAG.findall(script), *listed}


def forces_headers(script: str) -> bool:
    """Whether it may put a header, or other sources, before a file's own text."""
    return bool(_FORCED_HEADER.search(script))


def dialects_in(script: str, language: Language) -> list[str]:
    """Such as `-std=gnu++20`, for `set(CMAKE_CXX_STANDARD 20)`."""
    family = "gnu" if language == "c" else "gnu++"
    return [f"-std={family}{year}" for year in _STANDARD[language].findall(script)]


def gives_only(makefile: str, flags: Collection[str]) -> bool:
    """Whether the Makefile can give no flag that changes a program's meaning, other than these."""
    text = re.sub(r"#.*", "", makefile)
    return not _COMPUTES_FLAGS.search(text) and set(_TELLING_FLAG.findall(text)) <= set(flags)


def makefile_flags(makefile: str, language: Language) -> list[str]:
    """The words of CPPFLAGS, and of CFLAGS or CXXFLAGS, as set outside any conditional."""
    variables, depth = {"CURDIR": "."}, 0
    for line in makefile.replace("\r\n", "\n").replace("\\\n", " ").split("\n"):
        depth += bool(re.match(r" *(ifn?(eq|def)|define)\b", line))
        depth -= bool(re.match(r" *(endif|endef)\b", line))
        if depth == 0 and (found := _ASSIGNMENT.match(line.partition("#")[0])):
            name, operator, value = found.groups()
            if operator == "+":
                variables[name] = f"{variables.get(name, '')} {value}"
            elif operator != "?" or name not in variables:
                variables[name] = value
    text = "$(CPPFLAGS) $(CFLAGS)" if language == "c" else "$(CPPFLAGS) $(CXXFLAGS)"
    for _ in range(_MOST_NESTED_VARIABLES):
        text = _REFERENCE.sub(lambda name: variables.get(name[1], ""), text[:_LONGEST_FLAGS])
        if len(text) > _LONGEST_FLAGS:
            return []
    with suppress(ValueError):
        return shlex.split(text)
    return []
