#include <stdio.h>

#define SWAP(x, y) do { int t_ = (x); (x) = (y); (y) = t_; } while (0)

int h[100000];

void sift_down(int at, int end) {
  for (;;) {
    int kid = 2 * at + 1;
    if (kid + 1 < end && h[kid + 1] > h[kid]) kid++;
    if (kid >= end || h[at] >= h[kid]) break;
    SWAP(h[at], h[kid]);
    at = kid;
  }
}

int main(void) {
  int n, i;
  scanf("%d", &n);
  for (i = 0; i < n; i++) scanf("%d", &h[i]);
  for (i = n / 2 - 1; i >= 0; i--) sift_down(i, n);
  for (i = n - 1; i > 0; i--) {
    SWAP(h[0], h[i]);
    sift_down(0, i);
  }
  for (i = 0; i < n; i++) printf("%d\n", h[i]);
  return 0;
}
