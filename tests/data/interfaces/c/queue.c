#include "queue.h"

#include <limits.h>

#include "journal.h"

int queue_error_count;

static int first_letter(const char *text);

int queue_add_item(queue_t *queue, const char *text, int priority) {
    if (queue_is_full(queue) || priority == INT_MAX) {
        queue->state = QUEUE_STATE_FULL;
        queue_error_count++;
        return 0;
    }
    QUEUE_GROW(queue, 1);
    queue->journal->entries++;
    return first_letter(text);
}

static int first_letter(const char *text) {
    return text[0];
}

int queue_depth(queue_t *queue) {
    return queue->limits.max_depth;
}

int queue_check_limits(const struct limits *limits) {
    return limits->max_width > first_level;
}

void queue_free(queue_t *queue) {
    queue->len = 0;
    queue->limits.max_depth = last_level;
}
