#include <stdio.h>

void print_in_base(unsigned value, unsigned base);

int main(void)
{
	unsigned value, base;

	if (scanf("%u %u", &value, &base) != 2 || base < 2 || base > 16) {
		fprintf(stderr, "expected a value and a base from 2 to 16\n");
		return 1;
	}
	print_in_base(value, base);
	putchar('\n');
	return 0;
}

void print_in_base(unsigned value, unsigned base)
{
	static const char digits[] = "0123456789ABCDEF";

	if (value >= base)
		print_in_base(value / base, base);
	putchar(digits[value % base]);
}
