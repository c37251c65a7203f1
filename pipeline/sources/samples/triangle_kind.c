#include <stdio.h>

typedef enum { INVALID, EQUILATERAL, ISOSCELES, SCALENE } Kind;

Kind classify(long a, long b, long c)
{
    if (a + b <= c || a + c <= b || b + c <= a) return INVALID;
    if (a == b && b == c) return EQUILATERAL;
    if (a == b || b == c || a == c) return ISOSCELES;
    return SCALENE;
}

int main(void)
{
    const char *label[] = {
        [INVALID] = "not a triangle",
        [EQUILATERAL] = "equilateral",
        [ISOSCELES] = "isosceles",
        [SCALENE] = "scalene",
    };
    long a, b, c;
    scanf("%ld %ld %ld", &a, &b, &c);
    puts(label[classify(a, b, c)]);
    return 0;
}
