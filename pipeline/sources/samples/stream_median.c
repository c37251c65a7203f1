#include <stdio.h>
#include <stdlib.h>

static int
ascending(const void *l, const void *r)
{
    int a = *(const int *)l, b = *(const int *)r;
    return (a > b) - (a < b);
}

int
main(void)
{
    int *items = NULL, x;
    size_t len = 0, cap = 0;

    while (scanf("%d", &x) == 1) {
        if (len == cap) {
            cap = cap ? cap * 2 : 4;
            items = realloc(items, cap * sizeof *items);
            if (!items) {
                perror("realloc");
                return EXIT_FAILURE;
            }
        }
        items[len++] = x;
    }
    if (len > 0) {
        qsort(items, len, sizeof *items, ascending);
        printf("%.1f\n", ((double)items[(len - 1) / 2] + items[len / 2]) / 2);
    }
    free(items);
    return EXIT_SUCCESS;
}
