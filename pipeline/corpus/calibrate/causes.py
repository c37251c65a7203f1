"""Sorts the first error of a build by its cause, alike for gcc and clang.

Logs have too few errors to tell the share of each message. So a class has two levels: a family,
such as `member`, and within it the warning's flag or the diagnostic's `Kind`.
"""

import re

from ....compiler.diagnostics import Kind, parse
from ....compiler.gcc.output import without_colours
from ....schemas import Diagnostic, Language

LINK = "link/link"
_KINDS = {
    "name": "UNDECLARED UNDECLARED_SCOPE UNDECLARED_FUNCTION NO_DEPENDENT_ARGUMENT AMBIGUOUS_NAME",
    "member": "NO_MEMBER NOT_IN_NAMESPACE NOT_A_STRUCT",
    "type name": "UNKNOWN_TYPE INCOMPLETE_TYPE MISSING_TYPE NEEDS_TYPENAME",
    "header": "HEADER_NOT_FOUND",
    "call": "NO_MATCHING_CALL TOO_FEW_ARGUMENTS TOO_MANY_ARGUMENTS AMBIGUOUS_CALL NOT_CALLABLE",
    "conversion": "BAD_CONVERSION INVALID_OPERANDS NO_MATCHING_OPERATOR BAD_RETURN VOID_VALUE",
    "access": "INACCESSIBLE INACCESSIBLE_BASE DISCARDS_CONST READ_ONLY DELETED_FUNCTION",
    "declaration": """NO_MATCHING_DECLARATION CONFLICTING_TYPES CONFLICTING_DECLARATION
        STATIC_AFTER_USE NOT_OVERRIDING ABSTRACT_CLASS""",
    "duplicate": "REDECLARED REDECLARED_AS_OTHER_KIND DUPLICATE_MEMBER BAD_LABEL",
    "syntax": "EXPECTED MISSING ELSE_WITHOUT_IF MISPLACED_STATEMENT STRAY_CHARACTER UNCLOSED_QUOTE",
}
_FAMILY_OF_KIND = {Kind[name]: family for family, names in _KINDS.items() for name in names.split()}
# A flag is of the family of the first of these that it starts with.
_FLAGS = {
    "name": "implicit-function-declaration implicit-int",
    "unused": "unused unneeded",
    "pointer": """incompatible-pointer incompatible-function-pointer int-conversion pointer-
        int-to-pointer void-pointer discarded- cast- conversion-null null-conversion""",
    "range": """sign- narrowing c++11-narrowing conversion shorten- implicit-const-int overflow
        type-limits tautological float-conversion""",
    "flow": """uninitialized maybe-uninitialized sometimes-uninitialized return-type
        implicit-fallthrough switch""",
}
_GCCS_FLAG = {
    "c++11-narrowing": "narrowing",
    "incompatible-pointer-types-discards-qualifiers": "discarded-qualifiers",
    "inconsistent-missing-override": "suggest-override",
    "logical-op-parentheses": "parentheses",
    "reorder-ctor": "reorder",
    "sometimes-uninitialized": "maybe-uninitialized",
}
_MACRO_CALL = re.compile(r"macro .*arguments|arguments .*macro")
# A log that was saved as ASCII has these in place of gcc's curly quotes.
_LOST_QUOTES = re.compile(r"(?<![\w?])\?(\S[^?]*)\?")


def cause_of(message: str, language: Language) -> str:
    """`family/class`, such as `unused/unused-label` or `member/no_member`."""
    message = " ".join(without_colours(message).split())
    quoted = _LOST_QUOTES.sub("\u2018\\1\u2019", message)
    error = parse(Diagnostic(None, None, quoted), language)
    if error.flag:
        flag = _GCCS_FLAG.get(error.flag, error.flag)
        families = (name for name, own in _FLAGS.items() if flag.startswith(tuple(own.split())))
        return f"{next(families, 'warning')}/{flag}"
    if _MACRO_CALL.search(message):
        return "call/macro"
    return f"{_FAMILY_OF_KIND.get(error.kind, 'other')}/{error.kind}"


def family_of(cause: str) -> str:
    return cause.partition("/")[0]
