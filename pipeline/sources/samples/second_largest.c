#include <stdio.h>
int main()
{
	int n, x, top = 0, next = 0, seen = 0;
	scanf("%d", &n);
	for(int i = 0; i < n; i++)
	{
		scanf("%d", &x);
		if(seen == 0 || x > top)
		{
			next = top;
			top = x;
			seen++;
		}
		else if(x < top && (seen == 1 || x > next))
		{
			next = x;
			seen++;
		}
	}
	if(seen < 2)
		printf("none\n");
	else
		printf("%d\n", next);
	return 0;
}
