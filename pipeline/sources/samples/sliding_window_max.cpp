#include <bits/stdc++.h>
using namespace std;
int a[1000005];
deque<int> dq;
int main()
{
	int n,k;
	scanf("%d%d",&n,&k);
	for(int i=1;i<=n;i++)
	{
		scanf("%d",&a[i]);
		// 队列里的值保持单调递减
		while(!dq.empty()&&a[dq.back()]<=a[i]) dq.pop_back();
		dq.push_back(i);
		if(dq.front()<=i-k) dq.pop_front();
		if(i>=k) printf("%d\n",a[dq.front()]);
	}
	return 0;
}
