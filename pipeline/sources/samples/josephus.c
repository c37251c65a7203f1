#include<stdio.h>

int main(void)
{
    int people,step;
    int alive=0;

    scanf("%d%d",&people,&step);
    // 人数を一人ずつ増やして、最後に残る位置を求める
    for(int m=2;m<=people;m++){
        alive=(alive+step)%m;
    }
    printf("%d\n",alive+1);
    return 0;
}
