#include<stdio.h>
#define SQ(v) ((v)*(v))
struct circle{
  long long x,y,r;
}p,q;
int main(){
  scanf("%lld %lld %lld",&p.x,&p.y,&p.r);
  scanf("%lld %lld %lld",&q.x,&q.y,&q.r);
  long long d2=SQ(p.x-q.x)+SQ(p.y-q.y);
  if(d2>SQ(p.r+q.r)) puts("apart");
  else if(d2==SQ(p.r+q.r)) puts("touching");
  else if(d2<=SQ(p.r-q.r)) puts("nested");
  else puts("crossing");
  return 0;
}
