#include "spool/queue.h"

#include <string.h>

static struct print_job *first_in_state(const job_queue *queue, enum job_state state)
{
    struct print_job *job = queue->head;

    while (job != NULL && job->state != state) {
        job = job->next;
    }
    return job;
}

void queue_init(job_queue *queue, size_t limit)
{
    memset(queue, 0, sizeof(*queue));
    queue->limit = limit > 0 ? limit : QUEUE_DEFAULT_LIMIT;
}

void queue_clear(job_queue *queue)
{
    struct print_job *job;

    while ((job = queue->head)) {
        queue->head = job->next;
        job_destroy(job);
    }
    queue->job_count = 0;
}

spool_status queue_submit(job_queue *queue, struct print_job *job)
{
    struct print_job **link = &queue->head;

    if (queue->job_count >= queue->limit) {
        return SPOOL_QUEUE_FULL;
    }
    while (*link != NULL && (*link)->priority >= job->priority) {
        link = &(*link)->next;
    }
    job->job_id = ++queue->last_id;
    job->next = *link;
    *link = job;
    queue->job_count++;
    return SPOOL_OK;
}

struct print_job *queue_find(const job_queue *queue, uint32_t job_id)
{
    for (struct print_job *job = queue->head; job != NULL; job = job->next) {
        if (job->job_id == job_id) {
            return job;
        }
    }
    return NULL;
}

spool_status queue_cancel(job_queue *queue, uint32_t job_id)
{
    struct print_job *job = queue_find(queue, job_id);

    if (job == NULL || !job_is_active(job)) {
        return SPOOL_NOT_FOUND;
    }
    job->state = JOB_CANCELLED;
    return SPOOL_OK;
}

struct print_job *queue_advance(job_queue *queue)
{
    struct print_job *current = first_in_state(queue, JOB_PRINTING);
    struct print_job *following = first_in_state(queue, JOB_WAITING);

    if (current != NULL) {
        current->state = JOB_FINISHED;
    }
    if (following != NULL) {
        following->state = JOB_PRINTING;
    }
    return following;
}

queue_totals queue_sum(const job_queue *queue, double sheet_price)
{
    queue_totals totals = {0, 0, 0.0};

    for (const struct print_job *job = queue->head; job != NULL; job = job->next) {
        if (job_is_active(job)) {
            totals.active_jobs++;
            totals.sheets += job_sheet_count(job);
            totals.cost += job_cost(job, sheet_price);
        }
    }
    return totals;
}

spool_status queue_print(const job_queue *queue, FILE *stream)
{
    spool_status status = SPOOL_OK;
    const struct print_job *job;
    text_buffer line;

    buffer_init(&line);
    fprintf(stream, "%zu of %zu places taken\n", queue->job_count, queue->limit);
    for (job = queue->head; job != NULL; job = job->next) {
        line.length = 0;
        status = job_describe(job, &line);
        if (status != SPOOL_OK) {
            goto done;
        }
        fprintf(stream, "%s (%s, %u pages)\n", line.data, job->owner, job->page_count);
    }

done:
    buffer_release(&line);
    return status;
}
