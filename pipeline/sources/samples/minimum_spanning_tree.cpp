#include <bits/stdc++.h>
using namespace std;

class DisjointSets
{
public:
    explicit DisjointSets(int n) : parent(n)
    {
        iota(parent.begin(), parent.end(), 0);
    }
    int find(int x)
    {
        return parent[x] == x ? x : parent[x] = find(parent[x]);
    }
    bool join(int a, int b)
    {
        a = find(a);
        b = find(b);
        parent[a] = b;
        return a != b;
    }

private:
    vector<int> parent;
};

struct Edge
{
    int from, to, cost;
    bool operator<(const Edge &other) const { return cost < other.cost; }
};

int main()
{
    int n, m;
    cin >> n >> m;
    vector<Edge> edges(m);
    for (Edge &e : edges)
        cin >> e.from >> e.to >> e.cost;
    sort(edges.begin(), edges.end());
    DisjointSets sets(n);
    long long total = 0;
    for (const Edge &e : edges)
        if (sets.join(e.from, e.to))
            total += e.cost;
    cout << total << "\n";
    return 0;
}
