/* File rules without Landlock, namespaces or root.
 *
 * seccomp suspends each call that opens or changes a path, and tells the launcher. The launcher
 * makes the call itself if the grants allow it, and hands over the descriptor or the result.
 */
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "broker_paths.h"

#include "broker_execve.h"

/* seccomp_unotify(2), declared here because older systems lack it in their headers. */
struct call { uint64_t id; uint32_t pid, flags; struct seccomp_data data; };
struct answer { uint64_t id; int64_t value; int32_t error; uint32_t flags; };
struct handover { uint64_t id; uint32_t flags, source, target, target_flags; };
#define RECEIVE_CALL _IOWR('!', 0, struct call)
#define SEND_ANSWER _IOWR('!', 1, struct answer)
#define IS_WAITING _IOW('!', 2, uint64_t)
#define HAND_OVER _IOW('!', 3, struct handover)
#define SET_LISTENER_FLAGS _IOW('!', 4, uint64_t)
enum { SET_FILTER = 1, NEW_LISTENER = 8, WAIT_KILLABLE = 32, NOTIFY = 0x7fc00000 };
enum { CARRY_ON = 1, AND_ANSWER = 2, WAKE_ON_SAME_CORE = 1 };

#define BROKER(call) IF_EQUAL(SYS_##call, 0, 1), BPF_STMT(BPF_RET | BPF_K, NOTIFY)

static int listener = -1, listener_channel[2];

static void prepare_broker(void) {
    char real[PATH_MAX];
    int root = open_real("/", O_PATH, 0);
    require(root >= 0, "openat2");
    close(root);
    require(resolve(AT_FDCWD, "/", 0, real) == 0, "/proc");
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, listener_channel) == 0, "socketpair");
    read_grants();
}

/* Sends `descriptor` to the launcher; or, given -1, receives it there. */
static int pass_listener(int descriptor) {
    union { struct cmsghdr header; char bytes[CMSG_SPACE(sizeof(int))]; } control = {
        {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    struct iovec byte = {&(char){0}, 1};
    struct msghdr message = {
        .msg_iov = &byte, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    if (descriptor >= 0) return sendmsg(listener_channel[1], &message, 0);
    if (recvmsg(listener_channel[0], &message, MSG_CMSG_CLOEXEC) <= 0) return -1;
    memcpy(&descriptor, CMSG_DATA(&control.header), sizeof descriptor);
    return descriptor;
}

/* The filter of syscalls.h comes on top of this one, and its refusals win. */
static void send_paths_to_broker(void) {
    struct sock_filter filter[] = {
        LOAD(nr), BROKER(openat), BROKER(unlinkat), BROKER(mkdirat), BROKER(renameat), BROKER(execve),
#ifdef __x86_64__
        BROKER(open), BROKER(unlink), BROKER(mkdir), BROKER(rename),
#endif
        PERMIT,
    };
    /* From Linux 5.19, a signal need not interrupt a call that the broker has begun. */
    int made = syscall(SYS_seccomp, SET_FILTER, NEW_LISTENER | WAIT_KILLABLE, PROGRAM(filter));
    if (made < 0) made = syscall(SYS_seccomp, SET_FILTER, NEW_LISTENER, PROGRAM(filter));
    require(made >= 0, "seccomp's user notification");
    require(pass_listener(made) > 0, "sendmsg");
    close(made);
}

static void receive_listener(void) {
    int memory;
    close(listener_channel[1]);
    listener = pass_listener(-1);
    close(listener_channel[0]);
    require(listener >= 0, "recvmsg");
    ioctl(listener, SET_LISTENER_FLAGS, WAKE_ON_SAME_CORE); /* Faster, from Linux 6.6. */
    /* The command waits in its first execve, so a machine that forbids these is found out now. */
    require(ptrace(PTRACE_SEIZE, child, 0, PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL) == 0, "ptrace");
    require((memory = open_process_file(child, "mem", O_RDONLY)) >= 0, "/proc/PID/mem");
    close(memory);
}

static void answer(const struct call *call, int result, uint32_t flags) {
    struct answer reply = {call->id, result < 0 ? 0 : result, result < 0 ? result : 0, flags};
    ioctl(listener, SEND_ANSWER, &reply);
}

static void answer_with_file(const struct call *call, int file, int flags) {
    struct handover handover = {call->id, AND_ANSWER, file, 0, flags & O_CLOEXEC};
    int number = ioctl(listener, HAND_OVER, &handover);
    if (number >= 0) return;
    if (errno == EINVAL) { /* Before Linux 5.14 the answer is a second step. */
        handover.flags = 0;
        number = ioctl(listener, HAND_OVER, &handover);
    }
    require(number >= 0 || errno != EINVAL, "handing over a file (Linux 5.9 or later)");
    answer(call, number < 0 ? -errno : number, 0);
}

/* After this, `name` is known to be the caller's, and not that of a process which took its id. */
static int read_argument(const struct call *call, int folder, uint64_t address, struct name *name) {
    int error = read_name(call->pid, folder, address, name);
    return error ? error : ioctl(listener, IS_WAITING, &call->id) ? -ESRCH : 0;
}

static mode_t masked(const struct call *call, uint64_t mode) {
    return mode & 0777 & ~process_status(call->pid, "\nUmask:", 8);
}

static int open_name(const struct call *call, struct name *name, int flags, uint64_t mode) {
    enum { KEPT = O_ACCMODE | O_APPEND | O_CREAT | O_EXCL | O_TRUNC | O_TMPFILE };
    char real[PATH_MAX + NAME_MAX + 2];
    const char *last;
    int creates = flags & (O_CREAT | (O_TMPFILE & ~O_DIRECTORY));
    int writes = creates || flags & (O_ACCMODE | O_TRUNC);
    int file, error = resolve(name->base, name->path, flags & O_NOFOLLOW, real);
    if (error == -ENOENT && flags & O_CREAT) {
        if ((error = writable_parent(name, real, &last))) return error;
        if (strlen(last) > NAME_MAX) return -ENAMETOOLONG;
        if (is(last, "..")) return -EISDIR;
        strcat(strcat(real, "/"), last);
    }
    if (error) return error;
    if (permission_for(real) < (writes ? WRITING : READING)) return -EACCES;
    /* Opening a FIFO would otherwise block the launcher, and with it the time limit. */
    file = open_real(real, (flags & KEPT) | O_NONBLOCK | O_NOCTTY, creates ? masked(call, mode) : 0);
    if (file >= 0) fcntl(file, F_SETFL, flags & (O_APPEND | O_NONBLOCK));
    return file;
}

static void serve_open(const struct call *call, int folder, const __u64 *given) {
    struct name name;
    int flags = given[1], result;
    if (flags & O_PATH) { /* This only looks the path up, and flags in a register cannot change. */
        answer(call, 0, CARRY_ON);
        return;
    }
    result = read_argument(call, folder, given[0], &name);
    if (!result) result = open_name(call, &name, flags, given[2]);
    release(&name);
    if (result < 0) {
        answer(call, result, 0);
        return;
    }
    answer_with_file(call, result, flags);
    close(result);
}

/* A descriptor of the writable folder that holds the path at `address`. */
static int open_parent(
    const struct call *call, int folder, uint64_t address, struct name *name, const char **last) {
    char real[PATH_MAX];
    int error = read_argument(call, folder, address, name);
    if (!error) error = writable_parent(name, real, last);
    release(name);
    return error ? error : open_real(real, O_PATH | O_DIRECTORY, 0);
}

static void serve_unlink(const struct call *call, int folder, uint64_t address, int flags) {
    struct name name;
    const char *last;
    int parent = open_parent(call, folder, address, &name, &last);
    answer(call, parent < 0 ? parent : checked(unlinkat(parent, last, flags)), 0);
    close(parent);
}

static void serve_mkdir(const struct call *call, int folder, uint64_t address, uint64_t mode) {
    struct name name;
    const char *last;
    struct stat about;
    int parent, result = read_argument(call, folder, address, &name);
    /* `mkdir -p` expects to hear this of folders outside too. */
    if (!result && fstatat(name.base, name.path, &about, AT_SYMLINK_NOFOLLOW) == 0) result = -EEXIST;
    release(&name);
    parent = result ? result : open_parent(call, folder, address, &name, &last);
    answer(call, parent < 0 ? parent : checked(mkdirat(parent, last, masked(call, mode))), 0);
    close(parent);
}

static void serve_rename(
    const struct call *call, int old_folder, uint64_t old_path, int new_folder, uint64_t new_path) {
    struct name old_name, new_name;
    const char *old_last, *new_last;
    int from = open_parent(call, old_folder, old_path, &old_name, &old_last);
    int to = from < 0 ? from : open_parent(call, new_folder, new_path, &new_name, &new_last);
    answer(call, to < 0 ? to : checked(renameat(from, old_last, to, new_last)), 0);
    close(from);
    close(to);
}

static void serve_execve(const struct call *call) {
    struct name name;
    int error = read_argument(call, AT_FDCWD, call->data.args[0], &name);
    if (!error) error = may_try_execve(&name);
    release(&name);
    if (!error) error = trace_execve(call->pid);
    answer(call, error, error ? 0 : CARRY_ON);
}

static void serve_one_call(void) {
    struct call call = {0};
    const __u64 *given = call.data.args;
    if (ioctl(listener, RECEIVE_CALL, &call)) return; /* The caller was interrupted. */
    switch (call.data.nr) {
    case SYS_openat: serve_open(&call, given[0], given + 1); break;
    case SYS_unlinkat: serve_unlink(&call, given[0], given[1], given[2]); break;
    case SYS_mkdirat: serve_mkdir(&call, given[0], given[1], given[2]); break;
    case SYS_renameat: serve_rename(&call, given[0], given[1], given[2], given[3]); break;
    case SYS_execve: serve_execve(&call); break;
#ifdef __x86_64__
    case SYS_open: serve_open(&call, AT_FDCWD, given); break;
    case SYS_unlink: serve_unlink(&call, AT_FDCWD, given[0], 0); break;
    case SYS_mkdir: serve_mkdir(&call, AT_FDCWD, given[0], given[1]); break;
    case SYS_rename: serve_rename(&call, AT_FDCWD, given[0], AT_FDCWD, given[1]); break;
#endif
    default: answer(&call, -ENOSYS, 0);
    }
}
