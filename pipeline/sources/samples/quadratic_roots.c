#include <stdio.h>
#include <math.h>

/* Real roots of a*x^2 + b*x + c, with a nonzero. */
int main()
{
  double a, b, c, disc;
  scanf("%lf %lf %lf", &a, &b, &c);
  disc = b * b - 4 * a * c;
  if (disc < 0) {
    puts("no real roots");
  }
  else if (disc == 0) {
    printf("%.3f\n", -b / (2 * a));
  }
  else {
    double r1 = (-b - sqrt(disc)) / (2 * a);
    double r2 = (-b + sqrt(disc)) / (2 * a);
    printf("%.3f %.3f\n", fmin(r1, r2), fmax(r1, r2));
  }
  return 0;
}
