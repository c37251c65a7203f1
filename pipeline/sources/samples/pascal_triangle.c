#include <stdio.h>

int main() {
    long long row[62] = {1};
    int height;
    scanf("%d", &height);
    for (int r = 0; r < height; r++) {
        // update from the right so one array is enough
        for (int c = r; c > 0; c--)
            row[c] += row[c - 1];
        for (int c = 0; c < r; c++)
            printf("%lld ", row[c]);
        printf("%lld\n", row[r]);
    }
    return 0;
}
