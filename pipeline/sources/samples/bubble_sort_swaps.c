#include <stdio.h>

void swap(int *x, int *y) {
	int tmp = *x;
	*x = *y;
	*y = tmp;
}

int main() {
	int a[1000], n, i, j, cnt = 0;
	scanf("%d", &n);
	for (i = 0; i < n; i++) scanf("%d", &a[i]);
	for (i = n - 1; i > 0; i--) {
		for (j = 0; j < i; j++) {
			if (a[j] > a[j+1]) {
				swap(&a[j], &a[j+1]);
				cnt++;
			}
		}
	}
	for (i = 0; i < n; i++) printf(i ? " %d" : "%d", a[i]);
	printf("\n%d\n", cnt);
	return 0;
}
