#include <stdio.h>

long properDivisorSum(long n);

int main() {
    long n;
    scanf("%ld", &n);
    long sum = properDivisorSum(n);
    if (sum == n) {
        puts("perfect");
    } else if (sum > n) {
        puts("abundant");
    } else {
        puts("deficient");
    }
    return 0;
}

long properDivisorSum(long n) {
    long sum = 0;
    for (long d = 1; d * d <= n; d++) {
        if (n % d != 0) continue;
        sum += d;
        if (d != n / d) sum += n / d;
    }
    return sum - n;
}
