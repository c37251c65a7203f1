#ifndef SPOOL_JOB_H
#define SPOOL_JOB_H

#include <stdbool.h>
#include <stdint.h>

#include "spool/buffer.h"

#define JOB_MAX_OWNER 16
#define JOB_FLAG_DUPLEX 0x1u
#define JOB_FLAG_COLOUR 0x2u

enum job_state { JOB_WAITING, JOB_PRINTING, JOB_FINISHED, JOB_CANCELLED };

struct print_job {
    uint32_t job_id;
    enum job_state state;
    int priority;
    unsigned page_count;
    unsigned flags;
    char owner[JOB_MAX_OWNER];
    text_buffer title;
    struct print_job *next;
};

spool_status job_parse(const char *line, struct print_job **result);
void job_destroy(struct print_job *job);
unsigned job_sheet_count(const struct print_job *job);
double job_cost(const struct print_job *job, double sheet_price);
bool job_is_active(const struct print_job *job);
spool_status job_describe(const struct print_job *job, text_buffer *output);

#endif
