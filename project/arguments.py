"""Sorts the words of a build's command into flags to keep and flags to leave out."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path

from ..compiler.flags import (
    FILE_OPTIONS,
    FOLDER_OPTIONS,
    header_path,
    is_compiler_name,
    is_harmless,
    is_warning_flag,
    makes_warnings_errors,
)
from ..schemas import Language
from ..syntax.languages import language_of_file
from .bounds import Bounds, EntryRefusedError, real_path

# What may stand before the compiler: `/usr/bin/ccache`, `env`, `CCACHE_DIR=x`.
_LAUNCHER = re.compile(r"(.*/)?(s?ccache|distcc|icecc|buildcache|env)|\w+=.*")
_TAKES_GCCS_FLAGS = re.compile(r"mpi(cc|cxx|c\+\+)|em(cc|\+\+)|icp?[cx]")
_SHELL_OPERATORS = frozenset(("&&", "||", ";", "|", "&"))
# `-fplugin=x.so`, `-Bdir`, `-specs=x`. They get a note; like any unknown flag, none is passed on.
_LOADS_CODE = re.compile(
    r"""-f(pass-)?plugin.* | -(add-)?plugin.* | -load | -iplugindir.* | -B.* | --?specs(=.*)?
      | -wrapper | --config(=.*)? | -ccc-gcc-name""",
    re.VERBOSE,
)
# `-c`, `-g3`, `-MD`, `-flto`, `-fmodule-mapper=x`: flags that change nothing that is checked.
_ABOUT_OUTPUT = re.compile(
    r"""-[cSEsvH] | -[oMglLxz].* | -W[al],.* | -W(no-)?(fatal-errors | invalid-pch) | -pipe | -pg
      | --coverage | -shared.* | -static.* | -rdynamic | -(no-)?pie | -save-temps.* | --param.*
      | -X(linker | assembler).* | -Q.* | -emit-.* | --serialize-diagnostics.*
      | -f(no-)?(syntax-only | visibility | diagnostics | color | message | stack | lto | fat-lto
          | omit | function-sec | data-sec | profile | test-cov | sanitize | pch | inline | unroll
          | (file | debug | macro)-prefix | tree | plt | semantic | (asynchronous-)?unwind | use-ld
          | cf-prot | max-errors | error-limit | strict-(overflow | enums) | delete-null | ident
          | dump | deps | module | prebuilt-module).* | -mllvm.*""",
    re.VERBOSE,
)
# These turn errors into warnings, so they matter even in a command without -Werror.
_ALLOWS_MORE = re.compile(
    r"""-Wno-(error=)?((c\+\+11-)?narrowing | register | implicit(-int | -function-declaration)?
      | int-conversion | incompatible-(function-)?pointer-types | return-mismatch)""",
    re.VERBOSE,
)
_VALUE_FOLLOWS = frozenset(
    (
        *(*FOLDER_OPTIONS, *FILE_OPTIONS, "-D", "-U", "-x", "-o", "-MF", "-MT", "-MQ", "-MJ", "-L"),
        *("-l", "-z", "-arch", "-target", "-isysroot", "--sysroot", "--param", "-include-pch"),
        *("-Xlinker", "-Xassembler", "-mllvm", "--serialize-diagnostics", "-iprefix", "-F"),
        *("-iwithprefix", "-iwithprefixbefore", "-framework", "-dumpbase", "-dumpdir"),
    )
)
_JOINED = (*FOLDER_OPTIONS, *FILE_OPTIONS, "-D", "-U", "-x", "-o", "-include-pch")
_SYNONYMS = {
    "-W": "-Wextra",
    "--std": "-std",
    "--pedantic": "-pedantic",
    "--pedantic-errors": "-pedantic-errors",
}
_LONG_FORMS = {
    "--include": "-include",
    "--imacros": "-imacros",
    "--include-directory": "-I",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    "--language": "-x",
    "--output": "-o",
}
_LANGUAGES: dict[str, Language] = {"c": "c", "c++": "cpp"}
_MOST_RESPONSE_FILES, _MOST_RESPONSE_BYTES = 32, 1 << 20


def split_words(text: str, what: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise EntryRefusedError(
            f"{what} cannot be split into words: {error}", "malformed"
        ) from None


class Command:
    """One entry's command, which ran in `directory`. Nothing in it is ever run.

    `notes` say what was left out. `gaps` are those of them that may hide macros or declarations.
    `precompiled` gives the header behind each precompiled one, by that one's path less its suffix.
    """

    def __init__(
        self,
        words: Sequence[str],
        directory: Path,
        file: Path,
        bounds: Bounds,
        precompiled: Mapping[Path, Path],
    ) -> None:
        self._directory, self._bounds, self._precompiled = directory, bounds, precompiled
        self._response_files = 0
        self.notes: list[str] = []
        self.gaps: list[str] = []
        compiler, *arguments = list(dropwhile(_LAUNCHER.fullmatch, words)) or [""]
        if compiler.startswith("-"):  # ccache was called by a compiler's name.
            compiler, arguments = "cc", [compiler, *arguments]
        self._options = options = list(_joined(self._unwrapped(arguments)))
        self.language = _language(file, compiler, options)
        self._check_compiler(compiler)
        self.program, self.compiler = compiler, os.path.basename(compiler)
        self.output = next((one[2:] for one in reversed(options) if one.startswith("-o")), None)
        flags = [flag for option in options if (flag := self._kept(option))]
        self.flags = flags if _is_strict(flags) else list(filter(_matters_if_lenient, flags))

    def _check_compiler(self, compiler: str) -> None:
        folder, name = os.path.split(compiler)
        if not (is_compiler_name(name) or _TAKES_GCCS_FLAGS.fullmatch(name)):
            raise EntryRefusedError(f"it runs {name!r}, which is not gcc, clang or the like")
        if "-cc1" in self._options:  # bear records it beside the command that started it.
            raise EntryRefusedError("it is a step inside clang, not a command of the build")
        if folder not in ("", "/bin", "/usr/bin", *os.get_exec_path()):
            self.notes.append(f"its own {name} was not run: --cc and --cxx choose the compiler")

    def _note_gap(self, note: str) -> None:
        self.notes.append(note)
        self.gaps.append(note)

    def _unwrapped(self, words: Sequence[str]) -> Iterator[str]:
        """The words, with response files read and the preprocessor's options passed straight."""
        for word in map(self._bounds.with_present_root, words):
            if word in _SHELL_OPERATORS:
                raise EntryRefusedError(f"it runs another command after {word!r}")
            if word.startswith("@"):
                yield from self._unwrapped(self._response(self._directory / word[1:]))
            elif word.startswith("-Wp,"):
                yield from self._unwrapped(word.split(",")[1:])
            elif word not in ("-Xclang", "-Xpreprocessor"):
                option, has_value, value = word.partition("=")
                if option in _LONG_FORMS:
                    yield from (_LONG_FORMS[option], value)[: 1 + bool(has_value)]
                else:
                    yield _SYNONYMS.get(option, option) + has_value + value

    def _response(self, path: Path) -> list[str]:
        self._response_files += 1
        if self._response_files > _MOST_RESPONSE_FILES:
            raise EntryRefusedError(f"it names over {_MOST_RESPONSE_FILES} response files")
        try:
            content = self._bounds.read(path, "response file", _MOST_RESPONSE_BYTES)
        except EntryRefusedError as refusal:
            if path.suffix != ".modmap":  # CMake's list of modules, which only a build writes.
                self._note_gap(str(refusal))
            return []
        text = content.decode("utf-8-sig", "replace").replace("\0", "")
        return split_words(text, "its response file")

    def _kept(self, option: str) -> str | None:
        if _LOADS_CODE.fullmatch(option):
            name = "-B" if option.startswith("-B") else option.partition("=")[0]
            self.notes.append(f"the flag {name} was left out, because it can load or run code")
            return None
        if _ABOUT_OUTPUT.fullmatch(option):
            return None
        if option == "-ansi":
            return "-std=c90" if self.language == "c" else "-std=c++98"
        if option.startswith("-include-pch"):
            path = self._directory / option.removeprefix("-include-pch")
            header = self._precompiled.get(real_path(path).with_suffix(""))
            return self._kept(f"-include{header}") if header else None
        for name in (*FOLDER_OPTIONS, *FILE_OPTIONS):
            if option.startswith(name) and (value := option.removeprefix(name)) not in ("", "-"):
                find = self._folder if name in FOLDER_OPTIONS else self._forced_header
                flag = f"{name}{find(value)}"
                return flag if header_path(flag) else None
        if is_harmless(option):
            return self._bounds.with_relative_paths(option)
        self._note_gap(f"the flag {re.split('[=/]', option)[0][:60]} was left out")
        return None

    def _folder(self, value: str) -> str:
        folder = self._directory / value
        shown = self._bounds.path_in_project(folder)
        if not os.path.isdir(folder):
            self.notes.append(f"the header folder {shown} is missing")
        elif (stored := self._bounds.header_folder(folder)) is not None:
            return stored
        else:
            self._note_gap(
                f"the header folder {shown} is outside the project, and was left out; "
                "if you trust it, allow it with --include"
            )
        return ""

    def _forced_header(self, value: str) -> str:
        path = self._directory / value
        if not os.path.lexists(path):
            # Meson names a header that is on no search path: only its precompiled form is.
            folders = ("", *(one[2:] for one in self._options if one.startswith("-I")))
            places = (real_path(self._directory / folder / value) for folder in folders)
            if header := next(filter(None, map(self._precompiled.get, places)), None):
                path = header
            elif header_path(f"-include{value}"):
                return value  # The compiler looks for it as for any header.
        if self._bounds.header_folder(path.parent) == "":
            return path.name
        try:
            return self._bounds.require_file(path, "forced header")
        except EntryRefusedError as refusal:
            self._note_gap(str(refusal))
            return ""


def _is_strict(flags: Sequence[str]) -> bool:
    """Whether some warning is an error. A later `-Wno-error` undoes `-Werror`."""
    blanket = [flag for flag in flags if flag in ("-Werror", "-Wno-error")]
    named = any(makes_warnings_errors(flag) for flag in flags if flag != "-Werror")
    return named or blanket[-1:] == ["-Werror"]


def _matters_if_lenient(flag: str) -> bool:
    return not is_warning_flag(flag) or bool(_ALLOWS_MORE.fullmatch(flag))


def _joined(words: Iterator[str]) -> Iterator[str]:
    """Each option as one word. Files are left out."""
    for word in words:
        if word in _VALUE_FOLLOWS:
            value = next(words, "")
            yield word + value if word in _JOINED else word
        elif word.startswith("-") and word not in ("-", "--"):
            yield word


def _language(file: Path, compiler: str, options: Sequence[str]) -> Language:
    named = next((one[2:] for one in reversed(options) if one.startswith("-x")), "none")
    language = language_of_file(file.name) if named == "none" else _LANGUAGES.get(named)
    if language is None:
        raise EntryRefusedError("it is not a C or C++ source file", "other_language")
    is_cpp_by_name = file.suffix == ".C" or "++" in os.path.basename(compiler)
    return "cpp" if named == "none" and is_cpp_by_name else language
