#ifndef SPOOL_QUEUE_H
#define SPOOL_QUEUE_H

#include <stdio.h>

#include "spool/job.h"

#define QUEUE_DEFAULT_LIMIT 64

typedef struct queue_totals {
    size_t active_jobs;
    unsigned long sheets;
    double cost;
} queue_totals;

/* Jobs in order of falling priority. The queue owns them. */
typedef struct job_queue {
    struct print_job *head;
    size_t job_count;
    size_t limit;
    uint32_t last_id;
} job_queue;

void queue_init(job_queue *queue, size_t limit);
void queue_clear(job_queue *queue);
spool_status queue_submit(job_queue *queue, struct print_job *job);
struct print_job *queue_find(const job_queue *queue, uint32_t job_id);
spool_status queue_cancel(job_queue *queue, uint32_t job_id);
struct print_job *queue_advance(job_queue *queue);
queue_totals queue_sum(const job_queue *queue, double sheet_price);
spool_status queue_print(const job_queue *queue, FILE *stream);

#endif
