"""What a diagnostic means, whichever compiler gave it."""

from enum import StrEnum, auto


class Kind(StrEnum):
    """The comment on a kind names its arguments. One in brackets is there only sometimes."""

    OTHER = auto()

    # Characters and the preprocessor
    STRAY_CHARACTER = auto()
    UNCLOSED_QUOTE = auto()
    UNCLOSED_COMMENT = auto()
    INVALID_SUFFIX = auto()
    UNKNOWN_DIRECTIVE = auto()  # [name], [suggestion]
    HEADER_NOT_FOUND = auto()  # name

    # Syntax
    EXPECTED = auto()  # expected, [before]
    MISSING = auto()
    ELSE_WITHOUT_IF = auto()
    MISPLACED_STATEMENT = auto()
    BAD_LABEL = auto()
    JUMP_PAST_INITIALIZATION = auto()
    BAD_PARAMETER = auto()

    # Names
    UNDECLARED = auto()  # name, [suggestion]
    UNDECLARED_SCOPE = auto()  # name
    UNDECLARED_FUNCTION = auto()  # name, [suggestion]
    UNKNOWN_TYPE = auto()  # name, [suggestion]
    NOT_IN_NAMESPACE = auto()  # name, scope, [suggestion]
    NO_MEMBER = auto()  # name, type, [suggestion]
    AMBIGUOUS_NAME = auto()  # name
    REDECLARED = auto()  # declared
    REDECLARED_AS_OTHER_KIND = auto()  # declared
    CONFLICTING_DECLARATION = auto()  # declared
    CONFLICTING_TYPES = auto()  # name
    STATIC_AFTER_USE = auto()  # name
    DUPLICATE_MEMBER = auto()  # name
    UNDEFINED_REFERENCE = auto()  # name

    # Types and expressions
    INVALID_OPERANDS = auto()  # operator, [left], [right]
    NO_MATCHING_OPERATOR = auto()  # operator, [left], [right]
    NO_MATCHING_CALL = auto()  # [name]
    NOT_CALLABLE = auto()
    NOT_ASSIGNABLE = auto()
    NEEDS_LVALUE = auto()
    ARRAY_ASSIGNED = auto()
    NOT_SUBSCRIPTABLE = auto()  # [index]
    NOT_A_STRUCT = auto()  # [name], [suggestion]
    WRONG_MEMBER_OPERATOR = auto()  # [suggestion]
    UNCALLED_METHOD = auto()
    INCOMPLETE_TYPE = auto()
    TOO_FEW_ARGUMENTS = auto()
    TOO_MANY_ARGUMENTS = auto()
    BAD_CONVERSION = auto()  # [source], [target]
    DELETED_FUNCTION = auto()
    NOT_CAPTURED = auto()
    VARIABLE_BOUND = auto()
    POINTER_COMPARED_WITH_INTEGER = auto()
    DISCARDS_CONST = auto()
    NOT_CONSTANT = auto()
    MAIN_NOT_INT = auto()
    MISSING_TYPE = auto()
    BAD_RETURN = auto()
    READ_ONLY = auto()
    VOID_VALUE = auto()
    AMBIGUOUS_CALL = auto()
    MISSING_BOUND = auto()
    NOT_AN_INTEGER = auto()
    VARIABLE_ARRAY_INITIALIZED = auto()
    USED_BEFORE_DEDUCTION = auto()

    # Classes and templates
    INACCESSIBLE = auto()  # declared
    INACCESSIBLE_BASE = auto()
    NO_MATCHING_DECLARATION = auto()
    ONLY_INSIDE_CLASS = auto()
    REPEATED_DEFAULT = auto()
    CONSTRUCTOR_WITH_TYPE = auto()
    OPERATOR_ARITY = auto()
    NEEDS_OBJECT = auto()
    NOT_OVERRIDING = auto()
    ABSTRACT_CLASS = auto()
    NOT_POLYMORPHIC = auto()
    CONST_ON_FUNCTION = auto()
    NO_DEPENDENT_ARGUMENT = auto()
    EXTRA_QUALIFICATION = auto()  # name
    NEEDS_TYPENAME = auto()
    NEEDS_CONSTEXPR = auto()
    STATIC_INITIALIZED_IN_CLASS = auto()
    NEEDS_OTHER_DIALECT = auto()

    # Notes
    CANDIDATE = auto()
    DECLARED_HERE = auto()
    MACRO_EXPANSION = auto()
    DEFINED_IN_HEADER = auto()  # header
