#include <stdio.h>
#include <string.h>

void tally(const char *w, int *freq) {
  memset(freq, 0, 256 * sizeof *freq);
  while (*w != '\0') freq[(unsigned char)*w++]++;
}

int main() {
  char first[101], second[101];
  int f1[256], f2[256];
  scanf("%100s %100s", first, second);
  tally(first, f1);
  tally(second, f2);
  if (memcmp(f1, f2, sizeof(f1)) == 0) puts("Yes");
  else puts("No");
  return 0;
}
