#ifndef TYPES_H
#define TYPES_H

typedef unsigned long byte_count;

struct limits {
    int max_depth;      /* Of nested lists. */
    int max_width;
};

static const int first_level = 1;
static const int last_level = 9;

#endif
