#include "queue.h"

int worker_start(queue_t *queue) {
    byte_count room = QUEUE_MAX_LEN - queue->len;

    if (!queue_check_limits(&queue->limits) || queue->limits.max_depth == 0)
        return queue_error_count;
    return room && queue_add_item(queue, "start",
                                  0);
}
