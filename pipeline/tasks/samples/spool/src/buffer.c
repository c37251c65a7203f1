#include "spool/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static spool_status reserve_room(text_buffer *buffer, size_t extra)
{
    size_t needed = buffer->length + extra + 1;
    size_t capacity = buffer->capacity;
    char *grown;

    if (needed <= capacity) {
        return SPOOL_OK;
    }
    if (capacity < BUFFER_MIN_CAPACITY) {
        capacity = BUFFER_MIN_CAPACITY;
    }
    while (capacity < needed) {
        capacity *= 2;
    }
    if ((grown = realloc(buffer->data, capacity)) == NULL) {
        return SPOOL_NO_MEMORY;
    }
    buffer->data = grown;
    buffer->capacity = capacity;
    return SPOOL_OK;
}

void buffer_init(text_buffer *buffer)
{
    buffer->data = NULL;
    buffer->length = 0;
    buffer->capacity = 0;
}

void buffer_release(text_buffer *buffer)
{
    free(buffer->data);
    buffer_init(buffer);
}

spool_status buffer_append(text_buffer *buffer, const char *text, size_t count)
{
    spool_status status = reserve_room(buffer, count);

    if (status != SPOOL_OK) {
        return status;
    }
    memcpy(buffer->data + buffer->length, text, count);
    buffer->length += count;
    buffer->data[buffer->length] = '\0';
    return SPOOL_OK;
}

spool_status buffer_append_number(text_buffer *buffer, unsigned long number)
{
    char digits[24];
    int written = snprintf(digits, sizeof(digits), "%lu", number);

    if (written < 0 || (size_t)written >= sizeof(digits)) {
        return SPOOL_BAD_INPUT;
    }
    return buffer_append(buffer, digits, (size_t)written);
}

spool_status buffer_pad(text_buffer *buffer, size_t width, char filler)
{
    spool_status status = SPOOL_OK;

    for (size_t column = buffer->length; column < width && status == SPOOL_OK; column++) {
        status = buffer_append(buffer, &filler, 1);
    }
    return status;
}
