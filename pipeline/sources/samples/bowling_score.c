#include <stdio.h>

int main(void) {
    short pins[23] = {0};
    int rolls = 0;
    while (rolls < 21 && scanf("%hd", &pins[rolls]) == 1) {
        rolls += 1;
    }

    int score = 0;
    for (int frame = 1, ball = 0; frame <= 10; frame++) {
        int pair = pins[ball] + pins[ball + 1];
        if (pins[ball] == 10) {          /* strike */
            score += pair + pins[ball + 2];
            ball += 1;
        } else if (pair == 10) {         /* spare */
            score += 10 + pins[ball + 2];
            ball += 2;
        } else {
            score += pair;
            ball += 2;
        }
    }
    printf("%d\n", score);
    return 0;
}
