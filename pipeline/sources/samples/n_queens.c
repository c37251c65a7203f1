#include <stdio.h>

int n;
char col[16], up[32], down[32];

int place(int r){
    if(r == n) return 1;
    int ways = 0;
    for(int c = 0; c < n; c++){
        if(col[c] || up[r+c] || down[r-c+n]) continue;
        col[c] = up[r+c] = down[r-c+n] = 1;
        ways += place(r+1);
        col[c] = up[r+c] = down[r-c+n] = 0;
    }
    return ways;
}

int main(){
    scanf("%d", &n);
    printf("%d\n", place(0));
}
