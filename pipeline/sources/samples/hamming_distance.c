#include <stdio.h>

int bits_set(unsigned int mask)
{
	int n = 0;
	for (; mask != 0u; mask &= mask - 1)
		n++;
	return n;
}

int main(void)
{
	unsigned int p, q;
	scanf("%u %u", &p, &q);
	printf("%d\n", bits_set(p ^ q));
	return 0;
}
