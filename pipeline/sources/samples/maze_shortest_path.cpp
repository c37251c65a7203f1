#include <bits/stdc++.h>
using namespace std;
int main(){
	int h,w;
	cin>>h>>w;
	vector<string> s(h);
	for(auto&r:s)cin>>r;
	vector<vector<int>> d(h,vector<int>(w,-1));
	const int dir[5]={0,1,0,-1,0};
	queue<pair<int,int>> q;
	if(s[0][0]!='#'){d[0][0]=0;q.push(make_pair(0,0));}
	while(q.size()){
		int y=q.front().first,x=q.front().second;
		q.pop();
		for(int k=0;k<4;k++){
			int ny=y+dir[k],nx=x+dir[k+1];
			if(ny<0||nx<0||ny>=h||nx>=w)continue;
			if(s[ny][nx]=='#'||d[ny][nx]>=0)continue;
			d[ny][nx]=d[y][x]+1;
			q.emplace(ny,nx);
		}
	}
	cout<<d[h-1][w-1]<<endl;
}
