#ifndef SPOOL_BUFFER_H
#define SPOOL_BUFFER_H

#include <stddef.h>

#include "spool/status.h"

#define BUFFER_MIN_CAPACITY 32

/* A string that grows. Once it holds anything, it ends with a zero byte. */
typedef struct text_buffer {
    char *data;
    size_t length;
    size_t capacity;
} text_buffer;

void buffer_init(text_buffer *buffer);
void buffer_release(text_buffer *buffer);
spool_status buffer_append(text_buffer *buffer, const char *text, size_t count);
spool_status buffer_append_number(text_buffer *buffer, unsigned long number);
spool_status buffer_pad(text_buffer *buffer, size_t width, char filler);

static inline int buffer_is_empty(const text_buffer *buffer)
{
    return buffer->length == 0;
}

#endif
