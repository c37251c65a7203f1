#include <stdio.h>

int board[30][30];

int main()
{
  int size, r = 0, c = 0, dr = 0, dc = 1;
  scanf("%d", &size);
  for (int k = 1; k <= size*size; k++) {
    board[r][c] = k;
    int nr = r+dr, nc = c+dc;
    if (nr < 0 || nc < 0 || nr == size || nc == size || board[nr][nc]) {
      int old = dr;   /* turn right */
      dr = dc;
      dc = -old;
    }
    r += dr;
    c += dc;
  }
  for (r = 0; r < size; r++) {
    for (c = 0; c < size; c++)
      printf("%4d", board[r][c]);
    printf("\n");
  }
  return 0;
}
