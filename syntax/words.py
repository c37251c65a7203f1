"""The words that the languages and their libraries give."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BASIC_TYPES = _words("void char short int long float double signed unsigned bool _Bool __int128")
C_LIBRARY_TYPES = _words(
    """size_t ssize_t ptrdiff_t FILE time_t clock_t va_list wchar_t int8_t int16_t int32_t int64_t
    uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t"""
)
CPP_LIBRARY_TYPES = _words("auto string string_view stringstream istringstream ostream istream")
CPP_TEMPLATES = _words(
    """vector pair tuple map set multiset multimap unordered_map unordered_set queue deque stack
    priority_queue list array bitset function complex optional unique_ptr shared_ptr"""
)
TAGS = _words("struct union enum class")
ACCESS_LABELS = _words("public protected private")
QUALIFIERS = _words("const volatile restrict __restrict __restrict__ __const __volatile__")
SPECIFIERS = QUALIFIERS | _words(
    """constexpr consteval constinit static extern inline virtual friend mutable register typedef
    thread_local _Thread_local __thread __inline __inline__ _Noreturn _Complex"""
)
# These may take parentheses, and stand anywhere in a declaration.
ANNOTATIONS = _words(
    """__attribute__ __attribute __declspec __extension__ alignas _Alignas asm __asm __asm__
    _Pragma explicit"""
)
TYPE_OPERATORS = _words("decltype typeof __typeof __typeof__ _Atomic")

C_KEYWORDS = _words(
    """auto break case const continue default do else enum extern for goto if inline register
    restrict return sizeof static struct switch typedef union volatile while"""
)
CPP_KEYWORDS = C_KEYWORDS - {"restrict"} | _words(
    """and catch class const_cast constexpr decltype delete dynamic_cast explicit false friend
    mutable namespace new noexcept not nullptr operator or private protected public
    reinterpret_cast static_assert static_cast template this throw true try typename using virtual
    xor"""
)

_RESERVED_IN_BOTH = BASIC_TYPES | ANNOTATIONS | TYPE_OPERATORS | {"static_assert", "_Static_assert"}
_FREE_IN_C = CPP_KEYWORDS - C_KEYWORDS - {"static_assert"}
# The words that cannot name anything.
RESERVED = {
    "c": (C_KEYWORDS | SPECIFIERS | _RESERVED_IN_BOTH) - _FREE_IN_C,
    "cpp": CPP_KEYWORDS
    | (SPECIFIERS - {"restrict"})
    | _RESERVED_IN_BOTH
    | _words("co_await co_return co_yield"),
}
