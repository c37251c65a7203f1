"""The standard library's commonest names, by header."""

from ...schemas import Language

_C = {
    "stdio.h": """printf scanf puts gets fgets fputs getchar putchar getc putc fgetc fputc fprintf
        fscanf sprintf snprintf sscanf fopen fclose fflush freopen fread fwrite
        perror EOF FILE stdin stdout stderr""",
    "stdlib.h": """malloc calloc realloc free exit abs labs atoi atof atol strtol qsort bsearch rand
        srand system llabs atoll strtod strtoll abort NULL size_t
        EXIT_SUCCESS EXIT_FAILURE RAND_MAX""",
    "string.h": """strlen strcpy strncpy strcat strncat strcmp strncmp strchr strrchr strstr strtok
        memset memcpy memmove memcmp strspn strcspn memchr""",
    "math.h": """sqrt pow fmod fabs floor ceil round log log2 log10 exp sin cos tan asin acos atan
        atan2 hypot cbrt trunc sqrtl powl INFINITY NAN HUGE_VAL isnan fmax fmin fabsl lround llround
        sinh cosh tanh isinf""",
    "ctype.h": "isalpha isdigit isalnum isspace isupper islower toupper tolower ispunct",
    "limits.h": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN CHAR_MAX CHAR_MIN "
    "ULLONG_MAX ULONG_MAX SHRT_MAX SHRT_MIN CHAR_BIT",
    "float.h": "FLT_MAX FLT_MIN FLT_DIG FLT_EPSILON DBL_MAX DBL_MIN DBL_DIG DBL_EPSILON",
    "stdint.h": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t SIZE_MAX "
    "INT32_MAX INT32_MIN INT64_MAX INT64_MIN UINT32_MAX UINT64_MAX uintptr_t intptr_t",
    "time.h": "time clock time_t clock_t CLOCKS_PER_SEC",
    "assert.h": "assert",
    "errno.h": "errno",
    "stdarg.h": "va_list va_start va_arg va_end",
    "stddef.h": "offsetof ptrdiff_t",
    "inttypes.h": "PRId64 PRIu64 SCNd64",
}
_CPP = {
    "iostream": "cin cout cerr endl ios ios_base istream ostream fixed flush boolalpha",
    "string": "string getline to_string stoi stol stoll stod",
    "algorithm": """sort stable_sort reverse min max swap find count fill unique lower_bound
        upper_bound binary_search next_permutation min_element max_element for_each transform
        find_if count_if remove_if copy shuffle all_of any_of none_of nth_element __gcd
        prev_permutation rotate replace remove merge equal is_sorted minmax minmax_element clamp
        partial_sort set_union set_intersection set_difference equal_range copy_if fill_n generate
        random_shuffle make_heap push_heap pop_heap""",
    "utility": "pair make_pair move",
    "numeric": "accumulate iota gcd lcm partial_sum inner_product",
    "iomanip": "setw setprecision setfill quoted",
    "sstream": "stringstream istringstream ostringstream",
    "fstream": "ifstream ofstream fstream",
    "queue": "queue priority_queue",
    "map": "map multimap",
    "set": "set multiset",
    "memory": "unique_ptr shared_ptr weak_ptr make_unique make_shared",
    "stdexcept": "runtime_error logic_error invalid_argument out_of_range",
    "random": "mt19937 mt19937_64 random_device uniform_int_distribution",
    "iterator": "back_inserter ostream_iterator istream_iterator",
    "tuple": "tuple make_tuple tie",
    "mutex": "mutex lock_guard unique_lock",
    **{name: name for name in ("chrono", "thread", "atomic", "regex", "variant", "string_view")},
    "limits": "numeric_limits",
    "functional": "function greater bind",
    **{name: name for name in ("vector", "stack", "deque", "list", "array", "bitset")},
    **{name: name for name in ("unordered_map", "unordered_set", "optional", "complex")},
}


def _by_name(headers: dict[str, str]) -> dict[str, str]:
    return {name: header for header, names in headers.items() for name in names.split()}


STD_NAMES = _by_name(_CPP)
HEADER_OF: dict[Language, dict[str, str]] = {
    "c": _by_name(_C | {"stdbool.h": "bool true false"}),
    "cpp": {name: f"c{header[:-2]}" for name, header in _by_name(_C).items()} | STD_NAMES,
}
HEADERS: dict[Language, list[str]] = {
    "c": sorted(set(HEADER_OF["c"].values())),
    "cpp": sorted({*HEADER_OF["cpp"].values(), *_C, "bits/stdc++.h"}),
}
