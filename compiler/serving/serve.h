/* Turns a compiler into a server, when it is preloaded into it. `channel.py` is the client.
 *
 * The compiler calls `pause_compiler` where it has read the prelude: that is checkpoint 0. The
 * process then forks a child for each program. For each request the child rewinds to a checkpoint
 * and lets the compiler go on with `text`, until it exits or pauses again at a new checkpoint.
 *
 * Request: int32 action, checkpoint and size; then the text.
 * Reply:   int32 status, checkpoints held, and two sizes; then the messages and the assembly.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <malloc.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

enum { NEW_CHILD, FINISH, PARSE, CHECKPOINT, DROP_CHECKPOINTS, STOP_AT_PAUSE };
enum { REPLACE_ME = 100, CLIENT_LEFT, DECLINED, PARSED, PAUSED, TIMED_OUT };
enum { MOST_TEXT = 1 << 21, MOST_MESSAGES = 1 << 16, MOST_CHECKPOINTS = 256, SERVER_STACK = 1 << 18 };
/* A child that has stored this much takes no further program. */
enum { MOST_STORED = 48 << 20 };

#include "rewind.h"

static struct { ucontext_t compiler; struct memory memory; } *checkpoints;
static struct { int32_t action, checkpoint, size; } request;
static ucontext_t server;
static char *text, *stack_start;
static int channel, checkpoint_count, is_serving;
static volatile int status;
/* A bit for each descriptor that this request has opened. */
static uint64_t open_files;

static int setting(const char *name) { return atoi(getenv(name)); }

static void receive(void *buffer, size_t size) {
    for (ssize_t count; size; size -= count, buffer = (char *)buffer + count)
        if ((count = syscall(SYS_read, channel, buffer, size)) <= 0) _exit(CLIENT_LEFT);
}

static void receive_request(void) {
    receive(&request, sizeof request);
    if (request.size > MOST_TEXT) _exit(CLIENT_LEFT);
    receive(text, request.size);
}

/* The client reads the assembly from the file itself, which is the compiler's stdout. */
static void reply(int status, int checkpoints_held) {
    static struct { int32_t status, checkpoints, size, assembly; char text[MOST_MESSAGES]; } message;
    off_t size = lseek(STDERR_FILENO, 0, SEEK_CUR);
    int is_whole = size <= MOST_MESSAGES
        && syscall(SYS_pread64, STDERR_FILENO, message.text, size, 0) == size;
    message.status = is_whole ? status : DECLINED;
    message.checkpoints = checkpoints_held;
    message.size = is_whole ? size : 0;
    message.assembly = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    lseek(STDERR_FILENO, 0, SEEK_SET);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    if (write(channel, &message, 4 * sizeof(int32_t) + message.size) < 0) _exit(CLIENT_LEFT);
}

static void return_to_server(int exit_status, void *unused) {
    status = exit_status;
    setcontext(&server);
}

static void add_checkpoint(void) {
    save_memory(&checkpoints[checkpoint_count].memory, checkpoint_count, stack_start);
    checkpoint_count++;
}

/* Not wall time, which a busy machine uses up. The client notices a compiler that blocks. */
static void limit_processor_time(int seconds) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {.tv_sec = seconds}}, NULL);
}

static void compile_requests(void) {
    int seconds = setting("REPAIRFORGE_SECONDS");
    add_checkpoint();
    track_memory();
    for (;;) {
        receive_request();
        if (request.action == NEW_CHILD) _exit(REPLACE_ME);
        if (request.checkpoint >= checkpoint_count) _exit(DECLINED);
        restore_memory(&checkpoints[request.checkpoint].memory, request.checkpoint);
        if (request.action == DROP_CHECKPOINTS) {
            if (store_used > MOST_STORED || !can_rewind()) _exit(REPLACE_ME);
            drop_later_checkpoints();
            checkpoint_count = 1;
            continue;
        }
        limit_processor_time(seconds);
        swapcontext(&server, &checkpoints[request.checkpoint].compiler);
        limit_processor_time(0);
        for (; open_files; open_files &= open_files - 1)
            syscall(SYS_close, __builtin_ctzll(open_files));
        if (!can_rewind()) {
            reply(status == PAUSED ? DECLINED : status, 1);
            _exit(REPLACE_ME);
        }
        if (status == PAUSED) add_checkpoint();
        reply(status, checkpoint_count);
    }
}

static void serve(void) {
    find_memory();
    reply(PAUSED, 1);
    for (;;) {
        int ending;
        pid_t child = fork();
        if (child == 0) compile_requests();
        if (child < 0 || waitpid(child, &ending, 0) < 0) _exit(DECLINED);
        if (WIFEXITED(ending) && WEXITSTATUS(ending) == CLIENT_LEFT) _exit(0);
        if (WIFEXITED(ending) && WEXITSTATUS(ending) == REPLACE_ME) continue;
        reply(WIFSIGNALED(ending) && WTERMSIG(ending) == SIGPROF ? TIMED_OUT : DECLINED, 1);
    }
}

/* It returns once for each request that starts from here. */
__attribute__((noinline)) static void pause_compiler(void) {
    /* Assembly that has left the compiler's buffer would be missing from later replies. */
    if (lseek(STDOUT_FILENO, 0, SEEK_CUR) > 0 || checkpoint_count == MOST_CHECKPOINTS) _exit(DECLINED);
    if (!is_serving) {
        sigset_t none; /* clang blocks every signal while it closes a file. */
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        is_serving = 1;
        on_exit(return_to_server, NULL);
        getcontext(&server);
        server.uc_stack.ss_sp = reserve(SERVER_STACK);
        server.uc_stack.ss_size = SERVER_STACK;
        makecontext(&server, serve, 0);
    } else if (request.action == STOP_AT_PAUSE) {
        return_to_server(PARSED, NULL);
    } else if (request.action != CHECKPOINT || request.checkpoint != checkpoint_count - 1) {
        _exit(DECLINED);
    }
    status = PAUSED;
    stack_start = (char *)__builtin_frame_address(0) - 1024;
    swapcontext(&checkpoints[checkpoint_count].compiler, &server);
}

__attribute__((constructor)) static void open_channel(void) {
    channel = setting("REPAIRFORGE_CHANNEL");
    text = reserve(MOST_TEXT);
    checkpoints = reserve(MOST_CHECKPOINTS * sizeof *checkpoints);
}

/* The kernel cannot write to protected memory, so what it is to fill is written to first. */
static void *writable(void *buffer, size_t size) {
    return tracking ? memset(buffer, 0, size) : buffer;
}

static int open_file(const char *path, int flags, int mode) {
    int fd;
    /* These would show the server's own streams. */
    if (strstr(path, "dev/std") || strstr(path, "dev/fd/") || strstr(path, "proc/self")) _exit(DECLINED);
    fd = syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (is_serving && fd >= 64) spoil();
    if (is_serving && fd >= 0 && fd < 64) open_files |= 1ull << fd;
    return fd;
}

/* A file that was open at a checkpoint has since been closed or read to its end. */
static void require_opened_now(int fd) {
    if (is_serving && fd < 64 && !(open_files >> fd & 1)) _exit(DECLINED);
}

static int close_file(int fd) {
    if (is_serving && fd < 64 && !(open_files >> fd & 1)) return 0;
    if (fd >= 0 && fd < 64) open_files &= ~(1ull << fd);
    return syscall(SYS_close, fd);
}

/* Which of these a compiler calls depends on the glibc that it was built against. */
int on_fstat(int fd, struct stat *about) __asm__("fstat");
int on_fstat64(int fd, struct stat *about) __asm__("fstat64") __attribute__((alias("fstat")));
int on_fxstat(int version, int fd, struct stat *about) __asm__("__fxstat");
int on_fxstat64(int version, int fd, struct stat *about) __asm__("__fxstat64") __attribute__((alias("__fxstat")));

int on_fstat(int fd, struct stat *about) {
    return syscall(SYS_fstat, fd, writable(about, sizeof *about));
}

int on_fxstat(int version, int fd, struct stat *about) {
    return syscall(SYS_fstat, fd, writable(about, sizeof *about));
}
