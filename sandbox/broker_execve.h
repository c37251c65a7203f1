/* execve under the broker.
 *
 * No process can make this call for another, and a check of the path beforehand is a race. So the
 * result is checked instead. The caller is traced for this one call, which makes the kernel stop it
 * when the new program is loaded and has not run an instruction. By then it has one thread and
 * memory of its own. It is killed unless every file that the kernel loaded is granted.
 */
#include <elf.h>
#include <sys/ptrace.h>

/* This gives an honest caller its error. Nothing relies on it. */
static int may_try_execve(struct name *name) {
    char real[PATH_MAX];
    int error = resolve(name->base, name->path, 0, real);
    return error ? error : permission_for(real) ? 0 : -EACCES;
}

static int trace_execve(pid_t caller) {
    if (ptrace(PTRACE_SEIZE, caller, 0, PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL) == 0) return 0;
    /* It is still traced if its last execve failed. */
    return process_status(caller, "\nTracerPid:", 10) == getpid() ? 0 : -EACCES;
}

static int maps_only_granted_files(pid_t process) {
    char line[PATH_MAX + 128];
    FILE *maps = fdopen(open_process_file(process, "maps", O_RDONLY), "r");
    int files = 0, is_granted = 1;
    if (!maps) return 0;
    while (is_granted && fgets(line, sizeof line, maps)) {
        char *path = strchr(line, '/');
        if (!path) continue;
        path[strcspn(path, "\n")] = '\0';
        is_granted = permission_for(path) != NOTHING;
        files++;
    }
    is_granted &= files > 0 && !ferror(maps);
    fclose(maps);
    return is_granted;
}

/* Where the new program holds the kernel's own copy of the path that it was started by. */
static uint64_t address_of_executed_path(pid_t process) {
    Elf64_auxv_t entries[64] = {{0}}, *entry = entries;
    int file = open_process_file(process, "auxv", O_RDONLY);
    if (file < 0) return 0;
    if (read(file, entries, sizeof entries - sizeof *entries) > 0)
        while (entry->a_type != AT_NULL && entry->a_type != AT_EXECFN) entry++;
    close(file);
    return entry->a_un.a_val;
}

/* A script is not among the mapped files. Only a read-only one is run, since the command could
 * write one whose #! line names a script outside. */
static int was_started_by_granted_file(pid_t process) {
    char real[PATH_MAX], link[32];
    struct stat named, running;
    struct name name;
    int error = read_name(process, AT_FDCWD, address_of_executed_path(process), &name);
    if (!error) error = resolve(name.base, name.path, 0, real);
    release(&name);
    snprintf(link, sizeof link, "/proc/%d/exe", process);
    if (error || stat(real, &named) || stat(link, &running)) return 0;
    if (named.st_dev == running.st_dev && named.st_ino == running.st_ino)
        return permission_for(real) != NOTHING;
    return permission_for(real) == READING;
}

/* A traced process has stopped: with a new program, or for a signal after execve failed. */
static void resume_traced(pid_t process, int status) {
    int event = status >> 16;
    if (event == PTRACE_EVENT_EXEC &&
        !(maps_only_granted_files(process) && was_started_by_granted_file(process))) {
        if (process == child) dprintf(report, "ended %d 0 0\n", CANNOT_EXECUTE);
        kill(process, SIGKILL);
        return;
    }
    ptrace(PTRACE_DETACH, process, 0, event ? 0L : (long)WSTOPSIG(status));
}
