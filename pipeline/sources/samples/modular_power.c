#include <stdio.h>
#include <stdint.h>
#include <inttypes.h>

#define MOD 1000000007ULL

uint64_t power(uint64_t base, uint64_t e) {
    uint64_t result = 1;
    for (base %= MOD; e != 0; e >>= 1) {
        if (e & 1) result = result * base % MOD;
        base = base * base % MOD;
    }
    return result;
}

int main(void) {
    uint64_t b, e;
    scanf("%" SCNu64 " %" SCNu64, &b, &e);
    printf("%" PRIu64 "\n", power(b, e));
    return 0;
}
