#include <bits/stdc++.h>
using namespace std;
#define all(v) (v).begin(), (v).end()

int main()
{
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n; cin >> n;
    vector<int> tails;
    for (int i = 0, x; i < n; ++i)
    {
        cin >> x;
        auto it = lower_bound(all(tails), x);
        if (it == tails.end()) tails.push_back(x);
        else *it = x;
    }
    cout << tails.size() << "\n";
}
