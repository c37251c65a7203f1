/* Preloaded into `clang -cc1`, this pauses clang when it has parsed the prelude. See serve.h.
 *
 * clang reads its main file first, here a blank placeholder, and then parses each -include. The
 * last of those is PAUSE_FILE. Each text is written over the end of the placeholder.
 */
#include "../serving/serve.h"

#define PAUSE_FILE "repairforge-pause.h"

static char *placeholder;
static int pause_fd = -1;

ssize_t on_pread(int fd, void *buffer, size_t size, off_t offset) __asm__("pread");
ssize_t on_pread64(int fd, void *buffer, size_t size, off_t offset) __asm__("pread64") __attribute__((alias("pread")));

ssize_t on_pread(int fd, void *buffer, size_t size, off_t offset) {
    if (!placeholder && size == setting("REPAIRFORGE_CAPACITY")) placeholder = buffer;
    require_opened_now(fd);
    return syscall(SYS_pread64, fd, writable(buffer, size), size, offset);
}

int on_open(const char *path, int flags, int mode) __asm__("open");
int on_open64(const char *path, int flags, int mode) __asm__("open64") __attribute__((alias("open")));

int on_open(const char *path, int flags, int mode) {
    const char *name = strrchr(path, '/');
    int fd = open_file(path, flags, mode);
    if (!is_serving && !strcmp(name ? name + 1 : path, PAUSE_FILE)) pause_fd = fd;
    return fd;
}

int close(int fd) {
    int result = close_file(fd);
    if (!is_serving && fd >= 0 && fd == pause_fd) {
        size_t capacity = setting("REPAIRFORGE_CAPACITY");
        /* Another clang might have moved or converted the text that it read. */
        if (!placeholder || strspn(placeholder, " ") != capacity) _exit(DECLINED);
        pause_compiler();
        memcpy(placeholder + capacity - request.size, text, request.size);
    }
    return result;
}
