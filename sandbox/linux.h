/* The Linux half of confine.c. Landlock is declared here because older systems lack its header. */
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, PATH_BENEATH = 1 };
enum { EXECUTE = 1, WRITE_FILE = 2, READ_FILE = 4, READ_DIR = 8, REMOVE_DIR = 16, REMOVE_FILE = 32,
       MAKE_DIR = 128, MAKE_FILE = 256, FIRST_ABI = (1 << 13) - 1, TRUNCATE = 1 << 14 };
enum { ANY_NAMESPACE = 0x7e020000 };

/* SIGHUP also comes when only the thread that started us ends, so it means "look at getppid". */
static void watch_family(void) {
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static void grant(int ruleset, const char *path, uint64_t access) {
    struct __attribute__((packed)) { uint64_t access; int32_t fd; } rule;
    struct stat about;
    if ((rule.fd = open(path, O_PATH | O_CLOEXEC)) < 0) return;
    fstat(rule.fd, &about);
    rule.access = access;
    if (!S_ISDIR(about.st_mode)) rule.access &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE;
    require(syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0) == 0, path);
    close(rule.fd);
}

static void restrict_files(char **option) {
    long abi = syscall(CREATE_RULESET, NULL, 0, 1);
    uint64_t handled = FIRST_ABI | (abi >= 3 ? TRUNCATE : 0);
    uint64_t reading = EXECUTE | READ_FILE | READ_DIR;
    uint64_t writing = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | TRUNCATE;
    int ruleset;
    require(abi > 0, "Landlock (Linux 5.13 or later) is not available");
    require((ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0)) >= 0, "Landlock");
    for (; strcmp(*option, "--"); option += 2) {
        if (!strcmp(*option, "-r")) grant(ruleset, option[1], reading);
        if (!strcmp(*option, "-w")) grant(ruleset, option[1], (reading | writing) & handled);
    }
    require(syscall(RESTRICT_SELF, ruleset, 0) == 0, "Landlock");
    close(ruleset);
}

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define PERMIT BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
/* ENOSYS makes the C library fall back on older calls, which can be filtered. */
#define REFUSE BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)
#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), PERMIT
#define FORBID(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 1), REFUSE
#define ALLOW_WITHOUT(call, bits)                                        \
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_##call, 0, 4), LOAD(args[0]), \
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1), REFUSE, PERMIT
#ifdef __x86_64__
#define THIS_ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define THIS_ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

/* Absent on purpose: sockets, signals to others, ptrace, sessions, and what Landlock does not
 * govern (chmod, chown, times, attributes). */
static void restrict_calls(void) {
    struct sock_filter filter[] = {
        LOAD(arch), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, THIS_ARCHITECTURE, 1, 0), REFUSE, LOAD(nr),
        ALLOW(read), ALLOW(write), ALLOW(readv), ALLOW(writev), ALLOW(pread64), ALLOW(pwrite64),
        ALLOW(lseek), ALLOW(openat), ALLOW(close), ALLOW(fstat), ALLOW(newfstatat), ALLOW(statx),
        ALLOW(faccessat), ALLOW(readlinkat), ALLOW(getdents64), ALLOW(getcwd), ALLOW(chdir),
        ALLOW(unlinkat), ALLOW(mkdirat), ALLOW(ftruncate), ALLOW(umask), ALLOW(fcntl), ALLOW(dup),
        ALLOW(dup3), ALLOW(pipe2), ALLOW(ppoll), ALLOW(pselect6),
        ALLOW(brk), ALLOW(mmap), ALLOW(munmap), ALLOW(mremap), ALLOW(mprotect), ALLOW(madvise),
        ALLOW(execve), ALLOW(exit), ALLOW(exit_group), ALLOW(wait4), ALLOW(waitid), ALLOW(futex),
        ALLOW(set_tid_address), ALLOW(set_robust_list), ALLOW(sched_yield), ALLOW(sched_getaffinity),
        ALLOW(rt_sigaction), ALLOW(rt_sigprocmask), ALLOW(rt_sigreturn), ALLOW(rt_sigsuspend),
        ALLOW(sigaltstack), ALLOW(restart_syscall), ALLOW(setitimer), ALLOW(nanosleep),
        ALLOW(clock_nanosleep), ALLOW(clock_gettime), ALLOW(gettimeofday), ALLOW(times),
        ALLOW(getrusage), ALLOW(sysinfo), ALLOW(uname), ALLOW(getrandom), ALLOW(getpid),
        ALLOW(getppid), ALLOW(gettid), ALLOW(getuid), ALLOW(geteuid), ALLOW(getgid), ALLOW(getegid),
#ifdef __x86_64__
        ALLOW(open), ALLOW(stat), ALLOW(lstat), ALLOW(access), ALLOW(readlink), ALLOW(unlink),
        ALLOW(mkdir), ALLOW(dup2), ALLOW(pipe), ALLOW(poll), ALLOW(fork), ALLOW(vfork),
        ALLOW(alarm), ALLOW(time), ALLOW(getpgrp), ALLOW(arch_prctl),
#endif
        ALLOW_WITHOUT(clone, ANY_NAMESPACE), ALLOW_WITHOUT(prlimit64, ~0u), /* its own limits only */
        REFUSE,
    };
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "seccomp is not available");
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
    struct sock_fprog program = {sizeof filter / sizeof *filter, filter};
    require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "seccomp is not available");
}

static void confine(char **options, int alone) {
    /* With its capabilities, root could raise its own limits. */
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    restrict_files(options);
    require(syscall(SYS_capset, &header, none) == 0, "dropping capabilities");
    if (alone) forbid_children();
    restrict_calls();
}
