#include <stdio.h>

/* 0% up to 10000, 10% up to 20000, 20% up to 60000, then 35% */
#define BANDS 4

int main(void)
{
   const double threshold[BANDS] = {0.0, 1e4, 2e4, 6e4};
   const double rate[BANDS]      = {0.00, 0.10, 0.20, 0.35};
   double       income;
   double       owed = 0.0;

   scanf("%lf", &income);
   for (int band = BANDS - 1; band >= 0; band--)
   {
      if (income > threshold[band])
      {
         owed  += (income - threshold[band]) * rate[band];
         income = threshold[band];
      }
   }
   printf("%.2f\n", owed);
   return (0);
}
