#include <bits/stdc++.h>
using namespace std;
using ll = long long;
using P = pair<ll, int>;
const ll INF = 1LL << 60;

int main() {
  int n, m;
  cin >> n >> m;
  vector<vector<P>> adj(n);
  while (m--) {
    int a, b, c;
    cin >> a >> b >> c;
    adj[a - 1].emplace_back(c, b - 1);
  }
  vector<ll> dist(n, INF);
  priority_queue<P, vector<P>, greater<P>> pq;
  dist[0] = 0;
  pq.push({0, 0});
  while (!pq.empty()) {
    auto [d, u] = pq.top();
    pq.pop();
    if (d > dist[u]) continue;
    for (auto [len, v] : adj[u]) {
      if (d + len < dist[v]) {
        dist[v] = d + len;
        pq.push({dist[v], v});
      }
    }
  }
  for (ll d : dist) cout << (d == INF ? -1 : d) << '\n';
}
