#include <bits/stdc++.h>
using namespace std;
typedef long long ll;
#define FOR(i,a,b) for(int i=(a);i<(b);++i)
#define RELAX(slot, cand) \
  do { \
    ll c_ = (cand); \
    if (c_ < (slot)) (slot) = c_; \
  } while (0)

// jump one or two stones ahead, paying the height difference
int main(){
  int N; cin >> N;
  vector<ll> h(N), cost(N, LLONG_MAX);
  FOR(i,0,N) cin >> h[i];
  cost[0] = 0;
  FOR(i,1,N){
    RELAX(cost[i], cost[i-1] + abs(h[i]-h[i-1]));
    if(i > 1) RELAX(cost[i], cost[i-2] + abs(h[i]-h[i-2]));
  }
  cout << cost[N-1] << endl;
}
