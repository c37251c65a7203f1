/* Preloaded into gcc's cc1 or cc1plus, this turns it into a server that has its headers loaded.
 *
 * gcc reads its main file first, here a blank placeholder, then each -include. The last of those
 * is PAUSE_FILE. When gcc has read it we stop and fork. The child writes a program over the
 * placeholder and lets gcc go on; when gcc exits, it replies, rewinds and takes the next program.
 *
 * Request: int32 size, int32 whether to stop after parsing, then the text
 *          (size 0 asks for a new child).
 * Reply:   int32 status, int32 size, then what gcc printed. The first reply says "ready".
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <malloc.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define PAUSE_FILE "repairforge-pause.h"
enum { REPLACE_ME = 100, CLIENT_LEFT = 101, DECLINED = 102, PARSED = 103, TIMED_OUT = 124 };
enum { MOST_OUTPUT = 1 << 16, SERVER_STACK = 1 << 18 };

#include "rewind.h"
#include "templates.h"

static ucontext_t paused_compiler, server;
static char *main_file, *stack_start, *request;
static size_t capacity;
static int channel, seconds, paused, pause_fd = -1;
static volatile int exit_status;

ssize_t read(int fd, void *buffer, size_t size) {
    ssize_t count = syscall(SYS_read, fd, buffer, size);
    if (fd == STDIN_FILENO && !main_file && count > 0) {
        main_file = buffer;
        capacity = count;
    }
    return count;
}

static void receive(void *buffer, size_t size) {
    for (ssize_t count; size; size -= count, buffer = (char *)buffer + count)
        if ((count = read(channel, buffer, size)) <= 0) _exit(CLIENT_LEFT);
}

static void reply(int status) {
    static struct { int32_t status, size; char text[MOST_OUTPUT]; } message;
    off_t size = lseek(STDERR_FILENO, 0, SEEK_CUR);
    int whole = size <= MOST_OUTPUT && pread(STDERR_FILENO, message.text, size, 0) == size;
    message.status = whole ? status : DECLINED;
    message.size = whole ? size : 0;
    lseek(STDERR_FILENO, 0, SEEK_SET);
    if (write(channel, &message, 2 * sizeof(int32_t) + message.size) < 0) _exit(CLIENT_LEFT);
}

/* The file's length is fixed, so a comment pads it. The padding goes first, to keep the place of
 * errors "at end of input". */
static void put_program(size_t size) {
    static const char opening[] = "/*", closing[] = "*/\n#line 1\n";
    char *program = main_file + capacity - size;
    memcpy(main_file, opening, strlen(opening));
    memcpy(program - strlen(closing), closing, strlen(closing));
    memcpy(program, request, size);
}

static void on_compiler_exit(int status, void *unused) {
    exit_status = status;
    setcontext(&server);
}

static void compile_requests(void) {
    track_memory();
    do {
        struct { int32_t size, stop_after_parsing; } header;
        receive(&header, sizeof header);
        if (header.size == 0) break;
        receive(request, header.size);
        put_program(header.size);
        stop_after_parsing = header.stop_after_parsing;
        alarm(seconds);
        swapcontext(&server, &paused_compiler);
        alarm(0);
        reply(exit_status);
    } while (rewind_memory());
    _exit(REPLACE_ME);
}

static void serve(void) {
    request = reserve(capacity);
    find_memory(stack_start);
    reply(0);
    for (;;) {
        int status;
        pid_t child = fork();
        if (child == 0) compile_requests();
        if (child < 0 || waitpid(child, &status, 0) < 0) _exit(DECLINED);
        if (WIFEXITED(status) && WEXITSTATUS(status) == CLIENT_LEFT) _exit(0);
        if (WIFEXITED(status) && WEXITSTATUS(status) == REPLACE_ME) continue;
        reply(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? TIMED_OUT : DECLINED);
    }
}

__attribute__((noinline)) static void pause_compiler(void) {
    /* Another gcc might have moved or converted the text that it read. */
    if (!main_file || strspn(main_file, " ") != capacity) _exit(DECLINED);
    prepare_templates(atoi(getenv("REPAIRFORGE_INSTANTIATE")));
    paused = 1;
    channel = atoi(getenv("REPAIRFORGE_CHANNEL"));
    seconds = atoi(getenv("REPAIRFORGE_SECONDS"));
    on_exit(on_compiler_exit, NULL);
    stack_start = (char *)__builtin_frame_address(0) - 1024;
    getcontext(&server);
    server.uc_stack.ss_sp = reserve(SERVER_STACK);
    server.uc_stack.ss_size = SERVER_STACK;
    makecontext(&server, serve, 0);
    swapcontext(&paused_compiler, &server);
}

int open(const char *path, int flags, ...) {
    const char *name = strrchr(path, '/');
    va_list rest;
    int mode;
    va_start(rest, flags);
    mode = va_arg(rest, int);
    va_end(rest);
    if (!paused && !strcmp(name ? name + 1 : path, PAUSE_FILE))
        return pause_fd = syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (paused) {
        /* These would show the server's own streams. */
        if (strstr(path, "dev/") || strstr(path, "proc/")) _exit(DECLINED);
        spoil(); /* The kernel cannot read a file into write-protected memory. */
    }
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

/* No earlier: the kernel cannot put the file's size or text in write-protected memory. */
int close(int fd) {
    int result = syscall(SYS_close, fd);
    if (!paused && fd == pause_fd) pause_compiler();
    return result;
}

/* gcc opens a header again to quote it in a diagnostic. */
FILE *fopen(const char *path, const char *mode) {
    static FILE *(*real_fopen)(const char *, const char *);
    FILE *stream;
    if (!real_fopen) real_fopen = dlsym(RTLD_NEXT, "fopen");
    if ((stream = real_fopen(path, mode))) spoil();
    return stream;
}

/* Rewinding cannot reopen gcc's output, which is /dev/null. */
int fclose(FILE *stream) {
    static int (*real_fclose)(FILE *);
    if (paused) return 0;
    if (!real_fclose) real_fclose = dlsym(RTLD_NEXT, "fclose");
    return real_fclose(stream);
}
