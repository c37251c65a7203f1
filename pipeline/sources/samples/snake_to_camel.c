#include<stdio.h>
#include<ctype.h>

void convert(char *dst, const char *src)
{
	int upper = 0;
	for ( ; *src; ++src) {
		if (*src == '_') {
			upper = 1;
			continue;
		}
		*dst++ = upper ? toupper((unsigned char)*src) : *src;
		upper = 0;
	}
	*dst = '\0';
}

int main()
{
	char in[128], out[128];
	while (scanf("%127s", in) > 0) {
		convert(out, in);
		puts(out);
	}
}
