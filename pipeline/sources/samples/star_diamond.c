#include <stdio.h>
#include <stdlib.h>

void repeat(char symbol, int times)
{
  while (times-- > 0)
    putchar(symbol);
}

int main()
{
  int half;
  scanf("%d", &half);
  for (int line = 1 - half; line < half; line++)
  {
    repeat(' ', abs(line));
    repeat('*', 2 * (half - abs(line)) - 1);
    putchar('\n');
  }
  return 0;
}
