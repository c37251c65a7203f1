#include <stdio.h>

int main() {

    double deposit, ratePercent;
    int years;

    // read the starting amount, yearly rate and duration
    scanf("%lf %lf %d", &deposit, &ratePercent, &years);

    double balance = deposit;
    for (int year = 1; year <= years; year++) {
        balance = balance * (1 + ratePercent / 100);
        printf("Year %d: %.2lf\n", year, balance);
    }

    printf("Growth: %.1lf%%\n", (balance / deposit - 1) * 100);

    return 0;
}
