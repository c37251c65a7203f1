#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;
int main(){
    int n;cin>>n;
    vector<int>a(n);
    for(int&x:a)cin>>x;
    auto b=a;
    sort(b.begin(),b.end());
    b.erase(unique(b.begin(),b.end()),b.end());
    for(int i=0;i<n;i++){
        cout<<lower_bound(b.begin(),b.end(),a[i])-b.begin()<<" \n"[i==n-1];
    }
}
