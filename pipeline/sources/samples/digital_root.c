#include <stdio.h>
int main()
{
	unsigned long num, total;
	scanf("%lu", &num);
	do
	{
		total = 0;
		while (num > 0)
		{
			total += num % 10;
			num /= 10;
		}
		num = total;
	} while (num >= 10);
	printf("%lu\n", num);
	return 0;
}
