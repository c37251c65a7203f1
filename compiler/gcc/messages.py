"""What gcc's messages mean.

gcc 12's English, with curly quotes, is the standard wording. Error classes and the model's
vocabulary are made of it, and every other compiler's messages are put into it first.
"""

import re

from ..kinds import Kind

OPENING_QUOTE, CLOSING_QUOTE = "‘", "’"

_ASCII_QUOTED = re.compile(r"(?<![^ (])'(.+?)'(?![^ ,;:?)}.])")
_APOSTROPHE = re.compile(r"(?<=\wn)'(?=t\b)")
_QUOTED = re.compile(r"‘(.*?)’")
_AUTHORS_TEXT = re.compile(r"#(error|warning)\b|static assertion failed")
# gcc 12's preprocessor has its own quotes, which later versions gave up.
_PLAINLY_QUOTED = re.compile(
    r"‘(?:[:?]’ without|##?’ (?:cannot appear|is not followed)|\$’ in ident)"
    r"|expected ‘\)’ (?:after \"|before end of line)|expected ‘,’ or ‘\)’, found"
    r"|missing (?:‘[()]’ (?:in expression|after|before|to complete)|expression between)"
    r"|operator ‘.*’ has no \w+ operand|invalid character ‘.’ in raw|.*escape sequence[:,] "
)
_LATER_WORDING = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^(too (?:few|many) arguments to .*); expected .*", r"\1"),
        (r"\[-W(implicit-function-declaration)\]$", r"[-Werror=\1]"),
        (r"^(invalid (?:suffix|digit)|macro|token|duplicate macro parameter) ‘(.*?)’", r'\1 "\2"'),
        (
            r"^(missing binary operator before token|.* invoking macro|expected .*, found) ‘(.*)’$",
            r'\1 "\2"',
        ),
        (r"^pasting ‘(.*)’ and ‘(.*)’", r'pasting "\1" and "\2"'),
        (r"^missing terminating ‘(.)’", r"missing terminating \1"),
        (r"^‘(#\w+)’ expects .*FILENAME.*", r'\1 expects "FILENAME" or <FILENAME>'),
        (r"^‘(\w+)’ (cannot be used as a macro name)", r'"\1" \2'),
        (r"‘(#(?:if|ifn?def|elif|else|endif|define|undef|include|line))’", r"\1"),
    )
]

_PARTICULARS = re.compile(
    r" before .*|; did you mean .*|(;| \() ?have .*| \((first use|operand types) .*| \[-[Wf].*\]$"
)
_ALIAS = re.compile(r" \{aka ‘.*?’\}")
_ANY_QUOTATION = re.compile(r"‘.*?’|\".*?\"")
_NUMBER = re.compile(r"\d+")
_SUGGESTION = re.compile(r"(?:did you mean|maybe you meant) (?:to use )?(?:‘(.+?)’|#(\w+))")

_NAME = r"‘(?P<name>\w+)’"
_DECLARED = r"‘(?P<declared>.*?)’"
_OPERANDS = r"‘(?P<left>.*?)’ and ‘(?P<right>.*?)’"
# The first pattern that matches at the start of a message gives its kind and arguments.
_PATTERNS = {
    Kind.EXPECTED: r"expected (?P<expected>.*?)(?: before (?P<before>.*?)(?: token)?)?$",
    Kind.UNDECLARED: rf"{_NAME} (?:undeclared|was not declared)",
    Kind.UNDECLARED_SCOPE: r"‘(?:.*::)?(?P<name>\w+)’ has not been declared",
    Kind.UNDECLARED_FUNCTION: rf"implicit declaration of function {_NAME}",
    Kind.UNKNOWN_TYPE: rf"(?:unknown type name |(?=‘\w+’ does not name a)){_NAME}",
    Kind.NOT_IN_NAMESPACE: rf"{_NAME} (?:is not a member of|in namespace) ‘(?P<scope>.*?)’",
    Kind.NO_MEMBER: rf"‘(?P<type>.*?)’ has no member named {_NAME}",
    Kind.AMBIGUOUS_NAME: rf"reference to {_NAME} is ambiguous",
    Kind.REDECLARED: rf"re(?:declaration|definition) of (?:\w+ )?{_DECLARED}",
    Kind.REDECLARED_AS_OTHER_KIND: rf"{_DECLARED} redeclared",
    Kind.CONFLICTING_DECLARATION: (
        rf"(?:conflicting|ambiguating new) declaration (?:of (?:C function )?)?{_DECLARED}"
    ),
    Kind.CONFLICTING_TYPES: rf"conflicting types for {_NAME}",
    Kind.STATIC_AFTER_USE: rf"static declaration of {_NAME} follows non-static",
    Kind.DUPLICATE_MEMBER: rf"duplicate member {_NAME}",
    Kind.UNDEFINED_REFERENCE: r"undefined reference to ‘(?P<name>.*)’",
    Kind.STRAY_CHARACTER: r"stray |extended character ",
    Kind.UNCLOSED_QUOTE: r"missing terminating",
    Kind.UNCLOSED_COMMENT: r"unterminated comment",
    Kind.INVALID_SUFFIX: r"invalid suffix|unable to find numeric literal operator",
    Kind.UNKNOWN_DIRECTIVE: r"invalid preprocessing directive(?: #\s*(?P<name>\w+))?",
    Kind.HEADER_NOT_FOUND: r"(?P<name>.*): No such file or directory",
    Kind.MISSING: r"missing ",
    Kind.ELSE_WITHOUT_IF: r"‘else’ without",
    Kind.JUMP_PAST_INITIALIZATION: r"jump to (?:case )?label|switch jumps into scope",
    Kind.MISPLACED_STATEMENT: (
        r".* not within |case label (?!does not)|duplicate case |multiple default "
    ),
    Kind.BAD_LABEL: r"(?:a |duplicate )?label ",
    Kind.BAD_PARAMETER: r"parameter|declaration for parameter",
    Kind.INVALID_OPERANDS: (
        rf"invalid operands (?:of types {_OPERANDS} )?to binary (?:‘operator)?(?P<operator>[^\s’]+)"
    ),
    Kind.NO_MATCHING_OPERATOR: (
        rf"no match for ‘operator(?P<operator>.*?)’(?: \(operand types are {_OPERANDS})?"
    ),
    Kind.NO_MATCHING_CALL: (
        r"no match(?:ing function)? for call to ‘(?:(?:[^(]*::)?(?P<name>\w+)[(<’])?"
    ),
    Kind.NOT_CALLABLE: r"called object|.* cannot be used as a function",
    Kind.NOT_ASSIGNABLE: r"lvalue required as left",
    Kind.NEEDS_LVALUE: r"lvalue required",
    Kind.ARRAY_ASSIGNED: (
        r"assignment to expression with array type|invalid array assignment|assigning to an array"
        r"|incompatible types in assignment of .*\]’$"
    ),
    Kind.NOT_SUBSCRIPTABLE: (
        r"invalid types ‘.*\[(?P<index>[^\[]*)\]’ for array|subscripted value is neither"
    ),
    Kind.NOT_A_STRUCT: r"request for member ‘(?P<name>.*?)’",
    Kind.WRONG_MEMBER_OPERATOR: (
        r".* is a pointer; did|base operand of ‘->’|invalid type argument of ‘->’"
    ),
    Kind.UNCALLED_METHOD: r"invalid use of (?:non-static )?member function|cannot convert .*::\)\(",
    Kind.TOO_FEW_ARGUMENTS: r"too few arguments",
    Kind.TOO_MANY_ARGUMENTS: r"too many arguments",
    Kind.DISCARDS_CONST: r".* discards qualifiers",
    Kind.POINTER_COMPARED_WITH_INTEGER: r".*comparison between pointer and integer",
    Kind.MAIN_NOT_INT: r"‘::main’ must return",
    Kind.MISSING_TYPE: r"ISO C\+\+ forbids declaration of .* with no type|.*type defaults to",
    Kind.BAD_RETURN: r"return-statement with|‘return’ with",
    Kind.INACCESSIBLE: rf"{_DECLARED} is (?:private|protected) within",
    Kind.INACCESSIBLE_BASE: r".* is (?:an inaccessible base|not an accessible base|inaccessible w)",
    Kind.NO_MATCHING_DECLARATION: r"no declaration matches",
    Kind.ONLY_INSIDE_CLASS: (
        r"cannot declare member function .* to have static|‘static’ may not be used when defining"
        r"|.* outside (?:a )?class (?:declaration|definition)|‘friend’ used outside"
    ),
    Kind.REPEATED_DEFAULT: r"default argument given for",
    Kind.CONSTRUCTOR_WITH_TYPE: r"return type specification for (?:con|de)structor",
    Kind.OPERATOR_ARITY: r"‘.*operator.*’ must have (?:exactly one|either zero or one) argument",
    Kind.NEEDS_OBJECT: r"cannot call member function",
    Kind.NO_DEPENDENT_ARGUMENT: r"there are no arguments to .* that depend on",
    Kind.NOT_OVERRIDING: r".* marked ‘override’, but",
    Kind.ABSTRACT_CLASS: r".* abstract (?:class )?type",
    Kind.NOT_POLYMORPHIC: r".*source type is not polymorphic",
    Kind.CONST_ON_FUNCTION: r"(?:non-|static )member function .* cannot have cv-qualifier",
    Kind.READ_ONLY: r"(?:assignment|increment|decrement) of .*read-only|uninitialized ‘const",
    Kind.VOID_VALUE: r"void value not ignored",
    Kind.AMBIGUOUS_CALL: r"call of overloaded",
    Kind.MISSING_BOUND: r"array type has incomplete element|.* must have bounds for all dim",
    Kind.NOT_AN_INTEGER: r"array subscript is not an integer|size of array .*has non-integ",
    Kind.VARIABLE_ARRAY_INITIALIZED: r"variable-sized object .*may not be initialized",
    Kind.USED_BEFORE_DEDUCTION: r"use of .* before deduction",
    Kind.DELETED_FUNCTION: r"use of deleted function",
    Kind.NOT_CAPTURED: r".* (?:is|was) not captured",
    Kind.VARIABLE_BOUND: (
        r"variably modified|array bound is not an integer|size of array .* is not an"
    ),
    Kind.EXTRA_QUALIFICATION: r"extra qualification .*on member ‘(?P<name>.*?)’",
    Kind.NEEDS_TYPENAME: r"need ‘typename’",
    Kind.NEEDS_CONSTEXPR: r"‘constexpr’ needed",
    Kind.STATIC_INITIALIZED_IN_CLASS: r"(?:ISO C\+\+ forbids )?in-class initialization of",
    Kind.NEEDS_OTHER_DIALECT: r".*only (?:available|allowed) (?:with ‘?-std=|in C\d\d|from C)",
    Kind.NOT_CONSTANT: (
        r".* (?:is not (?:an? )?(?:integral )?constant|in a constant expression|does not reduce to)"
    ),
    Kind.INCOMPLETE_TYPE: r".*incomplete type",
    Kind.BAD_CONVERSION: (
        r"(?:(?:invalid |narrowing )?conversion .*?from|c\w+ ?not convert(?: ‘[^’]*’ from)?)"
        r" ‘(?P<source>[^’]*)’ to .*?‘(?P<target>.*?)’"
        r"|(?:cannot|could not) (?:convert|bind)|incompatible type|invalid initialization"
    ),
    Kind.CANDIDATE: r"candidates?(?: \d+| are)?: ",
    Kind.MACRO_EXPANSION: r"in (?:expansion|definition) of macro",
    Kind.DEFINED_IN_HEADER: r"(?:.* is defined in header|include) ‘<(?P<header>.*?)>’",
    Kind.DECLARED_HERE: r"previous de|.*(?:declared|defined)(?: private| protected)? here",
}
_MEANINGS = [(kind, re.compile(pattern)) for kind, pattern in _PATTERNS.items()]


def has_curly_quotes(message: str) -> bool:
    return OPENING_QUOTE in message


def curl_quotes(message: str) -> str:
    """clang, and a gcc that was built without translations, quote with `'`."""
    if has_curly_quotes(message) or _AUTHORS_TEXT.match(message):
        return message
    return _APOSTROPHE.sub(CLOSING_QUOTE, _ASCII_QUOTED.sub(r"‘\1’", message))


def standardize(message: str) -> str:
    """A message of any gcc, with curly quotes, as gcc 12 words it."""
    if _AUTHORS_TEXT.match(message):
        return message
    for pattern, replacement in _LATER_WORDING:
        message = pattern.sub(replacement, message)
    return _QUOTED.sub(r"'\1'", message) if _PLAINLY_QUOTED.match(message) else message


def meaning(wording: str) -> tuple[Kind, dict[str, str]]:
    wording = _ALIAS.sub("", wording)
    for kind, pattern in _MEANINGS:
        if found := pattern.match(wording):
            arguments = {name: _unquoted(text) for name, text in found.groupdict().items() if text}
            if hint := _SUGGESTION.search(wording):
                arguments["suggestion"] = hint[1] or hint[2]
            return kind, arguments
    return Kind.OTHER, {}


def _unquoted(text: str) -> str:
    return _QUOTED.sub(r"\1", text)


def quotations(wording: str) -> tuple[str, ...]:
    return tuple(_QUOTED.findall(wording))


def without_quotations(wording: str) -> str:
    return _QUOTED.sub(" ", wording)


def is_at_end_of_input(wording: str) -> bool:
    return wording.endswith("at end of input")


def class_of(wording: str) -> str:
    wording = _ALIAS.sub("", _PARTICULARS.sub("", wording))
    wording = _ANY_QUOTATION.sub(lambda it: "_" if re.search(r"\w", it[0]) else it[0], wording)
    return _NUMBER.sub("N", wording)


def before(token: str) -> str:
    """How a syntax error ends when `token` comes next. It is empty at the end of the program."""
    if not token:
        return " at end of input"
    if token.removeprefix(".")[:1].isdigit():
        return " before numeric constant"
    if len(token) > 1 and token[0] in "\"'":
        return " before string constant" if token[0] == '"' else f" before {token}"
    return f" before ‘{token}’" if token.isidentifier() else f" before ‘{token}’ token"


def undefined_reference(symbol: str) -> str:
    return f"undefined reference to ‘{symbol}’"
