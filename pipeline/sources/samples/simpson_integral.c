#include <stdio.h>
#include <math.h>

#define SLICES 1000

typedef double (*real_fn)(double);

double bell(double x) { return exp(-x * x); }

double simpson(real_fn f, double from, double to)
{
    const double h = (to - from) / SLICES;
    double acc = f(from) + f(to);
    for (int i = 1; i < SLICES; ++i)
        acc += (i % 2 ? 4.0 : 2.0) * f(from + i * h);
    return acc * h / 3.0;
}

int main(void)
{
    double from, to;
    if (scanf("%lf%lf", &from, &to) == 2)
        printf("%.6f\n", simpson(bell, from, to));
    return 0;
}
