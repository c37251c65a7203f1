#include <stdio.h>
#include <math.h>

#define GRAVITY 9.81

int main() {
  const double pi = acos(-1.0);
  double speed, degrees;
  scanf("%lf %lf", &speed, &degrees);

  double theta = degrees * pi / 180;
  double vx = speed * cos(theta), vy = speed * sin(theta);
  double flight = 2 * vy / GRAVITY;

  printf("range %.2f\n", vx * flight);
  printf("height %.2f\n", vy * vy / (2 * GRAVITY));
  printf("time %.2f\n", flight);
  return 0;
}
