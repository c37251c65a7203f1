#include <stdio.h>

#define SIDE 102

char field[SIDE][SIDE];

int minesAround(int row, int col)
{
    int found = 0;
    for (int a = -1; a <= 1; a++)
        for (int b = -1; b <= 1; b++)
            found += field[row + a][col + b] == '*';
    return found;
}

int main()
{
    int rows, cols;
    scanf("%d %d", &rows, &cols);
    for (int r = 1; r <= rows; r++)
        scanf("%100s", &field[r][1]);
    for (int r = 1; r <= rows; r++)
    {
        for (int c = 1; c <= cols; c++)
            putchar(field[r][c] == '*' ? '*' : '0' + minesAround(r, c));
        putchar('\n');
    }
    return 0;
}
