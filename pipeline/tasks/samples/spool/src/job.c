#include "spool/job.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define TITLE_COLUMN 24

static const char *skip_spaces(const char *text)
{
    while (isspace((unsigned char)*text)) {
        text++;
    }
    return text;
}

static const char *state_name(enum job_state state)
{
    const char *name = "?";

    switch (state) {
    case JOB_WAITING:
        name = "waiting";
        break;
    case JOB_PRINTING:
        name = "printing";
        break;
    case JOB_FINISHED:
        name = "finished";
        break;
    case JOB_CANCELLED:
        name = "cancelled";
        break;
    }
    return name;
}

static bool read_options(struct print_job *job, const char *letters, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        switch (letters[i]) {
        case 'd':
            job->flags |= JOB_FLAG_DUPLEX;
            break;
        case 'U':
            job->priority += 10;
            /* fall through */
        case 'u':
            job->priority += 10;
            break;
        case 'c':
            job->flags |= JOB_FLAG_COLOUR;
            break;
        default:
            return false;
        }
    }
    return true;
}

/* A line is the owner, the pages with any option letters, and the title: "ana 12dc Minutes". */
spool_status job_parse(const char *line, struct print_job **result)
{
    spool_status status = SPOOL_BAD_INPUT;
    const char *cursor = skip_spaces(line);
    size_t length = strcspn(cursor, " ");
    struct print_job *job = calloc(1, sizeof(*job));
    char *rest;

    if (job == NULL) {
        return SPOOL_NO_MEMORY;
    }
    buffer_init(&job->title);
    if (length == 0 || length >= JOB_MAX_OWNER) {
        goto fail;
    }
    memcpy(job->owner, cursor, length);
    job->page_count = (unsigned)strtoul(cursor + length, &rest, 10);
    length = strcspn(rest, " ");
    if (job->page_count == 0 || !read_options(job, rest, length)) {
        goto fail;
    }
    cursor = skip_spaces(rest + length);
    status = buffer_append(&job->title, cursor, strcspn(cursor, "\n"));
    if (status != SPOOL_OK) {
        goto fail;
    }
    job->state = JOB_WAITING;
    *result = job;
    return SPOOL_OK;

fail:
    job_destroy(job);
    return status;
}

void job_destroy(struct print_job *job)
{
    buffer_release(&job->title);
    free(job);
}

unsigned job_sheet_count(const struct print_job *job)
{
    if ((job->flags & JOB_FLAG_DUPLEX) != 0) {
        return (job->page_count + 1) / 2;
    }
    return job->page_count;
}

double job_cost(const struct print_job *job, double sheet_price)
{
    double cost = job_sheet_count(job) * sheet_price;

    if ((job->flags & JOB_FLAG_COLOUR) != 0) {
        cost *= 3;
    }
    return cost;
}

bool job_is_active(const struct print_job *job)
{
    return job->state == JOB_PRINTING || (job->state == JOB_WAITING && job->page_count > 0);
}

spool_status job_describe(const struct print_job *job, text_buffer *output)
{
    const char *state = state_name(job->state);
    spool_status status = buffer_append_number(output, job->job_id);

    if (status == SPOOL_OK) {
        status = buffer_pad(output, output->length + 1, ' ');
    }
    if (status == SPOOL_OK) {
        status = buffer_append(output, state, strlen(state));
    }
    if (status == SPOOL_OK && !buffer_is_empty(&job->title)) {
        status = buffer_pad(output, TITLE_COLUMN, '.');
        if (status == SPOOL_OK) {
            status = buffer_append(output, job->title.data, job->title.length);
        }
    }
    return status;
}
