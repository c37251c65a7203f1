/* Decides whether a command that has passed its limit on wall time has really had that time.
 *
 * On a busy machine, or under a container's CPU quota, it may have spent most of it waiting for a
 * processor. It goes on until it has used as much processor time, or stops asking for any.
 */
#include <dirent.h>

enum { CHECK_MICROSECONDS = 100000, MOST_IDLE_CHECKS = 5 };

struct usage { long ticks; int is_runnable; };

static void add_usage(struct usage *usage, const char *pid, pid_t group) {
    char path[300], line[1024], state, *fields = NULL;
    long user, system, children_user, children_system;
    int its_group;
    FILE *file;
    snprintf(path, sizeof path, "/proc/%s/stat", pid);
    if (!(file = fopen(path, "r"))) return;
    line[fread(line, 1, sizeof line - 1, file)] = 0;
    fclose(file);
    fields = strrchr(line, ')'); /* The process's name comes before, and may hold anything. */
    if (!fields || sscanf(fields, ") %c %*d %d %*d %*d %*d %*u %*u %*u %*u %*u %ld %ld %ld %ld", &state,
                          &its_group, &user, &system, &children_user, &children_system) != 6)
        return;
    if (its_group != group) return;
    usage->ticks += user + system + children_user + children_system;
    usage->is_runnable |= state == 'R';
}

static struct usage usage_of(pid_t group) {
    struct usage usage = {0, 0};
    DIR *processes = opendir("/proc");
    if (!processes) return usage;
    for (struct dirent *entry; (entry = readdir(processes));)
        if (atoi(entry->d_name) > 0) add_usage(&usage, entry->d_name, group);
    closedir(processes);
    return usage;
}

/* If it is, another SIGALRM follows shortly. */
static int is_owed_time(pid_t group, int seconds) {
    static long ticks_before;
    static int idle_checks;
    struct itimerval next_check = {.it_value = {.tv_usec = CHECK_MICROSECONDS}};
    struct usage usage = usage_of(group);
    idle_checks = usage.is_runnable || usage.ticks > ticks_before ? 0 : idle_checks + 1;
    ticks_before = usage.ticks;
    if (usage.ticks >= seconds * sysconf(_SC_CLK_TCK) || idle_checks == MOST_IDLE_CHECKS) return 0;
    return !setitimer(ITIMER_REAL, &next_check, NULL);
}
