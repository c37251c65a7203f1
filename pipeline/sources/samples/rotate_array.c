#include <stdio.h>

/* reverse the half-open range [begin, end) */
void flip(int *begin, int *end){
    while(end - begin > 1){
        int keep = *begin;
        *begin++ = *--end;
        *end = keep;
    }
}

int main(void){
    int v[5000], n, k;
    scanf("%d %d", &n, &k);
    for(int *p = v; p < v + n; p++) scanf("%d", p);
    k %= n;
    flip(v, v + k);
    flip(v + k, v + n);
    flip(v, v + n);
    for(int i = 0; i < n; i++) printf("%d%c", *(v + i), i + 1 < n ? ' ' : '\n');
    return 0;
}
