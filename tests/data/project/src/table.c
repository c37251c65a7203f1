#include "units.h"

const int ounce_table[] = {0, GRAMS_PER_OUNCE, 2 * GRAMS_PER_OUNCE};
