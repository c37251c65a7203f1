/* What the broker knows of paths: the grants, and which file a caller means.
 *
 * A caller's path is first resolved to its real one, which has no link and no "..". Only that
 * copy is checked and only that copy is opened, with links refused. So nothing that the caller
 * changes meanwhile, in its memory or its folders, can lead outside the grants.
 *
 * Functions that can fail return a negative errno.
 */
enum { OPENAT2 = 437, NO_SYMLINKS = 4 };
enum permission { NOTHING, READING, WRITING };

static struct grant { char *path; size_t length; enum permission permission; } *grants;

/* The launcher's own lack of memory or descriptors must not reach the command as its error. */
static int checked(int result) {
    if (result < 0 && is_exhaustion(errno)) fail("launch", "opening a file");
    return result < 0 ? -errno : result;
}

static int open_real(const char *real, uint64_t flags, uint64_t mode) {
    uint64_t how[] = {flags | O_CLOEXEC, mode, NO_SYMLINKS};
    int file = checked(syscall(OPENAT2, AT_FDCWD, real, how, sizeof how));
    return file == -ELOOP ? -EACCES : file;
}

static int resolve(int base, const char *path, int flags, char real[PATH_MAX]) {
    char link[32];
    ssize_t length;
    int file = checked(openat(base, path, O_PATH | O_CLOEXEC | flags));
    if (file < 0) return file;
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    length = readlink(link, real, PATH_MAX);
    close(file);
    if (length <= 0 || length == PATH_MAX) return -EACCES;
    real[length] = '\0';
    return 0;
}

static void read_grants(void) {
    char real[PATH_MAX];
    size_t count = 1;
    FOR_EACH_OPTION(option) count++;
    if (!(grants = calloc(count, sizeof *grants))) fail("launch", "calloc");
    count = 0;
    FOR_EACH_OPTION(option) {
        enum permission given = is(*option, "-w") ? WRITING : is(*option, "-r") ? READING : NOTHING;
        if (given == NOTHING || resolve(AT_FDCWD, option[1], 0, real) < 0) continue;
        grants[count] = (struct grant){strdup(real), is(real, "/") ? 0 : strlen(real), given};
        if (!grants[count++].path) fail("launch", "strdup");
    }
}

static enum permission permission_for(const char *real) {
    enum permission most = NOTHING;
    for (const struct grant *grant = grants; grant->path; grant++) {
        if (grant->permission <= most || strncmp(real, grant->path, grant->length)) continue;
        if (real[grant->length] == '/' || real[grant->length] == '\0') most = grant->permission;
    }
    return most;
}

static int open_process_file(pid_t process, const char *name, int flags) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, name);
    return checked(open(path, flags | O_CLOEXEC));
}

/* A number in the first lines of /proc/PID/status, or -1. */
static long process_status(pid_t process, const char *field, int radix) {
    char text[1024] = "", *found;
    int file = open_process_file(process, "status", O_RDONLY);
    if (file < 0) return -1;
    found = read(file, text, sizeof text - 1) > 0 ? strstr(text, field) : NULL;
    close(file);
    return found ? strtol(found + strlen(field), NULL, radix) : -1;
}

/* A path as a caller gave it, and the folder that it starts from. */
struct name { int base; char path[PATH_MAX]; };

static int read_name(pid_t caller, int folder, uint64_t address, struct name *name) {
    char descriptor[32];
    ssize_t length;
    int memory = open_process_file(caller, "mem", O_RDONLY);
    name->base = AT_FDCWD;
    if (memory < 0) return -EACCES;
    length = pread(memory, name->path, PATH_MAX, address);
    close(memory);
    if (length <= 0) return -EFAULT;
    if (!memchr(name->path, '\0', length)) return length == PATH_MAX ? -ENAMETOOLONG : -EFAULT;
    if (*name->path == '/') return 0;
    snprintf(descriptor, sizeof descriptor, "fd/%d", folder);
    name->base = open_process_file(caller, folder == AT_FDCWD ? "cwd" : descriptor, O_PATH);
    return name->base < 0 ? -EBADF : 0;
}

static void release(struct name *name) {
    if (name->base >= 0) close(name->base);
}

/* The real folder that holds `name`, which must be writable, and the last part of the name. */
static int writable_parent(struct name *name, char real[PATH_MAX], const char **last) {
    char *path = name->path, *slash;
    int error;
    for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';) path[--end] = '\0';
    slash = strrchr(path, '/');
    *last = slash ? slash + 1 : path;
    if (slash) *slash = '\0';
    error = resolve(name->base, !slash ? "." : *path ? path : "/", O_DIRECTORY, real);
    return error ? error : permission_for(real) == WRITING ? 0 : -EACCES;
}
