#include <stdio.h>

int moves = 0;

void hanoi(int disk, char from, char to, char spare) {
  if (disk == 0) {
    return;
  }
  hanoi(disk - 1, from, spare, to);
  printf("%d: %c -> %c\n", disk, from, to);
  moves++;
  hanoi(disk - 1, spare, to, from);
}

int main(void) {
  int disks;
  scanf("%d", &disks);
  hanoi(disks, 'A', 'C', 'B');
  printf("%d moves\n", moves);
  return 0;
}
