#include <stdio.h>
#include <math.h>

typedef struct point {
  double x, y;
} point_t;

static inline double cross(point_t p, point_t q) {
  return p.x * q.y - p.y * q.x;
}

int main(void) {
  int n;
  scanf("%d", &n);
  point_t v[n];
  for (int i = 0; i < n; i++)
    scanf("%lf %lf", &v[i].x, &v[i].y);

  double twice = 0;
  for (int i = 0; i < n; i++)
    twice += cross(v[i], v[(i + 1) % n]);
  printf("%.1f\n", fabs(twice) / 2);
  return 0;
}
