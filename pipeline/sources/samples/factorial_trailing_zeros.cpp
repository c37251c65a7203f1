#include <iostream>
using namespace std;
int main()
{
    long long n,zeros=0;
    cin>>n;
    while(n>=5)
    {
        n=n/5;
        zeros=zeros+n;
    }
    cout<<zeros<<endl;
    return 0;
}
