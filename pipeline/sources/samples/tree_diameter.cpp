#include <bits/stdc++.h>
using namespace std;

int main(){
    int n;
    cin >> n;
    vector<vector<int>> g(n+1);
    for(int e = 1; e < n; e++){
        int u, v;
        cin >> u >> v;
        g[u].push_back(v);
        g[v].push_back(u);
    }
    int diameter = 0;
    function<int(int,int)> depth = [&](int u, int from) -> int {
        int deepest = 0;
        for(int v : g[u]){
            if(v == from) continue;
            int branch = depth(v, u) + 1;
            diameter = max(diameter, deepest + branch);
            deepest = max(deepest, branch);
        }
        return deepest;
    };
    depth(1, 0);
    cout << diameter << '\n';
    return 0;
}
