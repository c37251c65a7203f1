#include <stdio.h>
#include <string.h>

static int a[200000], buf[200000];

/* Sorts a[lo, hi) and returns its number of inversions. */
static long long merge_count(int lo, int hi)
{
	if (hi - lo < 2)
		return 0;

	int mid = (lo + hi) / 2;
	long long inv = merge_count(lo, mid) + merge_count(mid, hi);
	int i = lo, j = mid, k = 0;

	while (i < mid || j < hi) {
		if (j == hi || (i < mid && a[i] <= a[j])) {
			buf[k++] = a[i++];
		} else {
			inv += mid - i;
			buf[k++] = a[j++];
		}
	}
	memcpy(a + lo, buf, k * sizeof(int));
	return inv;
}

int main(void)
{
	int n;

	scanf("%d", &n);
	for (int i = 0; i < n; i++)
		scanf("%d", &a[i]);
	printf("%lld\n", merge_count(0, n));
	return 0;
}
