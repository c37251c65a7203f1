/* The system calls that a confined process may make. */
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>

enum { ANY_NAMESPACE = 0x7e020000 };
#ifdef __x86_64__
#define THIS_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define THIS_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define IF_EQUAL(value, skip, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, skip, otherwise)
#define PERMIT BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
/* ENOSYS makes the C library fall back on older calls, which can be filtered. */
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)
#define ALLOW(call) IF_EQUAL(SYS_##call, 0, 1), PERMIT
#define FORBID(call) IF_EQUAL(SYS_##call, 0, 1), REFUSE
#define ALLOW_WITHOUT(call, bits)              \
    IF_EQUAL(SYS_##call, 0, 4), LOAD(args[0]), \
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1), REFUSE, PERMIT
/* Before Linux 6.2, Landlock lets O_TRUNC empty a file that is not opened for writing. */
#define ALLOW_OPEN(call, flags)                                                                   \
    IF_EQUAL(SYS_##call, 0, 6), LOAD(flags), BPF_STMT(BPF_ALU | BPF_AND | BPF_K, O_TRUNC | 3),    \
        IF_EQUAL(O_TRUNC, 1, 0), IF_EQUAL(O_TRUNC | 3, 0, 1), REFUSE, PERMIT
/* A descriptor's copies and flags only. F_SETOWN signals other processes, and locks stall them. */
#define ALLOW_FCNTL                                                             \
    IF_EQUAL(SYS_fcntl, 0, 5), LOAD(args[1]), IF_EQUAL(F_DUPFD_CLOEXEC, 2, 0), \
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, F_SETFL, 0, 1), REFUSE, PERMIT
/* Its own limits only. With a lower one on processor time, it could fake a kill from outside. */
#define ALLOW_PRLIMIT                                                                    \
    IF_EQUAL(SYS_prlimit64, 0, 10), LOAD(args[0]), IF_EQUAL(0, 0, 6), LOAD(args[1]),     \
        IF_EQUAL(RLIMIT_CPU, 0, 5), LOAD(args[2]), IF_EQUAL(0, 0, 2), LOAD_HIGH(args[2]), \
        IF_EQUAL(0, 1, 0), REFUSE, PERMIT
#define LOAD_HIGH(field) \
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + 4)
#define PROGRAM(filter) (&(struct sock_fprog){sizeof filter / sizeof *filter, filter})

static int is_exhaustion(int error) { return error == ENOMEM || error == EMFILE || error == ENFILE; }

/* Absent on purpose: sockets, signals to others, ptrace, sessions, links, and changes to a file's
 * mode, owner, times or attributes. A call added here that opens or changes a path must be added
 * to broker.h too. */
static void restrict_calls(void) {
    struct sock_filter filter[] = {
        LOAD(arch), IF_EQUAL(THIS_ARCHITECTURE, 1, 0), REFUSE, LOAD(nr),
        /* These open or change a path, and the file rules decide. */
        ALLOW_OPEN(openat, args[2]), ALLOW(unlinkat), ALLOW(mkdirat), ALLOW(renameat), ALLOW(execve),
#ifdef __x86_64__
        ALLOW_OPEN(open, args[1]), ALLOW(unlink), ALLOW(mkdir), ALLOW(rename),
#endif
        /* These only look a path up, and work on any path. */
        ALLOW(newfstatat), ALLOW(statx), ALLOW(faccessat), ALLOW(readlinkat), ALLOW(chdir),
#ifdef __x86_64__
        ALLOW(stat), ALLOW(lstat), ALLOW(access), ALLOW(readlink),
#endif
        ALLOW_FCNTL, ALLOW_PRLIMIT, ALLOW_WITHOUT(clone, ANY_NAMESPACE | CLONE_PARENT),
        ALLOW(read), ALLOW(write), ALLOW(readv), ALLOW(writev), ALLOW(pread64), ALLOW(pwrite64),
        ALLOW(lseek), ALLOW(close), ALLOW(fstat), ALLOW(getdents64), ALLOW(getcwd),
        ALLOW(ftruncate), ALLOW(umask), ALLOW(dup), ALLOW(dup3), ALLOW(pipe2), ALLOW(ppoll),
        ALLOW(pselect6),
        ALLOW(brk), ALLOW(mmap), ALLOW(munmap), ALLOW(mremap), ALLOW(mprotect), ALLOW(madvise),
        ALLOW(exit), ALLOW(exit_group), ALLOW(wait4), ALLOW(waitid), ALLOW(futex),
        ALLOW(set_tid_address), ALLOW(set_robust_list), ALLOW(sched_yield), ALLOW(sched_getaffinity),
        ALLOW(rt_sigaction), ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(rt_sigsuspend),
        ALLOW(sigaltstack), ALLOW(restart_syscall), ALLOW(setitimer), ALLOW(nanosleep),
        ALLOW(clock_nanosleep), ALLOW(clock_gettime), ALLOW(gettimeofday), ALLOW(times),
        ALLOW(getrusage), ALLOW(sysinfo), ALLOW(uname), ALLOW(getrandom), ALLOW(getpid),
        ALLOW(getppid), ALLOW(gettid), ALLOW(getuid), ALLOW(geteuid), ALLOW(getgid), ALLOW(getegid),
#ifdef __x86_64__
        ALLOW(dup2), ALLOW(pipe), ALLOW(poll), ALLOW(fork), ALLOW(vfork), ALLOW(alarm), ALLOW(time),
        ALLOW(getpgrp), ALLOW(arch_prctl),
#endif
        REFUSE,
    };
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM(filter)) == 0, "seccomp");
}

/* A call must pass every filter, so this one only takes away. */
static void forbid_children(void) {
    struct sock_filter filter[] = {
        LOAD(nr), FORBID(clone),
#ifdef __x86_64__
        FORBID(fork), FORBID(vfork),
#endif
        PERMIT,
    };
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, PROGRAM(filter)) == 0, "seccomp");
}
