#include <stdio.h>

// Input: degree, x, then coefficients from the highest power down.
int main(void)
{
  int degree;
  double x, coef;
  double value = 0, slope = 0;

  scanf("%d %lf", &degree, &x);
  do {
    scanf("%lf", &coef);
    slope = slope * x + value;
    value = value * x + coef;
  } while (--degree >= 0);

  printf("p = %g, dp = %g\n", value, slope);
  return 0;
}
