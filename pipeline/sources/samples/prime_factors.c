#include <stdio.h>

int main(void) {
	long long n;
	scanf("%lld", &n);
	printf("%lld:", n);
	for (long long d = 2; d * d <= n; d++) {
		while (n % d == 0) {
			printf(" %lld", d);
			n /= d;
		}
	}
	if (n > 1) printf(" %lld", n);
	printf("\n");
	return 0;
}
