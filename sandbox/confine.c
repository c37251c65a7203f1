/* Runs one command under Landlock, seccomp and rlimits, and outlives everything that it starts.
 *
 *   confine PARENT_PID WALL_S CPU_S MEMORY_BYTES FILE_BYTES [-r PATH | -w PATH | -e NAME=VALUE |
 *           -a "" | -u ""]... -- COMMAND...
 *
 * -r grants reading, -w writing, -a forbids new processes and threads, and -u keeps the limits but
 * confines nothing. The exit status is the command's, 128 + the signal that ended it, TIMED_OUT or
 * CANNOT_CONFINE.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMED_OUT = 124, CANNOT_CONFINE = 125, CANNOT_START = 127 };

static void require(int succeeded, const char *what) {
    if (succeeded) return;
    fprintf(stderr, "%s: %s\n", what, strerror(errno));
    _exit(CANNOT_CONFINE);
}

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
#include "linux.h"
#else
static void watch_family(void) {}
static void confine(char **options, int alone) {
    errno = ENOSYS;
    require(0, "Landlock and seccomp need Linux on x86-64 or arm64");
}
#endif

static void limit(int resource, const char *amount) {
    struct rlimit bounds;
    rlim_t wanted = strtoull(amount, NULL, 10);
    getrlimit(resource, &bounds);
    if (wanted < bounds.rlim_max) bounds.rlim_max = wanted;
    bounds.rlim_cur = bounds.rlim_max;
    /* macOS has no limit on address space. */
    require(setrlimit(resource, &bounds) == 0 || errno == EINVAL, "setrlimit");
}

static void start(char **argv) {
    char **option, **options = argv + 6;
    int confined = 1, alone = 0;
    limit(RLIMIT_CPU, argv[3]);
    limit(RLIMIT_AS, argv[4]);
    limit(RLIMIT_FSIZE, argv[5]);
    limit(RLIMIT_CORE, "0");
    for (option = options; strcmp(*option, "--"); option += 2) {
        if (!strcmp(*option, "-e")) putenv(option[1]);
        if (!strcmp(*option, "-u")) confined = 0;
        if (!strcmp(*option, "-a")) alone = 1;
    }
    if (confined) confine(options, alone);
    execvp(option[1], option + 1);
    perror(option[1]);
    _exit(CANNOT_START);
}

static int supervise(pid_t child, pid_t parent, const sigset_t *events) {
    for (;;) {
        int event, status;
        if (getppid() != parent) return 128 + SIGHUP;
        sigwait(events, &event);
        if (event == SIGALRM) return TIMED_OUT;
        if (event == SIGTERM) return 128 + SIGTERM;
        if (waitpid(child, &status, WNOHANG) == child)
            return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
}

static void wake(int signal_number) { (void)signal_number; }

int main(int argc, char **argv) {
    sigset_t events, none;
    pid_t child;
    int status;
    if (argc < 8) return CANNOT_START;
    sigemptyset(&none);
    sigemptyset(&events);
    sigaddset(&events, SIGCHLD);
    sigaddset(&events, SIGALRM);
    sigaddset(&events, SIGTERM);
    sigaddset(&events, SIGHUP);
    signal(SIGCHLD, wake);
    sigprocmask(SIG_BLOCK, &events, NULL);
    watch_family();
    require((child = fork()) >= 0, "fork");
    setpgid(child, child);
    if (child == 0) {
        sigprocmask(SIG_SETMASK, &none, NULL);
        start(argv);
    }
    alarm(atoi(argv[2]));
    status = supervise(child, atoi(argv[1]), &events);
    /* seccomp lets no descendant leave the process group. */
    kill(-child, SIGKILL);
    while (waitpid(-child, NULL, 0) > 0) {}
    return status;
}
