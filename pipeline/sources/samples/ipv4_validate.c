#include <stdio.h>
#include <ctype.h>

int valid(const char *p)
{
	int part;

	for (part = 0; part < 4; part++) {
		int value = 0, width = 0;

		if (part > 0 && *p++ != '.')
			goto reject;
		while (width < 3 && isdigit((unsigned char)*p)) {
			value = value * 10 + (*p++ - '0');
			width++;
		}
		if (width == 0 || value > 255)
			goto reject;
	}
	return *p == '\0';
reject:
	return 0;
}

int main(void)
{
	char text[80];

	while (scanf("%79s", text) == 1)
		puts(valid(text) ? "ok" : "bad");
	return 0;
}
