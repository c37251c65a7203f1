enum { GRAMS_PER_OUNCE = 28 };
