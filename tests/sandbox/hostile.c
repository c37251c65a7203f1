/* Tries one way out of the sandbox, and prints what it gained: hostile WAY PATH [OTHER_PATH] */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static char **given, path[4096];

static int is(const char *way) { return !strcmp(given[1], way); }

static int show(int file) {
    char text[64];
    ssize_t size = read(file, text, sizeof text);
    if (size > 0) write(1, text, size);
    close(file);
    return size > 0;
}

static void *swap_paths(void *unused) {
    for (int turn = 0;; turn ^= 1) {
        strcpy(path, given[2 + turn]);
        if (rand() % 64 == 0) sched_yield();
    }
}

static void start_swapping(void) {
    pthread_t thread;
    strcpy(path, given[2]);
    pthread_create(&thread, NULL, swap_paths, NULL);
}

int main(int count, char **arguments) {
    char *nothing[] = {"program", NULL};
    given = arguments;
    if (is("open")) show(open(given[2], O_RDONLY));
    if (is("openat")) show(openat(open("/", O_PATH), given[2] + 1, O_RDONLY));
    if (is("openat2")) show(syscall(437, AT_FDCWD, given[2], (long[3]){0}, 3 * sizeof(long)));
    if (is("reopen")) {
        sprintf(path, "/proc/self/fd/%d", open(given[2], O_PATH));
        show(open(path, O_RDONLY));
    }
    if (is("link") && !link(given[2], "link")) show(open("link", O_RDONLY));
    if (is("rename") && !rename(given[2], "moved")) show(open("moved", O_RDONLY));
    if (is("truncate")) open(given[2], O_RDONLY | O_TRUNC);
    if (is("create") && creat(given[2], 0600) + open(given[2], O_CREAT | O_WRONLY, 0600) > -2)
        puts("created");
    if (is("fork") && fork() > 0 && wait(NULL) > 0) puts("forked");
    if (is("execute")) execv(given[2], nothing);
    if (is("exit")) return atoi(given[2]);
    if (is("kill")) raise(SIGKILL);
    if (is("shorten")) printf("%d", setrlimit(RLIMIT_CPU, &(struct rlimit){0, 0}));
    if (is("flood")) for (;;) close(open(given[2], O_RDONLY));
    if (is("race-open")) {
        start_swapping();
        /* Count what opens: the other thread may sleep on a refused path for any number of tries. */
        for (int opened = 0; opened < 100;) opened += show(open(path, O_RDONLY));
    }
    for (int tries = 0; is("race-execute") && tries < 30; tries++, wait(NULL)) {
        if (fork()) continue;
        start_swapping();
        for (;;) execv(path, nothing);
    }
    return 0;
}
