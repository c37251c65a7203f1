"""Which system header declares a name."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path

from ...schemas import Language
from ..rules.library import HEADER_OF, STD_NAMES

_WIDTHS = ("8", "16", "32", "64")
_INTEGERS = [f"{sort}{bits}" for bits in _WIDTHS for sort in ("", "_least", "_fast")]
_INTEGERS += ["max", "ptr"]
_STANDARD_C = {
    "stdint.h": " ".join(
        f"int{one}_t uint{one}_t INT{one.upper()}_MAX INT{one.upper()}_MIN UINT{one.upper()}_MAX "
        f"INT{one.upper()}_C UINT{one.upper()}_C"
        for one in _INTEGERS
    ),
    "inttypes.h": "strtoimax strtoumax "
    + " ".join(f"PRI{form}{bits}" for form in "diouxX" for bits in (*_WIDTHS, "MAX", "PTR")),
    "stdio.h": """vprintf vfprintf vsprintf vsnprintf vsscanf fseek ftell rewind feof ferror
        clearerr ungetc setvbuf setbuf remove rename tmpfile BUFSIZ SEEK_SET SEEK_CUR SEEK_END""",
    "stdlib.h": "getenv atexit strtoul strtoull strtof strtold div ldiv mbstowcs wcstombs "
    "aligned_alloc _Exit",
    "string.h": "strerror strpbrk strcoll strxfrm",
    "ctype.h": "isprint isxdigit iscntrl isgraph isblank",
    "math.h": "sqrtf powf fabsf floorf ceilf roundf sinf cosf expf logf fmodf isfinite ldexp frexp "
    "modf copysign signbit rint lrint nan exp2 log1p",
    "limits.h": "UCHAR_MAX USHRT_MAX SCHAR_MAX SCHAR_MIN",
    "time.h": "tm localtime gmtime mktime strftime difftime ctime asctime timespec",
    "errno.h": "EINVAL ENOMEM ENOENT EINTR EAGAIN ERANGE EEXIST EIO EACCES EPERM EBADF ENOSYS "
    "EWOULDBLOCK ETIMEDOUT EPIPE",
    "signal.h": "signal raise sig_atomic_t SIGINT SIGTERM SIGABRT SIGSEGV SIG_IGN SIG_DFL",
    "setjmp.h": "jmp_buf setjmp longjmp",
    "locale.h": "setlocale localeconv lconv LC_ALL LC_CTYPE LC_NUMERIC",
    "stdarg.h": "va_copy",
    "stddef.h": "size_t NULL max_align_t",
    "wchar.h": "wcslen wcscpy wcscmp wcsncpy wcschr wprintf "
    "swprintf mbrtowc wcrtomb mbstate_t wint_t",
    "wctype.h": "iswspace iswalpha iswdigit iswalnum iswprint iswupper towlower towupper",
}
_POSIX = {
    "stdio.h": """fileno fdopen popen pclose getline getdelim asprintf vasprintf dprintf fseeko
        ftello fmemopen open_memstream flockfile funlockfile""",
    "stdlib.h": """setenv unsetenv putenv mkstemp mkdtemp mkostemp realpath random srandom drand48
        srand48 lrand48 rand_r posix_memalign reallocarray qsort_r secure_getenv getloadavg
        posix_openpt grantpt unlockpt ptsname clearenv""",
    "string.h": """strdup strndup strnlen strtok_r strsep strcasestr memmem memrchr mempcpy stpcpy
        strchrnul strsignal strerror_r strverscmp explicit_bzero strlcpy strlcat""",
    "strings.h": "strcasecmp strncasecmp bzero bcopy bcmp ffs index rindex",
    "ctype.h": "isascii toascii",
    "math.h": "M_PI M_E M_PI_2 M_PI_4 M_SQRT2 M_LN2 M_LN10 sincos exp10",
    "limits.h": "PATH_MAX NAME_MAX SSIZE_MAX IOV_MAX HOST_NAME_MAX",
    "time.h": """clock_gettime nanosleep localtime_r gmtime_r ctime_r strptime timegm tzset
        clockid_t CLOCK_MONOTONIC CLOCK_REALTIME""",
    "signal.h": """sigaction sigemptyset sigfillset sigaddset sigprocmask sigset_t siginfo_t kill
        killpg sighandler_t pthread_sigmask SIGKILL SIGPIPE SIGHUP SIGCHLD SIGALRM SIGUSR1 SIGUSR2
        SA_RESTART SA_SIGINFO""",
    "setjmp.h": "sigjmp_buf sigsetjmp siglongjmp",
    "wchar.h": "wcwidth wcswidth wcsdup",
    "unistd.h": """read write close lseek pread pwrite pipe pipe2 dup dup2 fork execv execvp execl
        execlp execve _exit getpid getppid gettid getuid geteuid getgid getegid setuid setgid setsid
        sleep usleep alarm pause access unlink rmdir chdir getcwd chown link symlink readlink isatty
        ttyname fsync ftruncate truncate sysconf getpagesize gethostname getopt optarg optind opterr
        optopt syscall daemon swab sbrk environ STDIN_FILENO STDOUT_FILENO STDERR_FILENO R_OK W_OK
        X_OK F_OK""",
    "fcntl.h": """open openat creat fcntl O_RDONLY O_WRONLY O_RDWR O_CREAT O_TRUNC O_APPEND O_EXCL
        O_NONBLOCK O_CLOEXEC F_GETFL F_SETFL F_GETFD F_SETFD FD_CLOEXEC""",
    "sys/types.h": "ssize_t off_t pid_t uid_t gid_t mode_t dev_t ino_t u_char u_short u_int u_long "
    "uint ulong ushort u_int8_t u_int16_t u_int32_t u_int64_t",
    "sys/stat.h": "stat fstat lstat mkdir mkfifo chmod fchmod umask S_ISDIR S_ISREG S_ISLNK "
    "S_IRUSR S_IWUSR S_IRWXU S_IFMT S_IFDIR",
    "sys/time.h": "gettimeofday timeval timersub timeradd setitimer itimerval utimes",
    "sys/wait.h": "wait waitpid WIFEXITED WEXITSTATUS WIFSIGNALED WTERMSIG WNOHANG",
    "sys/select.h": "select fd_set FD_SET FD_ZERO FD_ISSET FD_CLR",
    "sys/socket.h": """socket socketpair bind listen accept connect send recv sendto recvfrom
        shutdown setsockopt getsockopt getsockname sockaddr sockaddr_storage socklen_t AF_INET
        AF_INET6 AF_UNIX SOCK_STREAM SOCK_DGRAM SOL_SOCKET""",
    "netinet/in.h": "sockaddr_in sockaddr_in6 in_addr in6_addr IPPROTO_TCP IPPROTO_UDP INADDR_ANY",
    "arpa/inet.h": "htons htonl ntohs ntohl inet_addr inet_aton inet_ntoa inet_ntop inet_pton",
    "netdb.h": "getaddrinfo freeaddrinfo gai_strerror getnameinfo gethostbyname addrinfo hostent",
    "pthread.h": """pthread_t pthread_create pthread_join pthread_self pthread_detach pthread_once
        pthread_mutex_t pthread_mutex_init pthread_mutex_lock pthread_mutex_unlock pthread_cond_t
        pthread_rwlock_t pthread_setname_np PTHREAD_MUTEX_INITIALIZER PTHREAD_MUTEX_RECURSIVE""",
    "sys/sysmacros.h": "major minor makedev",
    "sys/mman.h": "mmap munmap mprotect madvise memfd_create MAP_FAILED MAP_ANONYMOUS PROT_READ",
    "sys/resource.h": "getrlimit setrlimit getrusage rlimit rusage",
    "sys/ioctl.h": "ioctl winsize TIOCGWINSZ FIONREAD FIONBIO",
    "dirent.h": "DIR dirent opendir readdir closedir scandir alphasort DT_DIR DT_REG",
    "termios.h": "termios tcgetattr tcsetattr cfmakeraw",
    "endian.h": "htobe16 htobe32 htobe64 htole16 htole32 htole64 be16toh be32toh be64toh le16toh "
    "le32toh le64toh",
    "sched.h": "sched_yield sched_getaffinity cpu_set_t CPU_ZERO CPU_SET",
    "poll.h": "poll pollfd POLLIN POLLOUT", "libgen.h": "basename dirname", "alloca.h": "alloca",
    "getopt.h": "getopt_long option no_argument required_argument", "sys/un.h": "sockaddr_un",
    "sys/uio.h": "iovec readv writev", "sys/file.h": "flock", "sys/utsname.h": "uname utsname",
    "pwd.h": "getpwuid getpwnam passwd", "grp.h": "getgrgid getgrnam setgroups initgroups",
    "dlfcn.h": "dlopen dlsym dlclose dlerror", "syslog.h": "syslog openlog closelog",
    "fnmatch.h": "fnmatch", "sys/random.h": "getrandom", "netinet/tcp.h": "TCP_NODELAY",
    "malloc.h": "memalign malloc_usable_size malloc_trim", "err.h": "errx warnx",
}  # fmt: skip
_CPP = {
    "algorithm": """find_if_not find_first_of find_end adjacent_find search mismatch copy_n
        copy_backward move_backward generate_n remove_copy remove_copy_if replace_if reverse_copy
        partition stable_partition partition_point includes inplace_merge sort_heap sample
        lexicographical_compare swap_ranges iter_swap for_each_n unique_copy is_permutation""",
    "utility": "exchange forward declval as_const index_sequence make_index_sequence in_place "
    "integer_sequence to_underlying cmp_less",
    "memory": """allocator allocator_traits addressof enable_shared_from_this static_pointer_cast
        dynamic_pointer_cast default_delete uninitialized_copy uninitialized_fill destroy_at
        construct_at align""",
    "functional": "ref cref reference_wrapper hash less plus minus multiplies equal_to invoke "
    "mem_fn not_fn placeholders",
    "iterator": "inserter front_inserter distance advance next prev istreambuf_iterator "
    "ostreambuf_iterator iterator_traits make_move_iterator reverse_iterator size begin end",
    "stdexcept": "domain_error length_error range_error overflow_error underflow_error",
    "exception": "exception exception_ptr current_exception rethrow_exception terminate",
    "type_traits": """enable_if enable_if_t is_same is_same_v decay decay_t conditional true_type
        false_type conditional_t remove_reference remove_reference_t is_integral is_integral_v
        underlying_type underlying_type_t is_base_of invoke_result invoke_result_t void_t""",
    "mutex": "recursive_mutex scoped_lock once_flag call_once timed_mutex",
    "shared_mutex": "shared_mutex shared_lock", "condition_variable": "condition_variable",
    "thread": "this_thread jthread", "future": "future promise async packaged_task",
    "atomic": "atomic_bool atomic_int atomic_flag memory_order_relaxed memory_order_acquire",
    "optional": "nullopt make_optional", "variant": "visit holds_alternative get_if monostate",
    "any": "any any_cast", "span": "span", "filesystem": "filesystem", "cstddef": "byte nullptr_t",
    "string": "wstring stoul stoull stof", "numeric": "reduce adjacent_difference midpoint",
    "iomanip": "put_time get_time setbase", "iostream": "clog wcout", "ostream": "ostream",
    "istream": "istream", "tuple": "apply tuple_size forward_as_tuple ignore",
    "random": "uniform_real_distribution normal_distribution default_random_engine",
    "system_error": "system_error error_code errc", "typeinfo": "type_info bad_cast",
    "typeindex": "type_index", "new": "bad_alloc nothrow launder", "forward_list": "forward_list",
    "initializer_list": "initializer_list", "charconv": "from_chars to_chars", "locale": "locale",
    "bit": "bit_cast popcount endian bit_width", "format": "format", "valarray": "valarray",
    "regex": "regex_match regex_search regex_replace smatch", "ranges": "views",
    "unordered_map": "unordered_multimap", "cmath": "abs lerp", "ratio": "ratio milli",
}  # fmt: skip


def _by_name(headers: dict[str, str]) -> dict[str, str]:
    return {name: header for header, names in headers.items() for name in names.split()}


_C_NAMES, _POSIX_NAMES = HEADER_OF["c"] | _by_name(_STANDARD_C), _by_name(_POSIX)
CPP_NAMES = STD_NAMES | _by_name(_CPP)


def headers_of(name: str, language: Language, *, in_std: bool = False) -> list[str]:
    """The likeliest first. In C++, a name of C's is `in_std` if it is written with `std::`."""
    standard, posix = _C_NAMES.get(name), _POSIX_NAMES.get(name)
    if language == "c":
        return list(filter(None, (standard, posix)))
    standard = standard and f"c{standard.removesuffix('.h')}"
    found = (CPP_NAMES.get(name), standard) if in_std else (standard, posix, CPP_NAMES.get(name))
    return list(dict.fromkeys(filter(None, found)))


def is_system_name(name: str) -> bool:
    return name in _C_NAMES or name in _POSIX_NAMES


def libc_headers_with(name: str, folders: Sequence[str]) -> list[str]:
    """The public headers of glibc that declare a function which the tables above lack."""
    declaration = re.compile(rf"^extern [^;(]*\b{re.escape(name)} \(", re.MULTILINE)
    texts = (pair for folder in folders for pair in _libc_headers(folder))
    return sorted({header for header, text in texts if name in text and declaration.search(text)})


@functools.cache
def _libc_headers(folder: str) -> list[tuple[str, str]]:
    paths = (
        one for pattern in ("*.h", "sys/*.h", "net*/*.h") for one in Path(folder).glob(pattern)
    )
    texts = (
        (str(one.relative_to(folder)), one.read_text(errors="replace"))
        for one in paths
        if one.is_file()
    )
    return [(header, text) for header, text in texts if "GNU C Library" in text[:2000]]
