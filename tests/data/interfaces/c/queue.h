#ifndef QUEUE_H
#define QUEUE_H

#include "types.h"

#define QUEUE_MAX_LEN 8
#define QUEUE_GROW(queue, step) ((queue)->len += (step))

enum queue_state { QUEUE_STATE_OPEN, QUEUE_STATE_FULL };

struct journal;

typedef struct queue {
    byte_count len;
    struct limits limits;
    enum queue_state state;
    struct journal *journal;
} queue_t;

extern int queue_error_count;

/* Call queue_add_item until it gives zero. */
int queue_add_item(queue_t *queue, const char *text, int priority);
int queue_check_limits(const struct limits *limits);
void queue_free(queue_t *queue);

static inline int queue_is_empty(const queue_t *queue) {
    return queue->len == 0;
}

static inline int queue_is_full(const queue_t *queue) {
    return queue->len == QUEUE_MAX_LEN;
}

#endif
