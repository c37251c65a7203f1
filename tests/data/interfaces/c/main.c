#include "queue.h"

int run(queue_t *queue) {
    queue_add_item(queue, "run", 0);
    queue_free(queue);
    return queue_is_empty(queue);
}
