#include <stdio.h>

const char *NAMES[7] = {"Monday", "Tuesday", "Wednesday", "Thursday",
                        "Friday", "Saturday", "Sunday"};

int main(void)
{
    int lengths[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    int y, m, d;
    scanf("%d-%d-%d", &y, &m, &d);

    if (y % 400 == 0 || (y % 4 == 0 && y % 100))
        lengths[1] = 29;

    /* days since 0001-01-01, which was a Monday */
    long past = y - 1;
    long days = past * 365 + past / 4 - past / 100 + past / 400 + d - 1;
    for (int i = 0; i < m - 1; i++)
        days += lengths[i];

    printf("%s\n", NAMES[days % 7]);
    return 0;
}
