#include <stdio.h>
#include <string.h>

int main(void)
{
    char haystack[2001], needle[101];
    unsigned hits = 0;

    scanf("%2000s", haystack);
    scanf("%100s", needle);

    const char *at = haystack;
    while ((at = strstr(at, needle)) != NULL) {
        printf("%d\n", (int)(at - haystack));
        hits++;
        at++;  // matches may overlap
    }
    printf("matches: %u\n", hits);
    return 0;
}
