#include <stdio.h>
#include <limits.h>
#define MAX(a,b) ((a)>(b)?(a):(b))
int main(void){
	int n;
	long long best=LLONG_MIN,here=0,x;
	scanf("%d",&n);
	while(n-->0){
		scanf("%lld",&x);
		here=MAX(x,here+x);
		best=MAX(best,here);
	}
	printf("%lld\n",best);
	return 0;
}
