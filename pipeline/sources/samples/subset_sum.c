#include <stdio.h>
int main(void){
	int n,goal,w[20],ways=0;
	scanf("%d %d",&n,&goal);
	for(int i=0;i<n;i++)scanf("%d",w+i);
	for(int bit=0;bit<(1<<n);bit++){
		long sum=0;
		for(int i=0;i<n;i++){
			if(bit>>i&1)sum+=w[i];
		}
		if(sum==goal)ways++;
	}
	printf("%d\n",ways);
	return 0;
}
