#include <bits/stdc++.h>
using namespace std;

typedef pair<long long, long long> Pt;

long long turn(const Pt &o, const Pt &a, const Pt &b)
{
  return (a.first - o.first) * (b.second - o.second)
       - (a.second - o.second) * (b.first - o.first);
}

/* expects at least two distinct points */
int main()
{
  int n;
  cin >> n;
  vector<Pt> pts(n), hull;
  for (auto &[x, y] : pts) cin >> x >> y;
  sort(begin(pts), end(pts));
  for (int pass = 0; pass < 2; pass++)
  {
    size_t base = hull.size();
    for (const Pt &p : pts)
    {
      while (hull.size() >= base + 2 && turn(hull[hull.size() - 2], hull.back(), p) <= 0)
        hull.pop_back();
      hull.push_back(p);
    }
    hull.pop_back();
    reverse(begin(pts), end(pts));
  }
  for (const auto &[x, y] : hull) cout << x << " " << y << endl;
}
