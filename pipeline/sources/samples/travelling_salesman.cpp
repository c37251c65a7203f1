#include <bits/stdc++.h>
#define rep(i,n) for(int i=0;i<(int)(n);i++)
using namespace std;
template<class T>inline void chmin(T&a,T b){if(b<a)a=b;}
const int BIG=1e9;
int c[15][15],dp[1<<15][15];
int main(){
  int n;cin>>n;
  rep(i,n)rep(j,n)cin>>c[i][j];
  rep(S,1<<n)fill(dp[S],dp[S]+n,BIG);
  dp[0][0]=0;
  rep(S,1<<n)rep(u,n){
    if(dp[S][u]==BIG)continue;
    rep(v,n)if(!(S&(1<<v)))chmin(dp[S|1<<v][v],dp[S][u]+c[u][v]);
  }
  cout<<dp[(1<<n)-1][0]<<endl;
}
