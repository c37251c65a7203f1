#include<stdio.h>
int check(int x)
{
int t,k,len=0;
long long s=0,p;
for(t=x;t>0;t=t/10)
len++;
for(t=x;t>0;t=t/10)
{
p=1;
for(k=0;k<len;k++)
p=p*(t%10);
s=s+p;
}
return s==x;
}
int main()
{
int a,b,i;
scanf("%d%d",&a,&b);
for(i=a;i<=b;i++)
if(check(i))
printf("%d\n",i);
return 0;
}
