#include <stdio.h>
#define INF 1000000000
#define rep(i,n) for(int i=0;i<(n);i++)
int dp[50001];
int main(){
	int kinds,amount,coin;
	scanf("%d %d",&kinds,&amount);
	rep(i,amount) dp[i+1]=INF;
	rep(k,kinds){
		scanf("%d",&coin);
		for(int v=coin;v<=amount;v++)
			if(dp[v-coin]+1<dp[v]) dp[v]=dp[v-coin]+1;
	}
	printf("%d\n",dp[amount]==INF?-1:dp[amount]);
	return 0;
}
