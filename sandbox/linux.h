/* The Linux half of confine.c.
 *
 * syscalls.h says which calls a process may make at all. Which files it may use is enforced either
 * by the kernel (landlock.h) or by the launcher itself (broker.h).
 */
#include <linux/capability.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>

#include "syscalls.h"

#include "broker.h"
#include "landlock.h"

enum { ALL_CHILDREN = __WALL };

static int signals;

static int is_brokered(void) { return is(arguments[CONFINEMENT], "seccomp"); }

/* With its capabilities, root could raise its own limits and read past file modes. */
static void drop_privileges(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct none[2] = {{0}};
    require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
    require(syscall(SYS_capset, &header, none) == 0, "dropping capabilities");
}

static void before_fork(const sigset_t *events) {
    /* SIGHUP also comes when only the thread that started us ends: it means "look at getppid". */
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if ((signals = signalfd(-1, events, SFD_CLOEXEC)) < 0) fail("launch", "signalfd");
    if (!is_brokered()) return;
    prepare_broker();
    drop_privileges(); /* The broker opens files with no more rights than the command has. */
}

static void after_fork(void) {
    if (is_brokered()) receive_listener();
}

static void confine(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (is(arguments[CONFINEMENT], "none")) return;
    if (is_brokered()) {
        send_paths_to_broker();
    } else {
        int ruleset = landlock_rules();
        drop_privileges();
        enter_landlock(ruleset);
    }
    FOR_EACH_OPTION(option) if (is(*option, "-a")) forbid_children();
    restrict_calls();
}

/* The broker works between signals. They come first, so no flood of calls delays a time-out. */
static int next_signal(const sigset_t *events) {
    struct signalfd_siginfo received;
    for (;;) {
        struct pollfd ready[] = {{signals, POLLIN}, {listener, POLLIN}};
        if (poll(ready, 2, -1) < 0 && errno != EINTR) fail("launch", "poll");
        if (ready[0].revents && read(signals, &received, sizeof received) > 0)
            return received.ssi_signo;
        if (ready[1].revents & POLLIN) serve_one_call();
        else if (ready[1].revents & POLLHUP) listener = -1;
    }
}
