#include<stdio.h>
int A[100][100],B[100][100];
long long C[100][100];
int main(){
    int n,m,l,i,j,k;
    scanf("%d %d %d",&n,&m,&l);
    for(i=0;i<n;i++)
        for(j=0;j<m;j++) scanf("%d",&A[i][j]);
    for(i=0;i<m;i++)
        for(j=0;j<l;j++) scanf("%d",&B[i][j]);
    for(i=0;i<n;i++){
        for(j=0;j<l;j++){
            for(k=0;k<m;k++) C[i][j]+=(long long)A[i][k]*B[k][j];
            printf("%lld%c",C[i][j],j==l-1?'\n':' ');
        }
    }
    return 0;
}
