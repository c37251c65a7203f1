#include <bits/stdc++.h>
using namespace std;

template <typename T>
struct Fenwick {
    vector<T> tree;
    Fenwick(int n) : tree(n + 1) {}
    void add(int i, T delta) {
        for (; i < (int)tree.size(); i += i & -i) tree[i] += delta;
    }
    T prefix(int i) const {
        T s{};
        for (; i > 0; i -= i & -i) s += tree[i];
        return s;
    }
};

int main() {
    int n, queries;
    cin >> n >> queries;
    Fenwick<long long> bit(n);
    while (queries--) {
        string op;
        int x, y;
        cin >> op >> x >> y;
        if (op == "add") bit.add(x, y);
        else cout << bit.prefix(y) - bit.prefix(x - 1) << '\n';
    }
    return 0;
}
