/* Copyright the pantry's authors.
 * SPDX-License-Identifier: MIT */

#include <pantry/shelf.h>
#include "units.h"

#define FOR_EACH_JAR(at, shelf) for (at = 0; at < (shelf)->count; at++)

struct shelf {
    struct jar jars[SHELF_JARS];
    int count;
};

local const char spare_labels[] = "xyz";

local int is_too_heavy(struct jar jar)
{
    int ounces = jar.grams / GRAMS_PER_OUNCE;
    int remainder = jar.grams % GRAMS_PER_OUNCE;
    return ounces > MOST_OUNCES || (ounces == MOST_OUNCES && remainder > 0);
}

/* Gives the jar's place, or -1. */
PANTRY_API(int) shelf_add(struct shelf *shelf, struct jar jar)
{
    if (shelf->count == SHELF_JARS || is_too_heavy(jar))
        return -1;
#ifdef PANTRY_ON_A_SHIP
    lash_down(shelf, jar, 2 * inactive);
#else
    shelf->jars[shelf->count] = jar;
#endif
    return shelf->count++;
}

PANTRY_API(int) shelf_weight(const struct shelf *shelf)
{
    int at, grams = 0;
    FOR_EACH_JAR(at, shelf) {
        if (shelf->jars[at].grams > 0)
            grams += shelf->jars[at].grams;
    }
    return grams;
}

#ifdef PANTRY_ON_A_SHIP
int shelf_tilt(int inactive) { return inactive * 3; }
#endif

char spare_label(number, fallback)
    int number;
    char fallback;
{
    if (number < 0 || number >= (int) sizeof spare_labels - 1)
        return fallback;
    return spare_labels[number];
}
