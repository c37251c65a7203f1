#include <ctype.h>
#include <stdio.h>
#include <string.h>

static int is_palindrome(const char *text)
{
    size_t lo = 0, hi = strlen(text);
    while (lo < hi) {
        unsigned char a = text[lo], b = text[hi - 1];
        if (!isalnum(a)) lo++;
        else if (!isalnum(b)) hi--;
        else if (tolower(a) != tolower(b)) return 0;
        else { lo++; hi--; }
    }
    return 1;
}

int main(void)
{
    char line[512];
    if (fgets(line, sizeof line, stdin) != NULL)
        puts(is_palindrome(line) ? "yes" : "no");
    return 0;
}
