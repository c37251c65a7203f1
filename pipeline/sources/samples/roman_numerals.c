#include <stdio.h>

#define COUNT(a) (sizeof(a) / sizeof((a)[0]))

static const struct {
    int value;
    const char *symbol;
} table[] = {
    {1000, "M"}, {900, "CM"}, {500, "D"}, {400, "CD"},
    {100, "C"}, {90, "XC"}, {50, "L"}, {40, "XL"},
    {10, "X"}, {9, "IX"}, {5, "V"}, {4, "IV"}, {1, "I"}
};

int main(void) {
    int number;
    scanf("%d", &number);
    for (size_t k = 0; k < COUNT(table); k++) {
        for (; number >= table[k].value; number -= table[k].value)
            fputs(table[k].symbol, stdout);
    }
    putchar('\n');
    return 0;
}
