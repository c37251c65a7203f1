#include <stdlib.h>
#include <string.h>

#include "spool/queue.h"

#define MAX_LINE_LENGTH 256
#define SHEET_PRICE 0.05

static spool_status run_command(job_queue *queue, const char *line)
{
    struct print_job *job = NULL;
    spool_status status;

    if (strncmp(line, "cancel ", 7) == 0) {
        return queue_cancel(queue, (uint32_t)strtoul(line + 7, NULL, 10));
    }
    if (strncmp(line, "next", 4) == 0) {
        return queue_advance(queue) != NULL ? SPOOL_OK : SPOOL_NOT_FOUND;
    }
    status = job_parse(line, &job);
    if (status == SPOOL_OK && (status = queue_submit(queue, job)) != SPOOL_OK) {
        job_destroy(job);
    }
    return status;
}

static int print_field(const char *label, const char *value)
{
    return printf("%-8s%s\n", label, value);
}

static void print_totals(const job_queue *queue)
{
    queue_totals totals = queue_sum(queue, SHEET_PRICE);
    char value[32];

    snprintf(value, sizeof(value), "%zu", totals.active_jobs);
    print_field("Jobs", value);
    snprintf(value, sizeof(value), "%lu", totals.sheets);
    print_field("Sheets", value);
    snprintf(value, sizeof(value), "%.2f", totals.cost);
    print_field("Cost", value);
}

int main(int argc, char **argv)
{
    char line[MAX_LINE_LENGTH];
    job_queue queue;
    int failures = 0;

    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--quiet") == 0) {
            spool_verbosity = 0;
        }
    }
    queue_init(&queue, QUEUE_DEFAULT_LIMIT);
    while (fgets(line, sizeof(line), stdin) != NULL) {
        spool_status status = run_command(&queue, line);

        if (status != SPOOL_OK) {
            spool_report_error("command", status);
            failures++;
        }
    }
    if (queue_print(&queue, stdout) == SPOOL_OK) {
        print_totals(&queue);
    }
    queue_clear(&queue);
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
