#include <stdio.h>
#include <stdlib.h>

typedef struct {
    long num;
    long den;
} Fraction;

void reduce(Fraction *f) {
    long a = labs(f->num), b = f->den;
    while (b != 0) {
        long rest = a % b;
        a = b;
        b = rest;
    }
    f->num /= a;
    f->den /= a;
}

int main(void) {
    Fraction total = {0, 1}, term;
    while (scanf("%ld/%ld", &term.num, &term.den) == 2 && term.den > 0) {
        total = (Fraction){total.num * term.den + term.num * total.den,
                           total.den * term.den};
        reduce(&total);
    }
    printf("%ld/%ld\n", total.num, total.den);
    return 0;
}
