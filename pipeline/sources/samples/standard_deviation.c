#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int count;
  if (scanf("%d", &count) != 1 || count < 1) return 1;

  double *xs = (double *)malloc(count * sizeof(double));
  if (!xs) return 1;

  double mean = 0.0;
  for (int i = 0; i < count; i++) {
    scanf("%lf", &xs[i]);
    mean += xs[i];
  }
  mean /= count;

  double squares = 0.0;
  for (int i = 0; i < count; i++) squares += pow(xs[i] - mean, 2);

  printf("%.4f %.4f\n", mean, sqrt(squares / count));
  free(xs);
  return 0;
}
