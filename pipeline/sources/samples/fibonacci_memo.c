#include <stdio.h>

unsigned long long fib(int n) {
    static unsigned long long memo[94];
    if (n < 2) return n;
    if (!memo[n]) memo[n] = fib(n - 1) + fib(n - 2);
    return memo[n];
}

int main() {
    int index;
    scanf("%d", &index);
    if (index < 0 || index > 93) {
        printf("out of range\n");
        return 0;
    }
    printf("%llu\n", fib(index));
    return 0;
}
