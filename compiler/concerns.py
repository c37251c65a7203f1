"""Warnings that suggest a program does not mean what it says, grouped alike for every compiler."""

from enum import StrEnum, auto

# Each compiler takes these, in both languages.
CONCERN_FLAGS = ("-Wall", "-Wempty-body", "-Wfloat-conversion", "-Wshadow", "-Wno-sign-compare")


class Concern(StrEnum):
    NO_EFFECT = auto()
    ALWAYS_THE_SAME = auto()
    READ_BEFORE_SET = auto()
    NEVER_USED = auto()
    POINTER_MISMATCH = auto()
    NARROWING = auto()
    FORMAT_MISMATCH = auto()
    MISLEADING_LAYOUT = auto()
    SHADOWING = auto()
    NO_RETURN = auto()
    IMPLICIT_DECLARATION = auto()
    UNUSUAL_C = auto()


_WARNINGS = {
    Concern.NO_EFFECT: "unused-value unused-comparison switch-unreachable unused-label",
    Concern.ALWAYS_THE_SAME: """tautological-compare bool-compare address self-assign div-by-zero
        tautological-constant-out-of-range-compare pointer-bool-conversion string-compare
        int-in-bool-context division-by-zero infinite-recursion sequence-point unsequenced""",
    Concern.READ_BEFORE_SET: "uninitialized maybe-uninitialized sometimes-uninitialized",
    Concern.NEVER_USED: "unused-variable unused-but-set-variable unused-function",
    Concern.POINTER_MISMATCH: """int-conversion incompatible-pointer-types pointer-integer-compare
        pointer-to-int-cast int-to-pointer-cast pointer-compare pointer-arith array-bounds""",
    Concern.NARROWING: """float-conversion literal-conversion overflow constant-conversion narrowing
        multichar""",
    Concern.FORMAT_MISMATCH: """format format-extra-args format-insufficient-args format-security
        format-invalid-specifier format-zero-length""",
    Concern.MISLEADING_LAYOUT: "misleading-indentation empty-body parentheses dangling-else",
    Concern.SHADOWING: "shadow",
    Concern.NO_RETURN: "return-type",
    Concern.IMPLICIT_DECLARATION: "implicit-int implicit-function-declaration vexing-parse",
    Concern.UNUSUAL_C: "pedantic extra-semi",
}
CONCERN_OF_FLAG = {flag: concern for concern, flags in _WARNINGS.items() for flag in flags.split()}
