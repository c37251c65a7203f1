#include <stdio.h>

char cell[9];
const int LINES[8][3] = {
	{0, 1, 2}, {3, 4, 5}, {6, 7, 8},
	{0, 3, 6}, {1, 4, 7}, {2, 5, 8},
	{0, 4, 8}, {2, 4, 6}
};

int main(void) {
	for (int i = 0; i < 9; i++)
		scanf(" %c", &cell[i]);
	for (int i = 0; i < 8; i++) {
		char mark = cell[LINES[i][0]];
		if (mark != '.' && mark == cell[LINES[i][1]] && mark == cell[LINES[i][2]]) {
			printf("%c wins\n", mark);
			return 0;
		}
	}
	printf("no winner\n");
	return 0;
}
