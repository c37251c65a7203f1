#include <stdio.h>
#include <stdbool.h>

#define LIMIT 1000000

static bool composite[LIMIT + 1];

int main(void) {
	int n;
	if (scanf("%d", &n) != 1 || n > LIMIT)
		return 1;
	for (int p = 2; p <= n; p++) {
		if (composite[p])
			continue;
		printf("%d\n", p);
		for (long long m = (long long)p * p; m <= n; m += p)
			composite[m] = true;
	}
	return 0;
}
