/* A model-written project for the tests. */
#ifndef PANTRY_SHELF_H
#define PANTRY_SHELF_H

#include "limits_of_build.h"

#define PANTRY_API(type) extern type
#define local static

struct jar {
    int grams;
    char label;
};

struct shelf;

PANTRY_API(int) shelf_add(struct shelf *shelf, struct jar jar);
PANTRY_API(int) shelf_weight(const struct shelf *shelf);

#endif
