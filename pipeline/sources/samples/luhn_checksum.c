#include <stdio.h>
#include <string.h>
#include <stdbool.h>

bool passes(const char *code) {
  int sum = 0;
  bool doubled = false;
  for (int pos = (int) strlen(code) - 1; pos >= 0; pos--) {
    int digit = code[pos] - '0';
    if (digit < 0 || digit > 9) return false;
    if (doubled) digit *= 2;
    sum += digit > 9 ? digit - 9 : digit;
    doubled = !doubled;
  }
  return sum % 10 == 0;
}

int main(void) {
  char code[64];
  while (scanf("%63s", code) == 1)
    printf("%s\n", passes(code) ? "valid" : "invalid");
  return 0;
}
