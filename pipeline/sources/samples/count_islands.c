#include<stdio.h>
char g[55][55];
int H,W;
int dy[]={1,-1,0,0},dx[]={0,0,1,-1};
void sink(int y,int x){
  if(y<0||y>=H||x<0||x>=W||g[y][x]!='#')return;
  g[y][x]='.';
  for(int d=0;d<4;d++)sink(y+dy[d],x+dx[d]);
}
int main(){
  int ans=0;
  scanf("%d%d",&H,&W);
  for(int i=0;i<H;i++)scanf("%54s",g[i]);
  for(int i=0;i<H;i++)for(int j=0;j<W;j++){
    if(g[i][j]=='#'){ans++;sink(i,j);}
  }
  printf("%d\n",ans);
  return 0;
}
