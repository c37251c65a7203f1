#include <stdio.h>

struct Clock { int h, m, s; };

const int DAY = 24 * 60 * 60;

int toSeconds(struct Clock c) {
    return (c.h * 60 + c.m) * 60 + c.s;
}

struct Clock readClock(void) {
    struct Clock c = { .h = 0, .m = 0, .s = 0 };
    scanf("%d:%d:%d", &c.h, &c.m, &c.s);
    return c;
}

int main(void) {
    int start = toSeconds(readClock());
    int stop = toSeconds(readClock());
    int gap = (stop - start + DAY) % DAY;   // may pass midnight
    printf("%02d:%02d:%02d\n", gap / 3600, gap / 60 % 60, gap % 60);
    return 0;
}
