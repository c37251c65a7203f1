#include<stdio.h>
long long gcd(long long a,long long b){
  return b==0?a:gcd(b,a%b);
}
int main(){
  long long x,y;
  while(scanf("%lld%lld",&x,&y)==2){
    long long g=gcd(x,y);
    printf("%lld %lld\n",g,g?x/g*y:0);
  }
  return 0;
}
