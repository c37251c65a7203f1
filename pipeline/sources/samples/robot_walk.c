#include <stdio.h>

enum heading { NORTH, EAST, SOUTH, WEST };

typedef struct {
  int x, y;
  enum heading facing;
} robot;

void advance(robot *bot) {
  switch (bot->facing) {
    case NORTH: bot->y++; break;
    case EAST:  bot->x++; break;
    case SOUTH: bot->y--; break;
    case WEST:  bot->x--; break;
  }
}

int main(void) {
  robot bot = {0, 0, NORTH};
  char cmd;
  while (scanf(" %c", &cmd) == 1) {
    if (cmd == 'F') advance(&bot);
    if (cmd == 'R') bot.facing = (bot.facing + 1) % 4;
    if (cmd == 'L') bot.facing = (bot.facing + 3) % 4;
  }
  printf("%d %d %c\n", bot.x, bot.y, "NESW"[bot.facing]);
  return 0;
}
