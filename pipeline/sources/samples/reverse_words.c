#include <stdio.h>
#include <string.h>

int main(void) {
  char sentence[1024];
  char *words[512];
  int total = 0;

  if (!fgets(sentence, sizeof(sentence), stdin)) return 0;

  char *piece = strtok(sentence, " \t\n");
  while (piece != NULL) {
    words[total++] = piece;
    piece = strtok(NULL, " \t\n");
  }
  for (int w = total - 1; w >= 0; w--) {
    printf("%s%s", words[w], w > 0 ? " " : "\n");
  }
  return 0;
}
