#include <stdio.h>
#define BASE 10000
int limb[10000] = {1};
int main(void)
{
    int n, used = 1;
    scanf("%d", &n);
    for (int f = 2; f <= n; f++) {
        int carry = 0;
        for (int i = 0; i < used; i++) {
            carry += limb[i] * f;
            limb[i] = carry % BASE;
            carry /= BASE;
        }
        for (; carry; carry /= BASE)
            limb[used++] = carry % BASE;
    }
    printf("%d", limb[--used]);
    while (used > 0)
        printf("%04d", limb[--used]);
    puts("");
    return 0;
}
