/* Runs one command confined and under rlimits, and outlives everything that it starts.
 *
 *   confine CONFINEMENT PARENT_PID REPORT_FD WALL_S CPU_S MEMORY_BYTES FILE_BYTES
 *           [-r PATH | -w PATH | -e NAME=VALUE | -a ""]... -- COMMAND...
 *
 * CONFINEMENT is landlock, seccomp or none. -r grants reading, -w grants writing, and -a forbids
 * new processes and threads.
 *
 * A command can exit with any status, so what happened is told on REPORT_FD, which the command
 * does not inherit. The first line there counts:
 *
 *   ended EXIT_STATUS SIGNAL CPU_MILLISECONDS
 *   timeout
 *   failed STEP ERRNO WHAT        STEP is launch, confine or execute
 *
 * Waiting for a processor does not use up WALL_S: see overtime.h.
 * A WALL_S of 0 is for a server: REPORT_FD then closes as soon as the command has started.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "overtime.h"

enum { CONFINEMENT = 1, PARENT_PID, REPORT_FD, WALL_S, CPU_S, MEMORY_BYTES, FILE_BYTES, OPTIONS };
enum { TIMED_OUT = 124, FAILED = 125, CANNOT_EXECUTE = 126 };

static char **arguments;
static int report;
static pid_t child;

#define FOR_EACH_OPTION(option) \
    for (char **option = arguments + OPTIONS; strcmp(*option, "--"); option += 2)

static int is(const char *one, const char *other) { return !strcmp(one, other); }

static void fail(const char *step, const char *what) {
    dprintf(report, "failed %s %d %s\n", step, errno, what);
    if (child > 0) kill(-child, SIGKILL);
    _exit(FAILED);
}

static void require(int succeeded, const char *what) {
    if (!succeeded) fail("confine", what);
}

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#include "linux.h"
#else
enum { ALL_CHILDREN = 0 };
static void before_fork(const sigset_t *events) {}
static void after_fork(void) {}
static void resume_traced(pid_t process, int status) {}
static void confine(void) {
    errno = ENOSYS;
    require(is(arguments[CONFINEMENT], "none"), "it needs Linux on x86-64 or arm64");
}
static int next_signal(const sigset_t *events) {
    int number;
    sigwait(events, &number);
    return number;
}
#endif

static void limit(int resource, const char *amount) {
    struct rlimit bounds;
    rlim_t wanted = strtoull(amount, NULL, 10);
    getrlimit(resource, &bounds);
    if (wanted < bounds.rlim_max) bounds.rlim_max = wanted;
    bounds.rlim_cur = bounds.rlim_max;
    /* macOS has no limit on address space. */
    if (setrlimit(resource, &bounds) && errno != EINVAL) fail("launch", "setrlimit");
}

static void start(void) {
    char **command = arguments + OPTIONS + 1;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    limit(RLIMIT_CPU, arguments[CPU_S]);
    limit(RLIMIT_AS, arguments[MEMORY_BYTES]);
    limit(RLIMIT_FSIZE, arguments[FILE_BYTES]);
    limit(RLIMIT_CORE, "0");
    FOR_EACH_OPTION(option) {
        if (is(*option, "-e")) putenv(option[1]);
        command += 2;
    }
    confine();
    execvp(*command, command);
    fail("execute", *command);
}

static int report_end(int status, const struct rusage *used) {
    int exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    long milliseconds = (used->ru_utime.tv_sec + used->ru_stime.tv_sec) * 1000L +
                        (used->ru_utime.tv_usec + used->ru_stime.tv_usec) / 1000;
    dprintf(report, "ended %d %d %ld\n", exit_status, signal_number, milliseconds);
    return signal_number ? 128 + signal_number : exit_status;
}

static int supervise(const sigset_t *events) {
    while (getppid() == atoi(arguments[PARENT_PID])) {
        struct rusage used;
        int status, event = next_signal(events);
        pid_t changed;
        if (event == SIGTERM) return 128 + SIGTERM;
        while ((changed = wait4(-1, &status, WNOHANG | ALL_CHILDREN, &used)) > 0) {
            if (WIFSTOPPED(status)) resume_traced(changed, status);
            else if (changed == child) return report_end(status, &used);
        }
        if (event == SIGALRM && !is_owed_time(child, atoi(arguments[WALL_S]))) {
            dprintf(report, "timeout\n");
            return TIMED_OUT;
        }
    }
    return 128 + SIGHUP;
}

static void wake(int signal_number) { (void)signal_number; }

int main(int argc, char **argv) {
    static const int watched[] = {SIGCHLD, SIGALRM, SIGTERM, SIGHUP, SIGPIPE};
    sigset_t events;
    int status;
    if (argc < OPTIONS + 2) return FAILED;
    arguments = argv;
    report = atoi(argv[REPORT_FD]);
    fcntl(report, F_SETFD, FD_CLOEXEC);
    sigemptyset(&events);
    for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) sigaddset(&events, watched[i]);
    signal(SIGCHLD, wake);
    sigprocmask(SIG_BLOCK, &events, NULL);
    before_fork(&events);
    if ((child = fork()) < 0) fail("launch", "fork");
    setpgid(child, child);
    if (child == 0) start();
    after_fork();
    if (is(argv[WALL_S], "0")) {
        close(report);
        report = -1;
    }
    alarm(atoi(argv[WALL_S]));
    status = supervise(&events);
    /* seccomp lets no descendant leave the process group. */
    kill(-child, SIGKILL);
    while (waitpid(-child, NULL, ALL_CHILDREN) > 0) {}
    return status;
}
