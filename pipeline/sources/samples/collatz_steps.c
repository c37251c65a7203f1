#include <stdio.h>
typedef long long ll;
int main(void){
  ll n,peak;
  int steps=0;
  scanf("%lld",&n);
  peak=n;
  while(n>1){
    if(n&1) n=3*n+1;
    else n>>=1;
    if(n>peak) peak=n;
    ++steps;
  }
  printf("%d %lld\n",steps,peak);
  return 0;
}
