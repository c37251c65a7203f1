#include <bits/stdc++.h>
using namespace std;
void solve(){
    int n;cin>>n;
    vector<int64_t> bar(n+1,0);
    for(int i=0;i<n;i++)cin>>bar[i];
    stack<int> st;
    int64_t res=0;
    for(int i=0;i<=n;i++){
        while(!st.empty()&&bar[st.top()]>=bar[i]){
            int64_t tall=bar[st.top()];st.pop();
            int from=st.empty()?0:st.top()+1;
            res=max(res,tall*(i-from));
        }
        st.push(i);
    }
    cout<<res<<"\n";
}
signed main(){
    ios_base::sync_with_stdio(0);cin.tie(0);
    solve();
    return 0;
}
