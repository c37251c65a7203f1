#include <stdio.h>
#include <string.h>
char s[1001],t[1001];
int d[1001][1001];
int min3(int a,int b,int c){
  int m=a<b?a:b;
  return m<c?m:c;
}
int main(void){
  scanf("%1000s%1000s",s,t);
  int n=strlen(s),m=strlen(t);
  for(int i=0;i<=n;i++){
    for(int j=0;j<=m;j++){
      if(!i||!j) d[i][j]=i+j;
      else d[i][j]=min3(d[i-1][j]+1,d[i][j-1]+1,d[i-1][j-1]+(s[i-1]!=t[j-1]));
    }
  }
  printf("%d\n",d[n][m]);
  return 0;
}
