#include "spool/status.h"

#include <stdio.h>

int spool_verbosity = 1;

const char *spool_status_text(spool_status status)
{
    switch (status) {
    case SPOOL_OK:
        return "no error";
    case SPOOL_NO_MEMORY:
        return "out of memory";
    case SPOOL_BAD_INPUT:
        return "malformed job";
    case SPOOL_QUEUE_FULL:
        return "the queue is full";
    case SPOOL_NOT_FOUND:
        return "no such job";
    }
    return "unknown error";
}

void spool_report_error(const char *context, spool_status status)
{
    const char *reason = spool_status_text(status);

    if (spool_verbosity > 0) {
        fprintf(stderr, "spool: %s: %s (%d)\n", context, reason, (int)status);
    }
}
