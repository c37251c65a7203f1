#ifndef SPOOL_STATUS_H
#define SPOOL_STATUS_H

typedef enum {
    SPOOL_OK,
    SPOOL_NO_MEMORY,
    SPOOL_BAD_INPUT,
    SPOOL_QUEUE_FULL,
    SPOOL_NOT_FOUND
} spool_status;

extern int spool_verbosity;

const char *spool_status_text(spool_status status);
void spool_report_error(const char *context, spool_status status);

#endif
